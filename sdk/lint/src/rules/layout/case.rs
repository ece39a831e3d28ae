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
    let wants_upper = |token: &Token| upper_keywords && token.is_keyword();
    let skips = Skips::new(subject, options);
    let mut reported_prefix = None;
    for statement in subject.code() {
        if matches!(statement.kind(), Unknown | MacroCall | MacroContent | NativeSql) {
            continue;
        }
        let is_wrong = |token: &&Token| {
            token.kind == TokenKind::Word
                && if wants_upper(token) { has_lower(token) } else { has_upper(token) }
                && !(token.is_keyword() && options.lists("ignoreKeywords", token.text))
                && !skips.word(statement, token)
        };
        let mut wrong = statement.tokens().iter().filter(is_wrong).peekable();
        let Some(&first) = wrong.peek() else { continue };
        if reported_prefix.replace(first.start) == Some(first.start) {
            continue;
        }
        let message = match (first.is_keyword(), wants_upper(first)) {
            (true, true) => format!("write the keyword `{}` in upper case", first.text),
            (true, false) => format!("write the keyword `{}` in lower case", first.text),
            (false, _) => format!("write the name `{}` in lower case", first.text),
        };
        report.add(first.span(), message).fix(wrong.map(|token| {
            let recase = if wants_upper(token) { str::to_ascii_uppercase } else { str::to_ascii_lowercase };
            Edit::replace(token.span(), recase(token.text))
        }));
    }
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
