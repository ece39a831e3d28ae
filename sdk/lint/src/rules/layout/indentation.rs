//! Rules about the column in which a line starts.

use adtbox_abap::{Block, BlockKind, Item, Statement, StatementKind, TokenKind};

use super::case::Generated;
use super::{blanks_before, move_to, sentences, starts_line};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Rule, RuleOption};

const STEP: u32 = 2;

pub(super) const INDENTATION: Rule = Rule {
    name: "indentation",
    summary: "Indent each block by two spaces",
    explanation: "This is the layout of SAP's pretty printer. The fix moves all lines of a statement together. \
                  A file whose blocks do not pair up is not checked.",
    bad: "IF total > 0.\nWRITE total.\nENDIF.",
    good: "IF total > 0.\n  WRITE total.\nENDIF.",
    options: &[
        RuleOption::flag("alignTryCatch", false, "Put `CATCH` in the column of its `TRY`"),
        RuleOption::flag("selectionScreenBlockIndentation", false, "Indent after `SELECTION-SCREEN BEGIN OF`"),
        RuleOption::flag("globalClassSkipFirst", false, "Do not indent the first level of a global class"),
        RuleOption::flag("ignoreGlobalClassDefinition", false, "Skip the definition of a global class"),
        RuleOption::flag("ignoreGlobalInterface", false, "Skip global interfaces"),
        RuleOption::IGNORE_EXCEPTIONS,
        RuleOption::MAX_ISSUES,
    ],
    fixes: true,
    check: indentation,
    ..Rule::OFF
};

fn indentation(subject: &Subject, options: &Options, report: &mut Report) {
    use StatementKind::{Empty, IncludeType, MacroContent, NativeSql, Unknown};
    // The flow logic of a screen is not ABAP, and has a layout of its own.
    if !subject.is_well_nested() || subject.include.starts_with("screen_") {
        return;
    }
    let mut layout = Layout {
        columns: vec![1; subject.file.statements().len()],
        flat_try: options.flag("alignTryCatch"),
        flat_class: options.flag("globalClassSkipFirst") && subject.is_global_source(),
        nested_screens: options.flag("selectionScreenBlockIndentation"),
    };
    layout.place(subject.file.items(), 1);
    let generated = Generated::new(subject, options);
    for statement in sentences(subject) {
        let (first, column) = (statement.first(), layout.columns[statement.index()]);
        if first.start.column != column
            && !report.is_full()
            && !matches!(statement.kind(), Empty | IncludeType | MacroContent | NativeSql | Unknown)
            && starts_line(subject, first.start)
            && !generated.holds(statement)
        {
            let message = format!("indent this by {} spaces, not {}", column - 1, first.start.column - 1);
            report.add(first.span(), message).fix(shift(subject, statement, column));
        }
    }
}

/// Works out the column of each statement.
struct Layout {
    columns: Vec<u32>,
    flat_try: bool,
    flat_class: bool,
    nested_screens: bool,
}

impl Layout {
    fn place<'a>(&mut self, items: impl Iterator<Item = Item<'a>>, mut column: u32) {
        let least = column;
        for item in items {
            let statement = match item {
                Item::Statement(statement) => statement,
                Item::Block(block) => {
                    self.place_block(block, column);
                    continue;
                }
            };
            let is_screen = self.nested_screens && statement.kind() == StatementKind::SelectionScreen;
            let in_event = || statement.block().is_some_and(|block| block.kind() == BlockKind::Event);
            // An include most often holds procedures, which end the event.
            if statement.kind() == StatementKind::Include && in_event() {
                column = 1;
            } else if is_screen && statement.starts_with("SELECTION-SCREEN END OF") && column > least {
                column -= STEP;
            }
            self.columns[statement.index()] = column;
            if is_screen && statement.starts_with("SELECTION-SCREEN BEGIN OF") {
                column += STEP;
            }
        }
    }

    fn place_block(&mut self, block: Block, column: u32) {
        use BlockKind::*;
        // The steps to the first branch's statements, and to the heads of the other branches.
        let (first, heads) = match block.kind() {
            ClassDefinition | ClassImplementation if self.flat_class => (0, 0),
            ClassDefinition | Case => (1, 1),
            Try if !self.flat_try => (2, 1),
            Types | Enum | Mesh | Data | ClassData | Constants | Statics => (0, 0),
            Enhancement | EnhancementSection | OnChange | Provide | With => (0, 0),
            _ => (1, 0),
        };
        for (number, branch) in block.branches().enumerate() {
            let (head, body) = if number == 0 { (0, first) } else { (heads, heads + 1) };
            self.columns[branch.head().index()] = column + head * STEP;
            self.place(branch.items(), column + body * STEP);
        }
        if let Some(closer) = block.closer() {
            self.columns[closer.index()] = column;
        }
    }
}

