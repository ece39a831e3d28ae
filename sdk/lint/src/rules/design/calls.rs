//! Rules about how methods are called and objects created.

use std::collections::HashSet;

use adtbox_abap::{BlockKind, Node, NodeKind, Statement, StatementKind as Kind, Token, TokenKind};

use super::edits::{between, cased, erase, is_unshared, span_of, unchained};
use super::symbols::{CLASS_VARIABLES, DEFINITIONS, Name, Symbols, declarations, procedure};
use super::walk::{blocks, enclosing, name, only, same_code};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Release, Rule, RuleOption};

pub(super) const FUNCTIONAL_WRITING: Rule = Rule {
    name: "functional_writing",
    summary: "Call methods without CALL METHOD",
    explanation: "`CALL METHOD` is needed only where the name of the method or the class is in a variable.",
    bad: "CALL METHOD log->add EXPORTING text = 'a'.",
    good: "log->add( EXPORTING text = 'a' ).",
    options: &[RuleOption::IGNORE_EXCEPTIONS],
    fixes: true,
    check: functional_writing,
    ..Rule::WARNING
};

fn functional_writing(subject: &Subject, _: &Options, report: &mut Report) {
    for call in subject.statements(Kind::Call).filter(|call| call.starts_with("CALL METHOD")) {
        let Some(method) = call.children().next().filter(|node| node.find(NodeKind::Dynamic).is_none()) else {
            continue;
        };
        let mut edits = vec![Edit::delete(between(call.first().start, method.span().start))];
        if method.kind() == NodeKind::MethodSource {
            match call.tokens().last().filter(|last| *last != method.last()) {
                Some(last) => edits.extend([Edit::insert(method.span().end, "("), Edit::insert(last.end(), " )")]),
                None => edits.push(Edit::insert(method.span().end, "( )")),
            }
        }
        report.add(call.span(), "call the method without CALL METHOD").fix(unchained(call, edits));
    }
}

pub(super) const EXPORTING: Rule = Rule {
    name: "exporting",
    summary: "Leave out EXPORTING where a call only passes values in",
    explanation: "The keyword is needed only beside `IMPORTING`, `CHANGING`, `RECEIVING` or `EXCEPTIONS`.",
    bad: "log->add( EXPORTING text = 'a' ).",
    good: "log->add( text = 'a' ).",
    fixes: true,
    check: exporting,
    ..Rule::OFF
};

fn exporting(subject: &Subject, _: &Options, report: &mut Report) {
    for (statement, section) in subject.nodes(NodeKind::Exporting) {
        if section.parent().is_some_and(|list| list.kind() == NodeKind::Arguments && only(list.children()).is_some()) {
            let keyword = section.first().span();
            report.add(keyword, "EXPORTING can be left out").fix(unchained(statement, [erase(subject, keyword)]));
        }
    }
}

pub(super) const OMIT_RECEIVING: Rule = Rule {
    name: "omit_receiving",
    summary: "Assign a method's result instead of using RECEIVING",
    explanation: "A call with `EXCEPTIONS` cannot be written that way, and is accepted.",
    bad: "log->count( RECEIVING result = total ).",
    good: "total = log->count( ).",
    check: omit_receiving,
    ..Rule::OFF
};

fn omit_receiving(subject: &Subject, _: &Options, report: &mut Report) {
    for (_, section) in subject.nodes(NodeKind::Receiving) {
        let list = section.parent().filter(|list| list.kind() == NodeKind::Arguments);
        if list.is_some_and(|list| list.child(NodeKind::Exceptions).is_none()) {
            report.add(section.span(), "assign the result instead of using RECEIVING");
        }
    }
}

pub(super) const USE_NEW: Rule = Rule {
    name: "use_new",
    summary: "Create objects with NEW",
    explanation: "Applies from release 7.40. `CREATE OBJECT` sets the reference before the constructor runs, and \
                  `NEW` after it. So there is no fix for a static attribute, or if the constructor is given `me`.",
    bad: "CREATE OBJECT log EXPORTING name = 'a'.",
    good: "log = NEW #( name = 'a' ).",
    fixes: true,
    check: use_new,
    ..Rule::OFF
};

