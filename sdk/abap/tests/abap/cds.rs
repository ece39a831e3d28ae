use adtbox_abap::ErrorKind::*;
use adtbox_abap::cds::{self, Relation::*};

use crate::VIEW;

fn summary(source: &str) -> String {
    let definition = cds::parse(source);
    assert_eq!(definition.errors, [], "{source}");
    let names = definition.dependencies.iter().map(|it| format!(" {:?}:{}", it.relation, &source[it.span.bytes()]));
    definition.name.unwrap() + &names.collect::<String>()
}

#[test]
fn a_view_has_its_dependencies_however_it_is_saved() {
    let expected = "ZI_Order From:/ns/order Join:zcustomer Composition:ZI_Item Association:I_Currency";
    assert_eq!(summary(VIEW), expected);
    assert_eq!(summary(&format!("\u{feff}{}", VIEW.replace('\n', "\r\n"))), expected);
    assert_eq!(summary(&VIEW.to_uppercase()).to_uppercase(), expected.to_uppercase());
}

#[test]
fn each_kind_of_definition_is_read() {
    for (source, expected) in [
        ("define view a as select b, c from t union all select from u { b, c }", "a From:t From:u"),
        (
            "define root view entity a provider contract transactional_query as projection on b \
             { key id, virtual v : abap.char(1), _c : redirected to composition child c }",
            "a From:b Association:c",
        ),
        ("define abstract entity a { id : abap.int4; _b : association to parent b; }", "a Association:b"),
        ("define table function a returns { id : mandt; } implemented by method zcl_a=>run;", "a"),
        ("extend view entity a with association[1] to b as _b on _b.id = a.id { _b }", "a Extends:a Association:b"),
        ("annotate view a with { @UI.hidden: true id; }", "a Extends:a"),
        ("define hierarchy a as parent child hierarchy( source b child to parent association _up ) { id }", "a From:b"),
    ] {
        assert_eq!(summary(source), expected);
    }
}

#[test]
fn a_mistake_is_reported_at_its_place() {
    for (right, wrong, kind, line, certain) in [
        ("as Id,", "as Id", UnknownStatement, 13, false),
        ("as select", "as selct", UnknownStatement, 7, false),
        ("else '' end", "else ''", UnknownStatement, 15, false),
        ("  _Items\n}", "  _Items", Unbalanced, 11, true),
        ("<> 'X'", "<> 'X", UnclosedLiteral, 19, true),
        ("nothing */", "nothing", UnclosedLiteral, 3, true),
    ] {
        let errors = cds::parse(&VIEW.replace(right, wrong)).errors;
        let found: Vec<_> = errors.iter().map(|error| (error.kind, error.span.start.line, error.certain)).collect();
        assert_eq!(found, [(kind, line, certain)], "{wrong}");
    }
}

#[test]
fn dependencies_survive_a_mistake() {
    let definition = cds::parse(&VIEW.replace("as Id,", "as Id"));
    let relations: Vec<_> = definition.dependencies.iter().map(|it| it.relation).collect();
    assert_eq!(relations, [From, Join, Composition, Association]);
}
