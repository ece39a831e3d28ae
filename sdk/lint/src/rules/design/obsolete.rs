//! The rule about syntax that SAP keeps only for old programs.

use adtbox_abap::{Node, NodeKind, Span, Statement, StatementKind as Kind, Token, TokenKind};

use super::edits::{between, cased, erase, indent, remove, span_of, unchained};
use super::sql::{DATABASE, SELECTS};
use super::symbols::is_common_part;
use super::walk::{assignment, chain, operand, previous_part};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Release, Rule, RuleOption};

pub(super) const OBSOLETE_STATEMENT: Rule = Rule {
    name: "obsolete_statement",
    summary: "Avoid obsolete statements and additions",
    explanation: "SAP keeps them for old programs, and most are forbidden in classes or in ABAP Cloud. \
                  `CLIENT SPECIFIED` is reported from release 7.54 and `REGEX` from 7.56.",
    bad: "MOVE a TO b.\nADD 1 TO b.",
    good: "b = a.\nb += 1.",
    options: &OPTIONS,
    fixes: true,
    preset_options: "{ formImplementation: false, regex: false, clientSpecified: false, typePools: false, load: \
                     false }",
    check: obsolete_statement,
    ..Rule::WARNING
};

struct Obsolete {
    option: &'static str,
    syntax: &'static str,
    advice: &'static str,
    kinds: &'static [Kind],
    find: Find,
    /// The release that brought the replacement.
    since: Release,
    fix: fn(&Subject, Statement) -> Option<Vec<Edit>>,
}

