//! Rules about statements that leave a block.

use adtbox_abap::{BlockKind, Item, NodeKind, Statement, StatementKind as Kind};

use super::edits::{cased, indent, negation, remove, unchained};
use super::symbols::{is_declaration, procedure};
use super::walk::{PROCEDURES, blocks, contents, following, is_code, is_inside, only, same_code, start};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Rule, RuleOption};

pub(super) const UNREACHABLE_CODE: Rule = Rule {
    name: "unreachable_code",
    summary: "Remove code that can never run",
    explanation: "Nothing runs after `RETURN`, `EXIT`, `CONTINUE`, `RAISE`, `LEAVE` or `SUBMIT` in the same branch. \
                  Code may follow `RAISE RESUMABLE`, `LEAVE TO LIST-PROCESSING` and `SUBMIT ... AND RETURN`.",
    bad: "FORM greet.\n  RETURN.\n  WRITE 'hello'.\nENDFORM.",
    good: "FORM greet.\n  WRITE 'hello'.\nENDFORM.",
    check: unreachable_code,
    ..Rule::WARNING
};

fn unreachable_code(subject: &Subject, _: &Options, report: &mut Report) {
    if !subject.is_well_nested() {
        return;
    }
    let mut check = |items: &mut dyn Iterator<Item = Item>| {
        let mut rest = items.skip_while(|item| !matches!(item, Item::Statement(statement) if leaves(*statement)));
        let (Some(exit), Some(next)) = (rest.next().map(start), rest.next()) else { return };
        // Outside procedures, a new processing block or an include that holds one may follow.
        let is_elsewhere = match next {
            Item::Block(block) => PROCESSING_BLOCKS.contains(&block.kind()),
            Item::Statement(next) => next.kind() == Kind::Include || is_declaration(next) && procedure(next).is_none(),
        };
        if !is_elsewhere {
            report.add(start(next).span(), format!("this cannot run after {}", exit.first().text.to_uppercase()));
        }
    };
    check(&mut subject.file.items().filter(|item| is_code(&start(*item))));
    for branch in subject.file.blocks().flat_map(|block| block.branches()) {
        check(&mut contents(branch));
    }
}

const PROCESSING_BLOCKS: &[BlockKind] = &[
    BlockKind::Event,
    BlockKind::Form,
    BlockKind::Function,
    BlockKind::Module,
    BlockKind::Interface,
    BlockKind::ClassDefinition,
    BlockKind::ClassImplementation,
];

fn leaves(statement: Statement) -> bool {
    match statement.kind() {
        Kind::Return | Kind::Exit | Kind::Continue => true,
        Kind::Raise => !statement.starts_with("RAISE RESUMABLE"),
        Kind::Leave => statement.tokens().len() > 1 && !statement.has("TO LIST-PROCESSING"),
        Kind::Submit => !statement.has("AND RETURN"),
        _ => false,
    }
}

pub(super) const EXIT_OR_CHECK: Rule = Rule {
    name: "exit_or_check",
    summary: "Use EXIT and CHECK only in loops",
    explanation: "Outside a loop both leave the procedure, so their meaning changes when a loop is put around them. \
                  The fix writes `RETURN`. It is not offered in event blocks, where `EXIT` means more.",
    bad: "FORM greet.\n  CHECK name IS NOT INITIAL.\n  WRITE name.\nENDFORM.",
    good: "FORM greet.\n  IF name IS INITIAL.\n    RETURN.\n  ENDIF.\n  WRITE name.\nENDFORM.",
    options: &[
        RuleOption::flag("allowExit", false, "Accept EXIT outside loops"),
        RuleOption::flag("allowCheck", false, "Accept CHECK outside loops"),
    ],
    fixes: true,
    check: exit_or_check,
    ..Rule::OFF
};