/// Moves a statement or a whole chain to a column, and its later lines by as much.
fn shift(subject: &Subject, statement: Statement, column: u32) -> Vec<Edit> {
    let first = statement.first();
    let Some(edit) = move_to(subject, first, column) else { return Vec::new() };
    let mut parts = std::iter::successors(Some(statement), |part| part.next());
    let end = parts.find(|part| part.last().kind == TokenKind::Period).unwrap_or(statement).last().end();
    let tokens = subject.tokens_in(first.start.offset as usize..end.offset as usize);
    let later = tokens.chunk_by(|a, b| a.start.line == b.start.line).skip(1).map(|line| &line[0]);
    let moved =
        later.filter(|token| !(token.start.column == 1 && token.kind == TokenKind::Comment)).filter_map(|token| {
            move_to(subject, token, (token.start.column + column).saturating_sub(first.start.column).max(1))
        });
    [edit].into_iter().chain(moved).collect()
}

pub(super) const IN_STATEMENT_INDENTATION: Rule = Rule {
    name: "in_statement_indentation",
    summary: "Indent the later lines of a statement",
    explanation: "They start at least two spaces further in than the first. In a statement that opens a block, \
                  they go further still, so that they do not look like its contents.",
    bad: "IF total > 0\nAND total < 9.\n  WRITE total.\nENDIF.",
    good: "IF total > 0\n    AND total < 9.\n  WRITE total.\nENDIF.",
    options: &[
        RuleOption::new(
            "blockStatements",
            DefaultValue::Number(2),
            "The added spaces in a statement that opens a block",
        ),
        RuleOption::IGNORE_EXCEPTIONS,
    ],
    fixes: true,
    check: in_statement_indentation,
    ..Rule::OFF
};

fn in_statement_indentation(subject: &Subject, options: &Options, report: &mut Report) {
    use StatementKind::*;
    let added = options.number("blockStatements").unwrap_or(0) as u32;
    for statement in subject.code().filter(|statement| !matches!(statement.kind(), Unknown | NativeSql)) {
        let start = statement.first().start;
        if statement.last().start.line == start.line {
            continue;
        }
        let opens_block = matches!(
            statement.kind(),
            If | ElseIf
                | Case
                | CaseType
                | When
                | WhenType
                | Catch
                | Cleanup
                | Do
                | While
                | Loop
                | SelectLoop
                | At
                | Form
                | Method
        );
        let least = start.column + STEP + if opens_block { added } else { 0 };
        let tokens = statement.tokens().iter().chain(statement.terminator());
        let mut too_far_left =
            tokens.filter(|token| token.start.line > start.line && token.start.column < least).peekable();
        if let Some(first) = too_far_left.peek() {
            let issue = report.add(first.span(), format!("indent this by at least {} spaces", least - 1));
            let leading = too_far_left.filter(|token| starts_line(subject, token.start));
            issue.fix(leading.filter_map(|token| move_to(subject, token, least)));
        }
    }
}

pub(super) const START_AT_TAB: Rule = Rule {
    name: "start_at_tab",
    summary: "Start statements after an even number of spaces",
    explanation: "A looser check than `indentation`, which only finds statements that are off by one.",
    bad: " WRITE total.",
    good: "WRITE total.",
    check: start_at_tab,
    ..Rule::OFF
};

fn start_at_tab(subject: &Subject, _: &Options, report: &mut Report) {
    let is_exempt = |statement: &Statement| match statement.kind() {
        StatementKind::IncludeType => statement.block().is_some_and(|block| block.kind() == BlockKind::Types),
        kind => kind == StatementKind::NativeSql,
    };
    for statement in sentences(subject).filter(|statement| !is_exempt(statement)) {
        let first = statement.first();
        let has_tab = || subject.text(blanks_before(subject, first.start)).contains('\t');
        if first.start.column % STEP == 0 && starts_line(subject, first.start) && !has_tab() {
            report.add(first.span(), "the statement starts after an odd number of spaces");
        }
    }
}
