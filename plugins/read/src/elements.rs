//! The elements of a CDS entity, as its source lists them.

use adtbox_abap::{Token, TokenKind, cds};
use adtbox_sdk::{Error, ObjectRef, Output, Result, code};
use serde_json::json;

/// The expressions that are named in the list.
const EXPRESSIONS: [&str; 6] = ["case", "cast", "coalesce", "concat", "currency_conversion", "unit_conversion"];

#[derive(Debug, PartialEq)]
struct Element<'a> {
    name: &'a str,
    is_key: bool,
    /// Nothing for a plain field.
    kind: Option<&'static str>,
}

pub fn list(entity: &ObjectRef, source: &str) -> Result<Output> {
    let elements = elements(source).filter(|elements| !elements.is_empty()).ok_or_else(|| {
        Error::new(code::CHECK_INCOMPLETE, format!("no element list was found in the source of {entity}"))
            .with_hint("read it without `include`")
    })?;
    let lines = elements.iter().map(|Element { name, is_key, kind }| {
        let kind = kind.map(|kind| format!(" [{kind}]")).unwrap_or_default();
        format!("\n{:4}{name:30}{kind}", if *is_key { "key" } else { "" })
    });
    let text = format!("=== {} elements ===", entity.name()) + &String::from_iter(lines);
    let entries = elements.iter().map(|it| json!({ "name": it.name, "key": it.is_key, "kind": it.kind }));
    Output::text(text).with_data(&json!({ "name": entity.name(), "elements": Vec::from_iter(entries) }))
}

/// Those of the first list in braces, which in a union names them all.
fn elements(source: &str) -> Option<Vec<Element<'_>>> {
    let tokens = cds::lex(source).ok()?;
    let (mut rest, mut depth, mut members) = (&tokens[..], 0_usize, Vec::<Vec<&Token>>::new());
    while let [token, tail @ ..] = rest {
        rest = tail;
        match token.text {
            "@" | "@<" => rest = after_annotation(rest),
            "{" if members.is_empty() => members.push(Vec::new()),
            _ if members.is_empty() => {}
            "}" if depth == 0 => return Some(members.iter().filter_map(|member| element(member)).collect()),
            "," | ";" if depth == 0 => members.push(Vec::new()),
            text => {
                depth = nested(depth, text);
                // Of arguments and filters, only the opening bracket matters.
                members.last_mut()?.extend((depth == 0 || depth == 1 && "([".contains(text)).then_some(token));
            }
        }
    }
    None
}

fn nested(depth: usize, token: &str) -> usize {
    match token {
        "(" | "[" | "{" => depth + 1,
        ")" | "]" | "}" => depth.saturating_sub(1),
        _ => depth,
    }
}

/// Skips `A.b`, and with a colon its value: a literal, `#NAME`, or anything in brackets.
fn after_annotation<'t, 'a>(mut rest: &'t [Token<'a>]) -> &'t [Token<'a>] {
    while let [_, dot, tail @ ..] = rest
        && dot.text == "."
    {
        rest = tail;
    }
    let [_, colon, value @ ..] = rest else { return &[] };
    if colon.text != ":" {
        return &rest[1..];
    }
    let mut depth = 0;
    let last = value.iter().enumerate().position(|(at, token)| {
        depth = nested(depth, token.text);
        depth == 0 && !matches!(token.text, "#" | "-") && value.get(at + 1).is_none_or(|next| next.text != "(")
    });
    last.map_or(&[], |last| &value[last + 1..])
}

fn element<'a>(tokens: &[&Token<'a>]) -> Option<Element<'a>> {
    let is_key = tokens.first()?.is("key");
    let tokens = &tokens[usize::from(is_key || tokens[0].is("virtual"))..];
    // A type or a redirection follows a colon. Before a parameter, a colon has no name to its left.
    let ends_name = |pair: &[&Token]| pair[1].text == ":" && (pair[0].kind == TokenKind::Word || pair[0].text == "]");
    let is_case = tokens.first()?.is("case");
    let end = tokens.windows(2).position(|pair| !is_case && ends_name(pair)).map_or(tokens.len(), |at| at + 1);
    let (head, declaration) = tokens.split_at(end);
    let (expression, alias) = match head {
        [expression @ .., word, alias] if word.is("as") => (expression, Some(alias)),
        _ => (head, None),
    };
    let last_name = expression.iter().rev().find(|token| token.kind == TokenKind::Word || token.text == "*");
    let is_path = expression.iter().all(|token| token.kind == TokenKind::Word || ".[]".contains(token.text));
    let links = |token: &&Token| ["redirected", "association", "composition"].iter().any(|word| token.is(word));
    let kind = match EXPRESSIONS.into_iter().find(|word| expression.len() > 1 && expression[0].is(word)) {
        Some(named) if !is_path || is_case => Some(named),
        _ if declaration.iter().any(links) || is_path && last_name?.text.starts_with('_') => Some("association"),
        _ => (!is_path && expression.len() > 1 && alias.is_some()).then_some("calculated"),
    };
    Some(Element { name: alias.or(last_name)?.text, is_key, kind })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn listed(source: &str) -> String {
        let describe =
            |it: Element| format!("{}{}:{}", if it.is_key { "!" } else { "" }, it.name, it.kind.unwrap_or(""));
        Vec::from_iter(elements(source).unwrap().into_iter().map(describe)).join(" ")
    }

    #[test]
    fn annotations_comments_and_literals_hide_no_element() {
        let view = "@UI: { a: [{ b: 1 }] } @B.c: #X define view entity V as select from t {
            @UI.lineItem: [{ position: 10, label: 'a, }' }] @Flag key t.id, // one, two
            @A.b: #( 'x' ) @A.c: -1 _Text[1: l = 'E'].name /* , */, concat( a, ',' ) as Both,
            case when a = :p then 1 else 2 end as Kind, a * 2 as Twice, _Item, _Text as _Label
        } union select from u { key other }";
        let expected = "!id: name: Both:concat Kind:case Twice:calculated _Item:association _Label:association";
        assert_eq!(listed(view), expected);
    }

    #[test]
    fn typed_and_redirected_elements_keep_their_names() {
        assert_eq!(
            listed("define abstract entity A { key id : abap.char( 1 ); b : association to B; }"),
            "!id: b:association"
        );
        let projection = "as projection on V { virtual Extra : abap.int4, _Item : redirected to composition child C }";
        assert_eq!(listed(projection), "Extra: _Item:association");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn any_tokens_give_only_names_from_the_source(
            words in prop::collection::vec(select(&["{", "}", "(", ")", "[", "]", "@", ".", ":", ",", "#", "key", "as", "case", "virtual", "a", "_b"][..]), 0..14)
        ) {
            let source = format!("{{ {} }}", words.join(" "));
            prop_assert!(elements(&source).into_iter().flatten().all(|it| words.contains(&it.name)));
        }
    }
}
