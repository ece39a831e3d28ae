//! Gives each statement its kind and its nodes, or an error.

use std::collections::BTreeSet;

use crate::grammar;
use crate::keys::Keys;
use crate::matcher::Matcher;
use crate::node::NodeData;
use crate::terminal::CALLEE;
use crate::token::{first_word, first_word_length, touch};
use crate::{Error, ErrorKind, File, Node, NodeKind, Options, Release, Statement, StatementKind, Token, TokenKind};

pub(crate) fn classify(file: &mut File, options: &Options) -> Result<(), Error> {
    let macros = options.macros.iter().map(|name| name.to_ascii_uppercase()).collect();
    let first = file.statements().find(|statement| statement.kind() != StatementKind::Comment).map(Statement::tokens);
    let in_flow_logic =
        matches!(first, Some([process, time, ..]) if process.is("PROCESS") && (time.is("BEFORE") || time.is("AFTER")));
    let mut reader = Reader { release: options.release, macros, in_flow_logic, ..Reader::default() };
    for index in 0..file.statements.len() {
        if file.statements[index].kind == StatementKind::Unknown {
            reader.statement(file, index)?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Reader {
    release: Release,
    /// In upper case.
    macros: BTreeSet<String>,
    in_macro: bool,
    /// Whether the source is the flow logic of a screen, which is a language of its own.
    in_flow_logic: bool,
    keys: Keys,
    matcher: Matcher,
}

impl Reader {
    fn statement(&mut self, file: &mut File, index: usize) -> Result<(), Error> {
        let range = file.statements[index].tokens.clone();
        let tokens = &mut file.code[range.start as usize..range.end as usize];
        let first_node = file.nodes.len();
        let kind = match self.read(tokens, &mut file.nodes, range.start) {
            Ok(kind) => kind,
            Err(error) if error.kind == ErrorKind::LimitExceeded => return Err(error),
            Err(mut error) => {
                if !error.certain {
                    error.span = Statement { file, index: index as u32 }.span();
                }
                file.errors.push(Error { statement: Some(index), ..error });
                StatementKind::Unknown
            }
        };
        mark_calls(&mut file.nodes, first_node);
        file.statements[index].nodes = first_node as u32..file.nodes.len() as u32;
        let statement = Statement { file, index: index as u32 };
        if statement.terminator().is_none() {
            let error = Error::new(ErrorKind::MissingPeriod, statement.span(), "this statement has no period");
            file.errors.push(Error { statement: Some(index), ..error });
        }
        file.statements[index].kind = self.refine(kind, Statement { file, index: index as u32 });
        Ok(())
    }

    fn read(&mut self, tokens: &mut [Token], nodes: &mut Vec<NodeData>, base: u32) -> Result<StatementKind, Error> {
        if self.in_macro && !matches!(&*first_word(tokens).to_ascii_uppercase(), "END-OF-DEFINITION" | "DEFINE") {
            return Ok(StatementKind::MacroContent);
        }
        let keys = self.keys.read(tokens);
        if let Some(kind) = keys.as_ref().ok().and_then(|()| self.find(self.release, nodes, base)) {
            for (token, key) in tokens.iter_mut().zip(&self.keys.keys) {
                token.flags |= u8::from(key.keyword && token.kind == TokenKind::Word) * Token::KEYWORD;
            }
            return Ok(kind);
        }
        match keys {
            Err(error) if error.kind != ErrorKind::Unbalanced => Err(error),
            _ if self.macros.contains(&first_word(tokens).to_ascii_uppercase()) => Ok(StatementKind::MacroCall),
            // A macro can add the missing bracket.
            Err(error) => Err(Error { certain: !self.may_be_macro(tokens), ..error }),
            Ok(()) => Err(self.explain(tokens)),
        }
    }

    fn find(&mut self, release: Release, nodes: &mut Vec<NodeData>, base: u32) -> Option<StatementKind> {
        use StatementKind::{ElseIf, If, Move, While};
        let Keys { keys, assigns, .. } = &mut self.keys;
        let by_keyword = if keys[0].word == 0 { &[] } else { grammar::statements(keys[0].word) };
        // The only statements that start with an operand are an assignment and a call.
        let by_operand = grammar::statements(0).iter().find(|(kind, _)| *assigns == (*kind == Move));
        let by_operand = by_operand.map_or(&[][..], std::slice::from_ref);
        let possible = |(kind, _): &&(StatementKind, u16)| self.in_flow_logic == (*kind == StatementKind::FlowLogic);
        // `check( a )` calls a method, but a block that starts with `IF( a = b )` only lacks a space.
        let opens = matches!(by_keyword, [(If | ElseIf | While, _)]);
        let lists = if keys[0].is(CALLEE) && !opens { [by_operand, by_keyword] } else { [by_keyword, by_operand] };
        self.matcher.furthest = 0;
        let mut candidates = lists.into_iter().flatten().filter(possible);
        candidates.find(|(_, step)| self.matcher.run(*step, keys, release, nodes, base)).map(|(kind, _)| *kind)
    }

    /// Says why no statement of the release matches.
    fn explain(&mut self, tokens: &[Token]) -> Error {
        let (word, span, wanted) = (first_word(tokens), tokens[0].span(), self.release);
        let mut matches = |release| self.find(release, &mut Vec::new(), 0).is_some();
        if wanted != Release::V816 && matches(Release::V816) {
            let mut newer = Release::ALL.into_iter().filter(|(release, _)| *release > wanted);
            return match newer.find(|(release, _)| matches(*release)) {
                Some((release, name)) => {
                    let message = format!("this statement needs release {name}, not {}", wanted.name());
                    Error::new(ErrorKind::NeedsRelease(release), span, message)
                }
                None => Error::new(ErrorKind::NotInCloud, span, "this statement is not allowed in ABAP Cloud"),
            };
        }
        let furthest = self.matcher.furthest;
        if self.may_be_macro(tokens) {
            let message = format!("`{word}` is neither a statement nor a macro that this file defines");
            return Error::new(ErrorKind::PossibleMacro, span, message);
        }
        let message = match (self.missing_period(tokens, furthest), tokens.get(furthest)) {
            (Some(line), _) => format!("unknown statement: a period may be missing at the end of line {line}"),
            (_, Some(token)) => {
                format!("unknown statement: did not expect `{}` in line {}", token.text, token.start.line)
            }
            (_, None) => "unknown statement: it ends too early".to_owned(),
        };
        Error::new(ErrorKind::UnknownStatement, span, message)
    }

    /// Whether a name that starts no statement is followed by what can be arguments.
    fn may_be_macro(&mut self, tokens: &[Token]) -> bool {
        let (name, rest) = tokens.split_at(first_word_length(tokens));
        let continues = rest.first().is_some_and(|next| next.text == "=" || touch(&name[name.len() - 1], next));
        if continues || name[0].kind != TokenKind::Word || self.keys.read(name).is_err() {
            return false;
        }
        let word @ 1.. = self.keys.keys[0].word else { return true };
        self.matcher.furthest = 0;
        let mut matches = |step| self.matcher.run(step, &mut self.keys.keys, Release::V816, &mut Vec::new(), 0);
        !grammar::statements(word).iter().any(|(_, step)| matches(*step)) && self.matcher.furthest < name.len()
    }

    /// The line before that of the unexpected token, if a period after it gives two statements that we know.
    fn missing_period(&mut self, tokens: &[Token], unexpected: usize) -> Option<u32> {
        let line = tokens.get(unexpected).or(tokens.last())?.start.line;
        let (first, second) = tokens.split_at(tokens.partition_point(|token| token.start.line < line));
        let line = first.last()?.start.line;
        let mut is_known =
            |tokens| self.keys.read(tokens).is_ok() && self.find(self.release, &mut Vec::new(), 0).is_some();
        (is_known(first) && is_known(second)).then_some(line)
    }

    /// Settles what depends on more than the grammar, and notes what later statements depend on.
    fn refine(&mut self, kind: StatementKind, statement: Statement) -> StatementKind {
        match kind {
            StatementKind::Select if is_loop(statement) => return StatementKind::SelectLoop,
            StatementKind::With if is_loop(statement) => return StatementKind::WithLoop,
            // In ABAP Cloud it is unknown, and one error is enough.
            StatementKind::Define | StatementKind::Unknown if statement.first().is("DEFINE") => {
                self.macros.insert(first_word(&statement.tokens()[1..]).to_ascii_uppercase());
                self.in_macro = true;
            }
            StatementKind::EndOfDefinition => self.in_macro = false,
            _ => {}
        }
        kind
    }
}

/// The grammar reads every chain as a `FieldChain`, to read it only once.
fn mark_calls(nodes: &mut [NodeData], first: usize) {
    for index in first..nodes.len() {
        if let NodeData { kind: NodeKind::MethodCall | NodeKind::Constructor, parent: Some(parent), .. } = nodes[index]
            && nodes[parent as usize].kind == NodeKind::FieldChain
        {
            nodes[parent as usize].kind = NodeKind::MethodCallChain;
        }
    }
}

/// Whether a query gives its rows one by one, or in packages.
fn is_loop(statement: Statement) -> bool {
    let Some(query) = statement.children().filter(|node| node.kind() == NodeKind::SqlQuery).last() else {
        return false;
    };
    let has_own = |node: Node, word| node.own_tokens().any(|token| token.is_keyword() && token.is(word));
    if query.child(NodeKind::SqlInto).is_some_and(|into| has_own(into, "TABLE")) {
        return query.has("PACKAGE SIZE");
    }
    let aggregates = query
        .child(NodeKind::SqlFieldList)
        .is_some_and(|list| list.find(NodeKind::SqlAggregate).is_some() && !list.has("OVER"));
    let groups = query.children().any(|node| matches!(node.kind(), NodeKind::SqlGroupBy | NodeKind::SqlQuery));
    !has_own(query, "SINGLE") && (groups || !aggregates)
}
