//! The attribute macros of `adtbox-sdk`, which documents them.

mod action;
mod arguments;

use proc_macro::TokenStream;
use syn::{Attribute, Expr, Lit, Meta, parse_macro_input};

/// Makes a struct an action's arguments, or an enum the choices of one argument.
///
/// Fields are named in camelCase and variants in snake_case. A field is required unless it is an
/// `Option` or has a default. Doc comments become descriptions.
///
/// A field or variant takes `#[arg(rename = "name")]`; a field also `#[arg(default = value)]`, and a
/// number `#[arg(min = 1, max = 9)]`. A required text with `#[arg(min = 0)]` may be empty.
/// `#[arg(flatten)]` puts the fields of another such struct in a field's place.
#[proc_macro_attribute]
pub fn arguments(_options: TokenStream, item: TokenStream) -> TokenStream {
    arguments::expand(parse_macro_input!(item)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares a function as an action: `fn source` gets a constant `SOURCE` to put in a `Tool`.
///
/// | Option | Meaning |
/// |---|---|
/// | `effects(read, write)` | The most that it may do. None means that it never reaches SAP |
/// | `names("A", "B")` | The selector values that choose it. The default is the function's name |
/// | `optional(data, sql)` | Further effects that it can do without; `context::may` tells whether it has one. None may change anything |
/// | `features("abapgit", "gcts")` | It needs one of these, and is hidden where the settings switch all of them off |
/// | `destructive` | It can overwrite or delete |
/// | `idempotent` | Repeating it changes nothing more |
#[proc_macro_attribute]
pub fn action(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut parsed = action::Options::default();
    let parser = syn::meta::parser(|meta| parsed.read(&meta));
    parse_macro_input!(options with parser);
    action::expand(&parsed, &parse_macro_input!(item)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// An item's doc comment as one line.
fn description(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}
