use adtbox_abap::{BlockKind, ClassKind, Direction, Options, Span, StatementKind, Visibility, parse};

use crate::PROGRAM;

fn text(span: Span) -> &'static str {
    &PROGRAM[span.bytes()]
}

#[test]
fn a_class_has_its_properties_and_methods() {
    let outline = parse(PROGRAM, &Options::default()).outline();
    assert_eq!(outline.classes[0].kind, ClassKind::Interface);
    let class = outline.class("LCL_SHELF").unwrap();
    assert_eq!(class.superclass.as_deref(), Some("lcl_base"));
    assert_eq!(class.interfaces, ["lif_shelf"]);
    assert_eq!((class.is_final, class.for_testing, class.is_abstract, class.is_global), (true, true, false, false));
    let methods: Vec<_> = class.methods.iter().map(|method| (&*method.name, method.visibility.unwrap())).collect();
    use Visibility::*;
    assert_eq!(methods, [("add", Private), ("titles", Private), ("lif_shelf~size", Public)]);

    let add = class.method("ADD").unwrap();
    let parameters: Vec<_> = add.parameters.iter().map(|it| (&*it.name, it.direction, it.optional)).collect();
    assert_eq!(parameters, [("title", Direction::Importing, true), ("books", Direction::Changing, false)]);
    assert_eq!(add.exceptions, ["cx_full"]);
    assert!(add.is_static);
}

#[test]
fn spans_are_exact() {
    let outline = parse(PROGRAM, &Options::default()).outline();
    let class = outline.class("lcl_shelf").unwrap();
    let size = class.method("lif_shelf~size").unwrap().implementation.unwrap();
    assert_eq!(text(size.span), "METHOD lif_shelf~size. result = 1. ENDMETHOD.");
    assert_eq!((text(size.name), text(size.body)), ("lif_shelf~size", " result = 1. "));
    assert_eq!((size.span.start.line, size.span.start.column), (33, 3));
    assert_eq!(text(class.method("titles").unwrap().declaration.unwrap().span), "titles.");
    assert_eq!(text(outline.forms[0].section.body).trim(), "WRITE / title.");
    assert!(outline.forms[0].parameters[0].by_value);
}

#[test]
fn a_method_with_a_mistake_does_not_hide_the_next() {
    let source = "CLASS a IMPLEMENTATION. METHOD b. IF c = 1. METHOD d. e = ?. ENDMETHOD. ENDCLASS.";
    let outline = parse(source, &Options::default()).outline();
    let texts = outline.classes[0].methods.iter().map(|method| &source[method.implementation.unwrap().span.bytes()]);
    assert_eq!(texts.collect::<Vec<_>>(), ["METHOD b. IF c = 1.", "METHOD d. e = ?. ENDMETHOD."]);
}

#[test]
fn blocks_nest_and_have_branches() {
    let file = parse(PROGRAM, &Options::default());
    let block = |kind| file.blocks().find(|block| block.kind() == kind).unwrap();
    let heads: Vec<_> = block(BlockKind::If).branches().map(|branch| branch.head().kind()).collect();
    assert_eq!(heads, [StatementKind::If, StatementKind::Else]);
    let around: Vec<_> = block(BlockKind::If).ancestors().map(|block| block.kind()).collect();
    assert_eq!(around, [BlockKind::Method, BlockKind::ClassImplementation]);
    assert!(text(block(BlockKind::Event).span()).ends_with("ENDEXEC."));
}