fn exit_or_check(subject: &Subject, options: &Options, report: &mut Report) {
    use BlockKind::{Do, Loop, Provide, Select, While, With};
    let offends = |statement: &Statement| !is_inside(*statement, &[Do, While, Loop, Select, With, Provide]);
    if !subject.is_well_nested() {
        return;
    }
    if !options.flag("allowExit") {
        for exit in subject.statements(Kind::Exit).filter(|exit| exit.tokens().len() == 1).filter(offends) {
            let edit = procedure(exit).map(|_| Edit::replace(exit.first().span(), cased("RETURN", exit.first())));
            report.add(exit.span(), "EXIT is outside a loop: use RETURN").fix(unchained(exit, edit));
        }
    }
    if !options.flag("allowCheck") {
        for check in subject.statements(Kind::Check).filter(offends) {
            let edit = guard_clause(subject, check);
            report.add(check.span(), "CHECK is outside a loop: use IF and RETURN").fix(unchained(check, edit));
        }
    }
}

fn guard_clause(subject: &Subject, check: Statement) -> Option<Edit> {
    procedure(check)?;
    // `CHECK seltab` is a short form that cannot be negated.
    let condition = check.child(NodeKind::Condition).filter(|condition| condition.tokens().len() > 1)?;
    let keyword = check.first();
    let indent = indent(keyword);
    let rest = cased(&format!(".\n{indent}  RETURN.\n{indent}ENDIF."), keyword);
    Some(Edit::replace(
        check.span(),
        format!("{} {}{rest}", cased("IF", keyword), negation(subject, condition, keyword)),
    ))
}

pub(super) const UNNECESSARY_RETURN: Rule = Rule {
    name: "unnecessary_return",
    summary: "Do not end a procedure with RETURN",
    explanation: "The procedure ends there anyway. A `RETURN` that a comment follows is accepted.",
    bad: "FORM greet.\n  WRITE 'hello'.\n  RETURN.\nENDFORM.",
    good: "FORM greet.\n  WRITE 'hello'.\nENDFORM.",
    options: &[RuleOption::flag("allowEmpty", false, "Accept RETURN as the only statement of a procedure")],
    fixes: true,
    check: unnecessary_return,
    ..Rule::OFF
};

fn unnecessary_return(subject: &Subject, options: &Options, report: &mut Report) {
    for procedure in blocks(subject, PROCEDURES) {
        let mut from_end = procedure.body().rev().peekable();
        from_end.next_if(|last| last.kind() == Kind::EndIf);
        let Some(last) = from_end.next().filter(|last| last.kind() == Kind::Return && last.tokens().len() == 1) else {
            continue;
        };
        if !(options.flag("allowEmpty") && only(procedure.body().filter(is_code)).is_some()) {
            report.add(last.span(), "the procedure ends here without RETURN").fix(remove(subject, last));
        }
    }
}

pub(super) const CATCH_AND_RAISE: Rule = Rule {
    name: "catch_and_raise",
    summary: "Do not catch an exception only to raise it again",
    explanation: "The handler adds nothing, and the exception then shows it as the place where it was raised.",
    bad: "TRY.\n    run( ).\n  CATCH cx_static_check INTO DATA(error).\n    RAISE EXCEPTION error.\nENDTRY.",
    good: "run( ).",
    check: catch_and_raise,
    ..Rule::OFF
};

fn catch_and_raise(subject: &Subject, _: &Options, report: &mut Report) {
    for branch in blocks(subject, &[BlockKind::Try]).flat_map(|block| block.branches()) {
        let catch = branch.head();
        let Some(target) = catch.child(NodeKind::Target).filter(|_| catch.kind() == Kind::Catch) else { continue };
        let caught = target.find(NodeKind::DefinitionName).unwrap_or(target);
        let raises_it =
            |raise: Statement| raise.starts_with("RAISE EXCEPTION") && same_code(&raise.tokens()[2..], caught.tokens());
        if only(contents(branch)).is_some() && following(catch).next().is_some_and(raises_it) {
            report.add(catch.span(), "this handler only raises the exception again");
        }
    }
}