fn use_new(subject: &Subject, _: &Options, report: &mut Report) {
    if subject.release < Release::V740Sp02 {
        return;
    }
    let statics = declarations(subject, CLASS_VARIABLES);
    let statics: HashSet<_> = statics.map(|(_, node)| Name::new(name(subject, node))).collect();
    for create in subject.statements(Kind::CreateObject) {
        let Some(target) = create.child(NodeKind::Target) else { continue };
        let arguments = create.child(NodeKind::Exporting);
        let values = || arguments.into_iter().flat_map(|list| list.find_all(NodeKind::FieldChain));
        let reads_target = |value: Node| {
            let (start, rest) = value.tokens().split_at_checked(target.tokens().len()).unwrap_or_default();
            same_code(start, target.tokens()) && !rest.is_empty()
        };
        if create.child(NodeKind::Dynamic).is_some()
            || ["EXCEPTIONS", "AREA HANDLE", "PARAMETER-TABLE", "FOR TESTING"]
                .iter()
                .any(|addition| create.has(addition))
            || values().any(reads_target)
        {
            continue;
        }
        let class = create.children().find(|node| matches!(node.kind(), NodeKind::ClassName | NodeKind::TypeName));
        let is_shared = statics.contains(&Name::new(target.last().text))
            || target.tokens().iter().any(|token| token.kind == TokenKind::StaticArrow)
            || values().any(|value| subject.text(value.span()).eq_ignore_ascii_case("me"));
        let is_shared = is_shared || values().any(|value| same_code(value.tokens(), target.tokens()));
        let is_untyped = class.is_none() && target.first().text.starts_with('<');
        let class = class.map_or("#", |class| subject.text(class.span()));
        let head = format!("{} = {} {class}(", subject.text(target.span()), cased("NEW", create.first()));
        let edits = constructor_call(create, head, arguments).filter(|_| !is_shared && !is_untyped);
        report.add(create.span(), "use NEW instead of CREATE OBJECT").fix(edits);
    }
}

/// Replaces a statement up to its `EXPORTING` with `head`, and closes the parenthesis that `head` opens.
fn constructor_call(statement: Statement, head: String, arguments: Option<Node>) -> impl Iterator<Item = Edit> {
    let all = span_of(statement.tokens());
    let edits = match arguments {
        Some(list) => {
            vec![Edit::replace(between(all.start, list.first().end()), head), Edit::insert(list.span().end, " )")]
        }
        None => vec![Edit::replace(all, head + " )")],
    };
    unchained(statement, edits)
}

pub(super) const PREFER_RAISE_EXCEPTION_NEW: Rule = Rule {
    name: "prefer_raise_exception_new",
    summary: "Raise exceptions with NEW",
    explanation: "It is shorter than `TYPE` and `EXPORTING`. Applies from release 7.52, and not with `MESSAGE`.",
    bad: "RAISE EXCEPTION TYPE zcx_error EXPORTING previous = cause.",
    good: "RAISE EXCEPTION NEW zcx_error( previous = cause ).",
    fixes: true,
    check: prefer_raise_exception_new,
    ..Rule::OFF
};

fn prefer_raise_exception_new(subject: &Subject, _: &Options, report: &mut Report) {
    for raise in subject.statements(Kind::Raise).filter(|_| subject.release >= Release::V752) {
        let Some(class) = raise.tokens().get(3).filter(|_| raise.starts_with("RAISE EXCEPTION TYPE")) else { continue };
        if !raise.has("MESSAGE") {
            let head = format!("{} {}(", cased("RAISE EXCEPTION NEW", raise.first()), class.text);
            let edits = constructor_call(raise, head, raise.child(NodeKind::Exporting));
            report.add(raise.span(), "use RAISE EXCEPTION NEW").fix(edits);
        }
    }
}

pub(super) const STATIC_CALL_VIA_INSTANCE: Rule = Rule {
    name: "static_call_via_instance",
    summary: "Call a static method through its class",
    explanation: "`->` suggests that the object matters. Only classes that the same file defines are known.",
    bad: "CLASS lcl DEFINITION.\n  PUBLIC SECTION.\n    CLASS-METHODS run.\nENDCLASS.\n\
          DATA app TYPE REF TO lcl.\napp->run( ).",
    good: "CLASS lcl DEFINITION.\n  PUBLIC SECTION.\n    CLASS-METHODS run.\nENDCLASS.\nlcl=>run( ).",
    options: &[RuleOption::flag("allowInTestclassIncludes", false, "Skip the test include of a class")],
    check: static_call_via_instance,
    ..Rule::OFF
};

