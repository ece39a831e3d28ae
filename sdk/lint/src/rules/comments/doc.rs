//! Rules about ABAP Doc, the comments that start with `"!`.

use adtbox_abap::{BlockKind, Statement, StatementKind, Token, TokenKind};

use super::comment_lines;
use crate::issue::Report;
use crate::options::Options;
use crate::rules::layout::own_first;
use crate::subject::Subject;
use crate::{Rule, RuleOption};

fn doc_lines<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a Token<'a>> {
    comment_lines(subject).filter(|comment| comment.text.starts_with("\"!"))
}

pub(super) const ABAPDOC: Rule = Rule {
    name: "abapdoc",
    summary: "Document public methods with ABAP Doc",
    explanation: "Editors show this text wherever the method is used. A redefinition needs none.",
    bad: "INTERFACE zif_order PUBLIC.\n  METHODS save.\nENDINTERFACE.",
    good: "INTERFACE zif_order PUBLIC.\n  \"! Stores the order without a commit\n  METHODS save.\nENDINTERFACE.",
    example_file: "zif_order.intf.abap",
    options: &[
        RuleOption::flag("checkLocal", false, "Also check local classes and interfaces"),
        RuleOption::flag("classDefinition", false, "Also ask for a text on the class itself"),
        RuleOption::flag("interfaceDefinition", false, "Also ask for a text on the interface itself"),
        RuleOption::flag("ignoreTestClasses", true, "Skip classes that are `FOR TESTING`"),
    ],
    check: abapdoc,
    ..Rule::OFF
};

/// Keeps the time linear when many declarations share a line.
const MAX_DOC_LINES: usize = 200;

fn abapdoc(subject: &Subject, options: &Options, report: &mut Report) {
    let mut check = |statement: Statement| {
        let Some(name) = statement.name() else { return };
        let above = subject.lines[..own_first(statement).start.line as usize - 1].iter().rev();
        let mut text = above.take(MAX_DOC_LINES).map_while(|line| line.text.trim().strip_prefix("\"!"));
        if text.clone().all(str::is_empty) {
            report.add(name.span(), format!("`{}` has no ABAP Doc", name.text()));
        } else if text.any(|line| line.ends_with("\"></p>")) {
            report.add(name.span(), format!("the ABAP Doc of `{}` has an empty short text", name.text()));
        }
    };
    if !subject.is_global_source() && !options.flag("checkLocal") {
        return;
    }
    for block in subject.file.blocks() {
        let own_text = match block.kind() {
            BlockKind::ClassDefinition if options.flag("ignoreTestClasses") && block.opener().has("FOR TESTING") => {
                continue;
            }
            BlockKind::ClassDefinition => "classDefinition",
            BlockKind::Interface => "interfaceDefinition",
            _ => continue,
        };
        if options.flag(own_text) {
            check(block.opener());
        }
        let public = block
            .branches()
            .filter(|section| matches!(section.head().kind(), StatementKind::PublicSection | StatementKind::Interface));
        let methods =
            public.flat_map(|section| section.body()).filter(|statement| statement.kind() == StatementKind::Methods);
        methods.filter(|method| !method.has("REDEFINITION")).for_each(&mut check);
    }
}

pub(super) const WRONG_ABAPDOC_POSITION: Rule = Rule {
    name: "wrong_abapdoc_position",
    summary: "Put ABAP Doc directly before what it describes",
    explanation: "Anywhere else in a class's or an interface's definition, SAP ignores it with a warning. \
                  In a chain, it goes after the colon.",
    bad: "INTERFACE order.\n  \"! Stores it\n  METHODS: save.\nENDINTERFACE.",
    good: "INTERFACE order.\n  METHODS:\n    \"! Stores it\n    save.\nENDINTERFACE.",
    check: wrong_abapdoc_position,
    ..Rule::OFF
};

