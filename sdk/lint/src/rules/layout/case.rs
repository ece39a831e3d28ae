//! The letter case of keywords and names.

use adtbox_abap::{BlockKind, Statement, StatementKind, Token, TokenKind};

use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Rule, RuleOption};

pub(super) const KEYWORD_CASE: Rule = Rule {
    name: "keyword_case",
    summary: "Write keywords in upper case and names in lower case",
    explanation: "ABAP ignores letter case, so only a convention sets keywords apart from names. \
                  A statement is reported once, and its fix covers all of its words.",
    bad: "write TOTAL.",
    good: "WRITE total.",
    options: &[
        RuleOption::new(
            "style",
            DefaultValue::Choice(&["upper", "lower", "derived"]),
            "The case of keywords; `derived` follows the first keyword of the file",
        )
        .essential(),
        RuleOption::new("ignoreKeywords", DefaultValue::List(&[]), "Keywords that may be in any case"),
        RuleOption::flag("ignoreLowerClassImplmentationStatement", true, "Skip the name in `CLASS ... IMPLEMENTATION`"),
        RuleOption::flag("ignoreGlobalClassDefinition", false, "Skip the definition of a global class"),
        RuleOption::flag("ignoreGlobalInterface", false, "Skip global interfaces"),
        RuleOption::flag(
            "ignoreGlobalClassBoundaries",
            false,
            "Skip what opens and closes a global class or interface",
        ),
        RuleOption::flag("ignoreFunctionModuleName", false, "Skip the name after `FUNCTION`"),
        RuleOption::IGNORE_EXCEPTIONS,
        RuleOption::MAX_ISSUES,
    ],
    fixes: true,
    check: keyword_case,
    ..Rule::OFF
};

fn keyword_case(subject: &Subject, options: &Options, report: &mut Report) {
    use StatementKind::{MacroCall, MacroContent, NativeSql, Unknown};
    let has_upper = |token: &Token| token.text.bytes().any(|byte| byte.is_ascii_uppercase());
    let has_lower = |token: &Token| token.text.bytes().any(|byte| byte.is_ascii_lowercase());
    let upper_keywords = match options.text("style") {
        Some("upper") => true,
        Some("lower") => false,
        Some(_) => subject.code().map(Statement::first).find(|token| token.is_keyword()).is_some_and(has_upper),
        None => return,
    };
    let skips = Skips::new(subject, options);
    let mut reported_prefix = None;
    for statement in subject.code() {
        if report.is_full() {
            break;
        }
        if matches!(statement.kind(), Unknown | MacroCall | MacroContent | NativeSql) {
            continue;
        }
        let is_wrong = |&(word, is_keyword): &(&Token, bool)| {
            (if upper_keywords && is_keyword { has_lower(word) } else { has_upper(word) })
                && !(is_keyword && options.lists("ignoreKeywords", word.text))
                && !skips.word(statement, word)
        };
        let mut wrong = words(statement.tokens()).filter(is_wrong).peekable();
        let Some(&(first, is_keyword)) = wrong.peek() else { continue };
        if reported_prefix.replace(first.start) == Some(first.start) {
            continue;
        }
        let role = if is_keyword { "keyword" } else { "name" };
        let case = if upper_keywords && is_keyword { "upper" } else { "lower" };
        let issue = report.add(first.span(), format!("write the {role} `{}` in {case} case", first.text));
        issue.fix(wrong.map(|(word, is_keyword)| {
            let recase = if upper_keywords && is_keyword { str::to_ascii_uppercase } else { str::to_ascii_lowercase };
            Edit::replace(word.span(), recase(word.text))
        }));
    }
}

/// The words that have a set case, each with whether SAP's pretty printer takes it for a keyword.
fn words<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = (&'a Token<'a>, bool)> {
    let starts_text_symbol = |at: usize| match &tokens[at..] {
        [text, dash, id, ..] => {
            dash.kind == TokenKind::Dash && id.text.len() == 3 && text.is("TEXT") && text.space_before()
        }
        _ => false,
    };
    let is_generic_type = |at: usize| {
        tokens[at].is("TABLE")
            && at > 0
            && tokens[at - 1].is("TYPE")
            && !tokens.get(at + 1).is_some_and(|next| next.is("OF") || next.is("FOR"))
    };
    let is_database = |at: usize| at > 0 && tokens[at].is("HDB") && tokens[at - 1].is("FOR");
    let words = tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word);
    words.filter(move |(at, _)| !at.checked_sub(2).is_some_and(starts_text_symbol)).map(move |(at, word)| {
        (word, if word.is_keyword() { !is_generic_type(at) } else { starts_text_symbol(at) || is_database(at) })
    })
}

/// The places that SAP generates, where the options exempt them.
struct Skips {
    generated: Generated,
    boundaries: bool,
    implementation_name: bool,
    function_name: bool,
}

impl Skips {
    fn new(subject: &Subject, options: &Options) -> Self {
        Self {
            generated: Generated::new(subject, options),
            boundaries: options.flag("ignoreGlobalClassBoundaries") && subject.is_global_source(),
            implementation_name: options.flag("ignoreLowerClassImplmentationStatement"),
            function_name: options.flag("ignoreFunctionModuleName"),
        }
    }

    fn word(&self, statement: Statement, token: &Token) -> bool {
        use StatementKind::*;
        let kind = statement.kind();
        self.generated.holds(statement)
            || self.boundaries
                && matches!(kind, ClassDefinition | ClassImplementation | EndClass | Interface | EndInterface)
            || !token.is_keyword()
                && (self.implementation_name && kind == ClassImplementation || self.function_name && kind == Function)
    }
}

/// The block that `ignoreGlobalClassDefinition` or `ignoreGlobalInterface` exempts.
pub(super) struct Generated(std::ops::Range<usize>);

impl Generated {
    pub fn new(subject: &Subject, options: &Options) -> Self {
        let ignored = subject.file.blocks().next().filter(|block| match block.kind() {
            BlockKind::ClassDefinition => options.flag("ignoreGlobalClassDefinition"),
            BlockKind::Interface => options.flag("ignoreGlobalInterface"),
            _ => false,
        });
        Self(
            ignored
                .filter(|block| block.opener().has("PUBLIC") && subject.is_global_source())
                .map_or(0..0, |block| block.span().bytes()),
        )
    }

    pub fn holds(&self, statement: Statement) -> bool {
        self.0.contains(&(statement.first().start.offset as usize))
    }
}