fn static_call_via_instance(subject: &Subject, options: &Options, report: &mut Report) {
    let mut statics = HashSet::new();
    for class in &subject.outline().classes {
        let methods = class.methods.iter().filter(|method| method.is_static);
        statics.extend(methods.map(|method| (Name::new(&class.name), Name::new(&method.name))));
    }
    if statics.is_empty() || options.flag("allowInTestclassIncludes") && subject.include == "testclasses" {
        return;
    }
    let symbols = Symbols::of(subject);
    for (statement, call) in subject.nodes(NodeKind::MethodCallChain).chain(subject.nodes(NodeKind::MethodSource)) {
        let [object, arrow, method, rest @ ..] = call.tokens() else { continue };
        if arrow.kind != TokenKind::InstanceArrow || rest.first().is_some_and(|next| next.text != "(") {
            continue;
        }
        let class = match symbols.typing(object.text) {
            Some([_, reference, _, class]) if reference.is("REF") => Some(class.text),
            _ if object.is("me") => own_class(subject, statement),
            _ => None,
        };
        if class.is_some_and(|class| statics.contains(&(Name::new(class), Name::new(method.text)))) {
            report.add(method.span(), format!("{} is static: call it through its class", method.text));
        }
    }
}

fn own_class<'a>(subject: &Subject<'a>, statement: Statement) -> Option<&'a str> {
    let class = enclosing(statement).find(|block| block.kind() == BlockKind::ClassImplementation)?;
    class.opener().tokens().get(1).map(|token| subject.text(token.span()))
}

pub(super) const PREFIX_IS_CURRENT_CLASS: Rule = Rule {
    name: "prefix_is_current_class",
    summary: "Do not name a class inside itself",
    explanation: "Its members are in scope, and the prefix has to change when the class is renamed or copied. \
                  A prefix stays where a local name or a built-in function could take the member's place.",
    bad: "CLASS lcl IMPLEMENTATION.\n  METHOD run.\n    me->check( ).\n    lcl=>log( 'a' ).\n  ENDMETHOD.\nENDCLASS.",
    good: "CLASS lcl IMPLEMENTATION.\n  METHOD run.\n    check( ).\n    log( 'a' ).\n  ENDMETHOD.\nENDCLASS.",
    options: &[RuleOption::flag("omitMeInstanceCalls", true, "Also report me-> in a statement with a method call")],
    fixes: true,
    check: prefix_is_current_class,
    ..Rule::OFF
};

fn prefix_is_current_class(subject: &Subject, options: &Options, report: &mut Report) {
    const CLASSES: &[BlockKind] = &[DEFINITIONS[0], DEFINITIONS[1], BlockKind::ClassImplementation];
    let is_local = |(statement, node): &(Statement, Node)| node.parent().is_some() || procedure(*statement).is_some();
    let locals = subject.nodes(NodeKind::DefinitionName).filter(is_local);
    let locals: HashSet<_> = locals.map(|(_, node)| Name::new(name(subject, node))).collect();
    for class in blocks(subject, CLASSES) {
        let Some(own) = class.opener().tokens().get(1) else { continue };
        for statement in class.body() {
            let find = |prefix: &str, arrow: TokenKind| {
                let is_member = |three: &&[Token]| three[2].kind == TokenKind::Word;
                let mut places = statement.tokens().windows(3).filter(is_member);
                places.find(|three| three[1].kind == arrow && three[0].is(prefix))
            };
            let calls = || options.flag("omitMeInstanceCalls") && statement.find(NodeKind::MethodCall).is_some();
            let found = find(own.text, TokenKind::StaticArrow)
                .or_else(|| find("me", TokenKind::InstanceArrow).filter(|_| calls()));
            let Some([prefix, arrow, member]) = found else { continue };
            let is_method = statement.find_all(NodeKind::MethodName).any(|method| method.first() == member);
            // The parameters of an inherited method are declared elsewhere, so only a method is sure to stay visible.
            let is_visible = is_method
                || class.kind() != BlockKind::ClassImplementation && !locals.contains(&Name::new(member.text));
            let span = prefix.span().to(arrow.span());
            let edit = (is_visible && is_unshared(statement, span)).then(|| Edit::delete(span));
            report.add(span, format!("{} can be left out", subject.text(span))).fix(edit);
        }
    }
}