#[derive(Clone, Copy)]
enum Find {
    Always,
    /// Reports these keywords.
    Addition(&'static str),
    /// Reports the statement that has these keywords.
    Having(&'static str),
    When(fn(Statement) -> bool),
}

use Find::{Addition, Always, Having, When};

const fn entry(
    option: &'static str,
    syntax: &'static str,
    advice: &'static str,
    kinds: &'static [Kind],
    find: Find,
) -> Obsolete {
    Obsolete { option, syntax, advice, kinds, find, since: Release::V700, fix: |_, _| None }
}

impl Obsolete {
    const fn since(self, since: Release) -> Self {
        Self { since, ..self }
    }

    const fn fix(self, fix: fn(&Subject, Statement) -> Option<Vec<Edit>>) -> Self {
        Self { fix, ..self }
    }
}

const CONDITIONS: &[Kind] = &[Kind::If, Kind::ElseIf, Kind::Check, Kind::Assert, Kind::While];
const FORMS: &[Kind] = &[Kind::Form, Kind::Unknown];
const TABLES: &[Kind] = &[Kind::Data, Kind::DataBegin, Kind::Ranges, Kind::Describe];

#[rustfmt::skip]
const OBSOLETE: [Obsolete; 33] = [
    entry("refresh", "REFRESH", "use CLEAR", &[Kind::Refresh], Always).fix(refresh),
    entry("compute", "COMPUTE", "leave out the keyword", &[Kind::Compute], Always).fix(compute),
    entry("add", "ADD", "use +", &[Kind::Add], Always).fix(calculation),
    entry("subtract", "SUBTRACT", "use -", &[Kind::Subtract], Always).fix(calculation),
    entry("multiply", "MULTIPLY", "use *", &[Kind::Multiply], Always).fix(calculation),
    entry("divide", "DIVIDE", "use /", &[Kind::Divide], Always).fix(calculation),
    entry("move", "MOVE", "use =", &[Kind::Move], When(|s| s.starts_with("MOVE") && !s.has("EXACT"))).fix(move_to),
    entry("requested", "IS REQUESTED", "use IS SUPPLIED", CONDITIONS, Addition("REQUESTED")),
    entry("occurs", "OCCURS", "use TYPE STANDARD TABLE", TABLES, Addition("OCCURS")),
    entry("setExtended", "SET EXTENDED CHECK", "use pragmas", &[Kind::SetExtendedCheck], Always),
    entry("withHeaderLine", "WITH HEADER LINE", "use a work area", &[Kind::Data], Addition("WITH HEADER LINE")),
    entry("fieldSymbolStructure", "STRUCTURE", "use TYPE", &[Kind::FieldSymbol], Addition("STRUCTURE")),
    entry("typePools", "TYPE-POOLS", "remove it", &[Kind::TypePools], Always).since(Release::V702).fix(removal),
    entry("load", "LOAD", "remove it", &[Kind::ClassLoad, Kind::InterfaceLoad], Always)
        .since(Release::V702).fix(removal),
    entry("parameter", "PARAMETER", "use PARAMETERS", &[Kind::Parameter], When(|s| s.first().is("PARAMETER")))
        .fix(plural),
    entry("ranges", "RANGES", "use TYPE RANGE OF", &[Kind::Ranges], Always),
    entry("communication", "COMMUNICATION", "use RFC", &[Kind::Communication], Always),
    entry("pack", "PACK", "use =", &[Kind::Pack], Always),
    entry("selectWithoutInto", "SELECT without INTO", "name a target", SELECTS, When(lacks_into)),
    entry("freeMemory", "FREE MEMORY without ID", "name the ID", &[Kind::FreeMemory], When(|s| !s.has("ID"))),
    entry("exitFromSQL", "EXIT FROM SQL", "use a cursor", &[Kind::Exit], Having("FROM SQL")),
    entry("sortByFS", "SORT BY a field symbol", "use BY (name)", &[Kind::Sort], When(sorts_by_field_symbol)),
    entry("callTransformation", "OBJECTS", "use PARAMETERS", &[Kind::CallTransformation], Having("OBJECTS")),
    entry("regex", "REGEX", "use PCRE", &[Kind::Find, Kind::Replace], Having("REGEX")).since(Release::V756),
    entry("occurences", "OCCURENCES", "write OCCURRENCES", &[Kind::Find, Kind::Replace], Having("OCCURENCES"))
        .fix(spell),
    entry("clientSpecified", "CLIENT SPECIFIED", "use USING CLIENT", DATABASE, Having("CLIENT SPECIFIED"))
        .since(Release::V754),
    entry("formDefinition", "FORM ... DEFINITION", "use a method", FORMS, When(|s| is_form(s, "DEFINITION"))),
    entry("formImplementation", "FORM ... IMPLEMENTATION", "use a method", FORMS,
        When(|s| is_form(s, "IMPLEMENTATION"))),
    entry("commonPart", "COMMON PART", "pass parameters", &[Kind::DataBegin], When(is_common_part)),
    entry("fieldGroups", "FIELD-GROUPS", "use an internal table", &[Kind::FieldGroups], Always),
    entry("replaceInto", "REPLACE ... INTO", "use REPLACE ... IN", &[Kind::Replace], Having("INTO")),
    entry("loopExtract", "LOOP over the extract", "use an internal table", &[Kind::Loop],
        When(|s| s.tokens().len() == 1)),
    entry("sortExtract", "SORT of the extract", "use an internal table", &[Kind::Sort],
        When(|s| s.tokens().len() == 1)),
];

const OPTIONS: [RuleOption; OBSOLETE.len()] = {
    let mut options = [RuleOption::check("", ""); OBSOLETE.len()];
    let mut index = 0;
    while index < options.len() {
        options[index] = RuleOption::check(OBSOLETE[index].option, OBSOLETE[index].syntax);
        index += 1;
    }
    options
};

fn obsolete_statement(subject: &Subject, options: &Options, report: &mut Report) {
    for obsolete in OBSOLETE.iter().filter(|entry| subject.release >= entry.since && options.flag(entry.option)) {
        let mut reported = None;
        for statement in subject.statements_of(obsolete.kinds) {
            // The parts of a chain start at the same place, which is reported once.
            let Some(span) = obsolete.find.place(statement).filter(|span| reported != Some(span.start)) else {
                continue;
            };
            reported = Some(span.start);
            let issue = report.add(span, format!("{} is obsolete: {}", obsolete.syntax, obsolete.advice));
            issue.fix((obsolete.fix)(subject, statement).into_iter().flatten());
        }
    }
}

impl Find {
    fn place(self, statement: Statement) -> Option<Span> {
        match self {
            Always => Some(statement.span()),
            Addition(phrase) => statement.phrase(phrase).map(span_of),
            Having(phrase) => statement.has(phrase).then(|| statement.span()),
            When(holds) => holds(statement).then(|| statement.span()),
        }
    }
}

fn is_form(statement: Statement, addition: &str) -> bool {
    matches!(statement.tokens(), [form, _, word, ..] if form.is("FORM") && word.is(addition))
}

fn lacks_into(select: Statement) -> bool {
    let counts = select.find(NodeKind::SqlAggregate).is_some_and(|aggregate| aggregate.first().is("COUNT"));
    select.find(NodeKind::SqlInto).is_none() && !counts
}

fn sorts_by_field_symbol(sort: Statement) -> bool {
    let is_symbol = |token: &Token| token.kind == TokenKind::Word && token.text.starts_with('<');
    sort.tokens().windows(2).any(|pair| pair[0].is("BY") && is_symbol(&pair[1]))
}

fn refresh(subject: &Subject, first: Statement) -> Option<Vec<Edit>> {
    let mut edits = vec![Edit::replace(first.first().span(), cased("CLEAR", first.first()))];
    for part in chain(first) {
        let table = part.children().next().filter(|table| table.tokens().len() + 1 == part.tokens().len())?;
        if table.first().is("SCREEN") {
            return None;
        }
        // Outside a global class the table may have a header line, which CLEAR alone would mean.
        if subject.object_type != "clas" && table.last().kind != TokenKind::BracketClose {
            edits.push(Edit::insert(table.span().end, "[]"));
        }
    }
    Some(edits)
}

fn compute(subject: &Subject, statement: Statement) -> Option<Vec<Edit>> {
    let edit = (!statement.has("EXACT")).then(|| erase(subject, statement.first().span()));
    Some(unchained(statement, edit).collect())
}

fn calculation(subject: &Subject, statement: Statement) -> Option<Vec<Edit>> {
    let sign = match statement.kind() {
        Kind::Add => "+",
        Kind::Subtract => "-",
        Kind::Multiply => "*",
        _ => "/",
    };
    // ADD ... THEN ... UNTIL has more keywords.
    let is_plain = statement.own_tokens().count() == 2;
    let target = statement.child(NodeKind::Target).filter(|target| is_plain && is_variable(*target))?;
    let source = statement.child(NodeKind::Source).and_then(operand)?;
    let (target, source) = (subject.text(target.span()), subject.text(source.span()));
    // The default release may only mean that nobody named one.
    let text = if subject.release >= Release::V754 && subject.release != Release::default() {
        format!("{target} {sign}= {source}")
    } else {
        format!("{target} = {target} {sign} {source}")
    };
    Some(unchained(statement, [Edit::replace(span_of(statement.tokens()), text)]).collect())
}

fn is_variable(target: Node) -> bool {
    target.find(NodeKind::MethodCall).is_none()
}

fn move_to(subject: &Subject, first: Statement) -> Option<Vec<Edit>> {
    let start = first.first().start;
    let mut edits = Vec::new();
    let mut copied = start;
    for part in chain(first) {
        let (target, source) = assignment(part).filter(|_| part.prefix().len() <= 1)?;
        let text = format!("{} = {}", subject.text(target.span()), subject.text(source.span()));
        // Each later part of a chain moves to the column of MOVE, if it starts a line.
        let gap = subject.text(between(copied, source.span().start));
        edits.push(match (previous_part(part), gap.rsplit_once('\n')) {
            (None, _) => Edit::replace(between(start, target.span().end), text),
            (Some(_), Some((remarks, _))) => {
                let indent = indent(first.first());
                let text = format!(".{}\n{indent}{text}", remarks[1..].trim_end_matches('\r'));
                Edit::replace(between(copied, target.span().end), text)
            }
            (Some(_), None) => Edit::replace(between(copied, target.span().end), format!(". {text}")),
        });
        copied = part.last().start;
    }
    Some(edits)
}

fn removal(subject: &Subject, statement: Statement) -> Option<Vec<Edit>> {
    let last = chain(statement).last()?;
    Some(if last == statement { remove(subject, last) } else { vec![erase(subject, statement.span().to(last.span()))] })
}

fn plural(_: &Subject, statement: Statement) -> Option<Vec<Edit>> {
    Some(vec![Edit::replace(statement.first().span(), cased("PARAMETERS", statement.first()))])
}

fn spell(_: &Subject, statement: Statement) -> Option<Vec<Edit>> {
    let word = statement.phrase("OCCURENCES")?.first()?;
    Some(vec![Edit::replace(word.span(), cased("OCCURRENCES", word))])
}