fn wrong_abapdoc_position(subject: &Subject, _: &Options, report: &mut Report) {
    use StatementKind::{Comment, EndClass, EndInterface, PrivateSection, ProtectedSection, PublicSection};
    let lines: Vec<_> = doc_lines(subject).collect();
    let definitions =
        subject.file.blocks().filter(|block| matches!(block.kind(), BlockKind::ClassDefinition | BlockKind::Interface));
    for definition in definitions.filter(|_| !lines.is_empty()) {
        let mut earlier = std::iter::successors(definition.opener().previous(), |statement| statement.previous());
        let mut from = earlier
            .find(|statement| statement.kind() != Comment)
            .map(|statement| statement.last().start)
            .unwrap_or_default();
        for statement in [definition.opener()]
            .into_iter()
            .chain(definition.body())
            .chain(definition.closer())
            .filter(|statement| statement.kind() != Comment)
        {
            let (start, end) = (own_first(statement).start, statement.last().start);
            let rest = &lines[lines.partition_point(|line| line.start < from)..];
            for text in
                rest[..rest.partition_point(|line| line.start < end)].chunk_by(|a, b| a.start.line + 1 == b.start.line)
            {
                let (first, last) = (text[0], text[text.len() - 1]);
                let next = subject
                    .after(last)
                    .filter(|next| next.kind != TokenKind::Comment || next.start.line > last.start.line + 1);
                let problem = match statement.kind() {
                    EndClass | EndInterface | PublicSection | ProtectedSection | PrivateSection => "describes nothing",
                    _ if first.start > start => "stands inside a statement",
                    _ if statement.colon().is_some_and(|colon| first.start < colon.start) => "belongs after the colon",
                    _ if next.is_some_and(|next| next.start.line > last.start.line + 1) => "has an empty line after it",
                    _ => continue,
                };
                report.add(first.span().to(last.span()), format!("this ABAP Doc {problem}"));
            }
            from = end;
        }
    }
}

pub(super) const ABAPDOC_HTML_TAG: Rule = Rule {
    name: "abapdoc_html_tag",
    summary: "Use only the HTML tags that ABAP Doc knows",
    explanation: "They are `h1` to `h3`, `p`, `em`, `strong`, `ul`, `ol`, `li` and `br`. \
                  Write other angle brackets, such as a field symbol's, as `&lt;` and `&gt;`.",
    bad: "\"! The <b>net</b> amount\nDATA total TYPE i.",
    good: "\"! The <em>net</em> amount\nDATA total TYPE i.",
    check: abapdoc_html_tag,
    ..Rule::OFF
};

fn abapdoc_html_tag(subject: &Subject, _: &Options, report: &mut Report) {
    const KNOWN: [&str; 10] = ["h1", "h2", "h3", "p", "em", "strong", "ul", "ol", "li", "br"];
    for line in doc_lines(subject) {
        let tags = line.text.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
        let mut names = tags.filter_map(|(tag, _)| tag.trim_start_matches('/').split([' ', '/']).next());
        let is_unknown = |name: &&str| {
            name.starts_with(char::is_alphabetic) && !KNOWN.iter().any(|known| known.eq_ignore_ascii_case(name))
        };
        if let Some(name) = names.find(is_unknown) {
            report.add(line.span(), format!("ABAP Doc has no tag `<{name}>`"));
        }
    }
}

pub(super) const ABAPDOC_LEADING_AT: Rule = Rule {
    name: "abapdoc_leading_at",
    summary: "Start a line of ABAP Doc with `@` only for a command",
    explanation: "The commands are `@parameter`, `@raising` and `@exception`. SAP warns about any other word there.",
    bad: "\"! @note In euros\nDATA total TYPE i.",
    good: "\"! In euros\nDATA total TYPE i.",
    check: abapdoc_leading_at,
    ..Rule::OFF
};

fn abapdoc_leading_at(subject: &Subject, _: &Options, report: &mut Report) {
    for line in doc_lines(subject) {
        let Some(rest) = line.text[2..].trim_start().strip_prefix('@') else { continue };
        let word = rest.split(' ').next().unwrap_or_default();
        // `@testing` ties a test class to the object that it tests.
        if !["parameter", "raising", "exception", "testing"].iter().any(|command| command.eq_ignore_ascii_case(word)) {
            report.add(line.span(), format!("ABAP Doc has no command `@{word}`"));
        }
    }
}
