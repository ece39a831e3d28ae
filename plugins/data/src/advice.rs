//! Hints for a statement that SAP rejected. SAP's text is translated, so only the names that it quotes are read.

use adtbox_sdk::data::{self, Query};
use adtbox_sdk::reply::SearchHit;
use adtbox_sdk::{Error, adt};

const ROW_LIMIT: &str = "leave out the row limit, and give it as maxRows (--max-rows)";
const TARGET: &str = "leave out INTO, APPENDING and PACKAGE SIZE; SAP adds the target itself";
const SORTING: &str = "write ASCENDING or DESCENDING instead of ASC or DESC";
const NULLS: &str = "write IS NULL or IS NOT NULL";
const SUBQUERY: &str = "SAP's data preview does not take this; write a subquery with IN or EXISTS in the WHERE clause";
/// Habits from other dialects, as runs of words.
const HABITS: &[(&str, &str)] = &[
    (" LIMIT ", ROW_LIMIT),
    (" SELECT TOP ", ROW_LIMIT),
    (" UP TO ", ROW_LIMIT),
    (" FETCH FIRST ", ROW_LIMIT),
    (" OFFSET ", "SAP's data preview cannot skip rows; continue from the last key with WHERE and ORDER BY"),
    (" INTO ", TARGET),
    (" APPENDING ", TARGET),
    (" PACKAGE SIZE ", TARGET),
    (" DESC ", SORTING),
    (" ASC ", SORTING),
    (" = NULL ", NULLS),
    (" <> NULL ", NULLS),
    ("!=", "write <> instead of !="),
    (";", "leave out the semicolon"),
    ("--", "leave out the comment"),
    ("/*", "leave out the comment"),
    (" ILIKE ", "write UPPER( column ) LIKE with a pattern in upper case"),
    (" FULL ", "ABAP SQL has no FULL JOIN; use a LEFT OUTER JOIN from each side"),
    (" FROM ( SELECT ", SUBQUERY),
    (" JOIN ( SELECT ", SUBQUERY),
    (" WITH +", SUBQUERY),
    (" INTERSECT ", SUBQUERY),
    (" EXCEPT ", SUBQUERY),
];
const IN_GENERAL: &str = "ABAP SQL needs AS before an alias, alias~field, commas between columns, and blanks around \
                          operators and inside brackets; a * at the start of a line begins a comment";
const QUERYABLE: &[&str] = &["TABL/DT", "VIEW/DV", "DDLS/DF"];
const MAX_SUGGESTIONS: usize = 5;
const MAX_LISTED_TABLES: usize = 4;

pub fn for_failure(statement: &str, error: Error) -> Error {
    if !data::is_rejection(&error) {
        return error;
    }
    let code: Vec<_> = statement.split('\'').step_by(2).collect();
    let spaced = code.join(" ? ").to_uppercase().replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
    let words: Vec<_> = spaced.split_whitespace().collect();
    let joined = format!(" {} ", words.join(" "));
    let sources = words.windows(2).filter(|pair| ["FROM", "JOIN"].contains(&pair[0])).map(|pair| pair[1]);
    let sources: Vec<_> = sources.map(|name| name.trim_end_matches('.')).collect();
    let message = error.message.to_uppercase();
    let quoted: Vec<_> = message.split(['"', '\'']).skip(1).step_by(2).collect();
    // A word right after a table is an alias without AS.
    let may_be_column = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
            && joined.contains(name)
            && !words.windows(2).any(|pair| sources.contains(&pair[0]) && pair[1] == name)
    };

    let habit = HABITS.iter().find(|(words, _)| joined.contains(words)).map(|(_, hint)| (*hint).to_owned());
    let hint = habit.or_else(|| match sources.iter().find(|source| quoted.contains(source)) {
        Some(source) => similar_sources(source),
        None => real_columns(quoted.iter().find(|name| may_be_column(name))?, &sources),
    });
    error.with_hint(hint.unwrap_or_else(|| IN_GENERAL.to_owned()))
}

fn similar_sources(name: &str) -> Option<String> {
    // A slip is most often near the end.
    let stem = format!("{name:.*}*", (name.len() * 2 / 3).max(3));
    let replies = adt::send_all([&format!("{name}*"), &stem].map(|pattern| SearchHit::request(pattern, 100)));
    let hits = replies.into_iter().flat_map(|reply| reply.and_then(SearchHit::parse_all).unwrap_or_default());
    let mut names = Vec::new();
    for hit in hits.filter(|hit| QUERYABLE.contains(&hit.object_type.as_str())) {
        if !names.contains(&hit.object_name) {
            names.push(hit.object_name);
        }
    }
    if names.iter().any(|known| known == name) {
        return None;
    }
    names.truncate(MAX_SUGGESTIONS);
    Some(match names.is_empty() {
        true => format!("no table or view {name} was found; look for it with a search"),
        false => format!("no table or view {name} was found; did you mean {}?", names.join(", ")),
    })
}

fn real_columns(word: &str, sources: &[&str]) -> Option<String> {
    let lists = sources.iter().take(MAX_LISTED_TABLES).map(|source| {
        let table = Query::new(source).run(1).ok().filter(|table| table.names().all(|name| name != word))?;
        Some(format!("{source} has the columns {}", table.names().collect::<Vec<_>>().join(", ")))
    });
    Some(lists.collect::<Option<Vec<_>>>()?.join("; ")).filter(|text| !text.is_empty())
}
