//! The handler methods that a behavior definition calls for.

use serde::Serialize;

use crate::ddl::{self, Token};

const MAX_CLASS_NAME: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Action,
    Function,
    Determination,
    Validation,
    InstanceAuthorization,
    GlobalAuthorization,
    InstanceFeatures,
    GlobalFeatures,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Handler {
    pub kind: Kind,
    pub method_name: String,
    pub entity_name: String,
    /// The entity's name if it has no alias.
    pub entity_alias: String,
    pub target_handler_class: String,
    pub declaration_line: u32,
    pub signature: String,
    /// The global class that the definition names for it.
    #[serde(skip)]
    pub pool: Option<String>,
}

impl Handler {
    /// Whether a `METHODS` statement, given as one line, is this handler under whatever name.
    pub fn is_declared_by(&self, statement: &str) -> bool {
        let statement = format!("{} ", statement.to_lowercase());
        let has = |words: &str| statement.contains(&format!(" {} ", words.to_lowercase()));
        let is_global = has("for global");
        let name = &self.method_name;
        [&self.entity_alias, &self.entity_name].into_iter().any(|entity| {
            let is_for = |word| has(word) && has(&format!("for {entity}"));
            match self.kind {
                Kind::Action => has("for modify") && has(&format!("for action {entity}~{name}")),
                Kind::Function => has(&format!("for function {entity}~{name}")),
                Kind::Determination | Kind::Validation => has(&format!("for {entity}~{name}")),
                Kind::InstanceAuthorization => is_for("authorization") && !is_global,
                Kind::GlobalAuthorization => is_for("authorization") && is_global,
                Kind::InstanceFeatures => is_for("features") && !is_global,
                Kind::GlobalFeatures => is_for("features") && is_global,
            }
        })
    }
}

pub struct Behavior {
    pub handlers: Vec<Handler>,
    pub aliases: Vec<String>,
    /// Every class after `implementation in class`, in upper case.
    pub pools: Vec<String>,
}

pub fn parse(source: &str) -> Behavior {
    let tokens = ddl::tokens(source);
    let (mut handlers, mut aliases, mut default_pool) = (Vec::new(), Vec::new(), None);
    for statement in statements(&tokens) {
        let (head, body) = ddl::head_and_body(statement);
        let Some([name, characteristics @ ..]) = ddl::strip(head, "define behavior for") else {
            default_pool = default_pool.or(pool(head));
            continue;
        };
        let alias = ddl::after(characteristics, "alias").and_then(<[_]>::first).unwrap_or(name);
        aliases.push(alias.text.to_owned());
        let entity = Entity { name, alias: alias.text, pool: pool(head).or(default_pool) };
        for member in statements(body) {
            // A group can have a class of its own.
            let (head, members) = if member[0].is("group") { ddl::head_and_body(member) } else { (&[][..], member) };
            let owner = Entity { pool: pool(head).or(entity.pool), ..entity };
            handlers.extend(statements(members).into_iter().filter_map(|member| owner.operation(member)));
        }
        handlers.extend(entity.controls(head, body));
    }
    let pools = ddl::places(&tokens, "implementation in class").filter_map(pool).map(str::to_uppercase).collect();
    Behavior { handlers, aliases, pools }
}

fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    ddl::split(tokens, &[";", "}"])
}

fn pool<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    Some(ddl::after(tokens, "implementation in class")?.first()?.text)
}

#[derive(Clone, Copy)]
struct Entity<'t, 'a> {
    name: &'t Token<'a>,
    alias: &'a str,
    pool: Option<&'a str>,
}

/// The words that can come before `action` or `function`.
const MODIFIERS: [&str; 7] = ["internal", "static", "default", "repeatable", "factory", "save", "draft"];

impl Entity<'_, '_> {
    fn operation(self, statement: &[Token]) -> Option<Handler> {
        let outermost = ddl::outermost(statement).map(|(_, token)| *token);
        let words: Vec<_> = outermost.filter(|token| !matches!(token.text, "(" | ")")).collect();
        let start = words.iter().position(|word| !MODIFIERS.iter().any(|it| word.is(it)))?;
        let [keyword, name, rest @ ..] = &words[start..] else { return None };
        // SAP implements the draft actions.
        if words[0].is("draft") && ddl::after(rest, "with additional implementation").is_none() {
            return None;
        }
        let target = format!("{}~{}", self.alias, name.text);
        let result = if ddl::after(rest, "result").is_some() { " RESULT result" } else { "" };
        let event = || Some(ddl::strip(rest, "on")?.first()?.text.to_uppercase());
        let (kind, purpose, binding) = match &*keyword.text.to_lowercase() {
            "action" => (Kind::Action, "MODIFY".to_owned(), format!("ACTION {target}{result}")),
            "function" => (Kind::Function, "READ".to_owned(), format!("FUNCTION {target}{result}")),
            "determination" => (Kind::Determination, format!("DETERMINE ON {}", event()?), target),
            "validation" => (Kind::Validation, format!("VALIDATE ON {}", event()?), target),
            _ => return None,
        };
        Some(self.handler(kind, name.text, words[0].line, &purpose, &format!("keys FOR {binding}")))
    }

    /// Authorization and feature control: one method each for the whole entity.
    fn controls(self, head: &[Token], body: &[Token]) -> Vec<Handler> {
        let master = ddl::after(head, "authorization master (").unwrap_or_default();
        let authorizes = |scope| {
            master.iter().take_while(|it| !it.is(")")).any(|it| it.is(scope))
                || ddl::after(body, &format!("authorization : {scope}")).is_some()
        };
        let has_features = |scope| ddl::after(body, &format!("features : {scope}")).is_some();
        let controls = [
            (Kind::InstanceAuthorization, authorizes("instance"), "instance", "AUTHORIZATION", "authorizations"),
            (Kind::GlobalAuthorization, authorizes("global"), "global", "AUTHORIZATION", "authorizations"),
            (Kind::InstanceFeatures, has_features("instance"), "instance", "FEATURES", "features"),
            (Kind::GlobalFeatures, has_features("global"), "global", "FEATURES", "features"),
        ];
        let needed = controls.into_iter().filter(|(_, is_needed, ..)| *is_needed);
        let handlers = needed.map(|(kind, _, scope, keyword, subject)| {
            let keys = if scope == "instance" { "keys " } else { "" };
            let parameters = format!("{keys}REQUEST requested_{subject} FOR {} RESULT result", self.alias);
            let purpose = format!("{} {keyword}", scope.to_uppercase());
            self.handler(kind, &format!("get_{scope}_{subject}"), self.name.line, &purpose, &parameters)
        });
        handlers.collect()
    }

    fn handler(self, kind: Kind, name: &str, line: u32, purpose: &str, parameters: &str) -> Handler {
        let method_name = name.to_lowercase();
        let class = format!("lhc_{}", self.alias.rsplit('/').next().unwrap_or_default().to_lowercase());
        Handler {
            kind,
            signature: format!("METHODS {method_name} FOR {purpose}\n  IMPORTING {parameters}."),
            method_name,
            entity_name: self.name.text.to_owned(),
            entity_alias: self.alias.to_owned(),
            target_handler_class: format!("{class:.MAX_CLASS_NAME$}"),
            declaration_line: line,
            pool: self.pool.map(str::to_uppercase),
        }
    }
}
