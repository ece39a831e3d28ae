//! The table of rules.

mod comments;
mod design;
mod layout;
mod syntax;

pub(crate) use self::layout::LONGEST_LINE;
pub(crate) use self::syntax::is_about_nesting;
use crate::Rule;

/// The rules whose fixes may remove or rewrite a comment or a pragma.
pub(crate) const REMOVE_REMARKS: &[&str] = &["commented_code", "pragma_style", "prefer_pragmas", "unnecessary_pragma"];

/// Every rule, by group.
pub fn rules() -> impl Iterator<Item = &'static Rule> + Clone {
    [syntax::RULES, layout::RULES, comments::RULES, design::RULES].into_iter().flatten()
}

pub fn rule(name: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.name == name)
}
