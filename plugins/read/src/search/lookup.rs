//! Whether objects of exactly these names exist, by SAP's search, by the table TADIR, or by both.

use std::collections::HashSet;

use adtbox_sdk::data::{MAX_ROWS, Query};
use adtbox_sdk::reply::SearchHit;
use adtbox_sdk::{AdtPath, Error, ObjectRef, Output, Result, action, adt, arguments, short_type};
use serde::Serialize;

use super::clamp_results;

const MAX_NAMES: usize = 500;
const MAX_NAME_LENGTH: usize = 120;
/// The width of the column OBJ_NAME. SAP refuses to compare it with a longer literal.
const TADIR_NAME_LENGTH: usize = 40;
/// Enough for all the types that can share a name.
const HITS_OF_ONE_NAME: u32 = 100;

#[arguments]
pub enum Origin {
    Adt,
    Db,
    Both,
}

#[arguments]
pub struct LookupArguments {
    query: Option<String>,
    /// tadir_lookup: instead of query.
    names: Option<Vec<String>>,
    object_type: Option<String>,
    object_types: Option<Vec<String>>,
    /// db and both read the table TADIR, and need free SQL.
    #[arg(default = "adt")]
    #[allow(dead_code, reason = "the host chooses the action by it")]
    source: Origin,
    #[arg(default = 100)]
    max_results: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Lookups<'a> {
    count: usize,
    lookups: Vec<Lookup<'a>>,
    missing: Vec<&'a str>,
    /// The names that only one of the two ways finds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    split_brain: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Lookup<'a> {
    name: &'a str,
    found: bool,
    matches: Vec<Match<'a>>,
}

#[derive(Serialize)]
struct Match<'a> {
    #[serde(flatten)]
    hit: &'a SearchHit,
    #[serde(rename = "_origin")]
    origin: &'static str,
}

/// In upper case, and without repeats.
struct Question {
    names: Vec<String>,
    types: Vec<String>,
    max_matches: usize,
}

/// whether these exact names exist, and in which package.
#[action(effects(read), idempotent)]
pub fn tadir_lookup(arguments: LookupArguments) -> Result<Output> {
    let question = Question::of(arguments)?;
    question.answer(Some(&question.search()?), None)
}

/// tadir_lookup with source=db.
#[action(effects(sql), idempotent)]
pub fn tadir_lookup_db(arguments: LookupArguments) -> Result<Output> {
    let question = Question::of(arguments)?;
    question.answer(None, Some(&question.read_table()?))
}

/// tadir_lookup with source=both.
#[action(effects(sql), idempotent)]
pub fn tadir_lookup_both(arguments: LookupArguments) -> Result<Output> {
    let question = Question::of(arguments)?;
    let listed = question.read_table()?;
    question.answer(Some(&question.search()?), Some(&listed))
}

impl Question {
    fn of(arguments: LookupArguments) -> Result<Self> {
        let LookupArguments { query, names, object_type, object_types, max_results, .. } = arguments;
        let in_query = query.iter().flat_map(|query| query.split(|c: char| c == ',' || c.is_whitespace()));
        let names = distinct(names.iter().flatten().map(String::as_str).chain(in_query));
        if !(1..=MAX_NAMES).contains(&names.len()) {
            return Err(Error::invalid_argument(format!(
                "a look-up takes 1 to {MAX_NAMES} names, not {}",
                names.len()
            ))
            .with_hint("give them in `names`, or with commas in `query`"));
        }
        let types = distinct(object_types.iter().flatten().chain(&object_type).map(String::as_str));
        let is_unfit = |text: &&String| text.len() > MAX_NAME_LENGTH || text.contains(char::is_control);
        if let Some(unfit) = names.iter().chain(&types).find(is_unfit) {
            return Err(Error::invalid_argument(format!("`{unfit:.130}` is not the name of an object or a type")));
        }
        let types = types.iter().map(|kind| short_type(kind)).collect();
        Ok(Self { names, types, max_matches: clamp_results(max_results) as usize })
    }

    fn search(&self) -> Result<Vec<SearchHit>> {
        let exact = self.names.iter().filter(|name| !name.contains('*'));
        let replies = adt::send_all(exact.clone().map(|name| SearchHit::request(name, HITS_OF_ONE_NAME)));
        let mut found = Vec::new();
        for (name, reply) in exact.zip(replies) {
            let hits = SearchHit::parse_all(reply?)?.into_iter();
            found.extend(hits.filter(|hit| hit.object_name.eq_ignore_ascii_case(name) && self.wants(&hit.object_type)));
        }
        Ok(found)
    }

    fn read_table(&self) -> Result<Vec<SearchHit>> {
        let names: Vec<_> = self.names.iter().filter(|name| name.chars().count() <= TADIR_NAME_LENGTH).collect();
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let query = Query::new("TADIR").columns(["OBJECT", "OBJ_NAME", "DEVCLASS"]).among("OBJ_NAME", names);
        let table = query.run(MAX_ROWS)?;
        let hits = table.rows().filter(|row| self.wants(row.get("OBJECT"))).map(|row| {
            let (kind, name) = (row.get("OBJECT"), row.get("OBJ_NAME"));
            let path = match kind {
                "DEVC" => Ok(AdtPath::new("packages").name(name)),
                _ => ObjectRef::new(kind, name, None).map(|object| object.path()),
            };
            SearchHit {
                object_type: kind.to_owned(),
                object_name: name.to_owned(),
                description: String::new(),
                package_name: row.get("DEVCLASS").to_owned(),
                uri: path.map(|path| path.to_string()).unwrap_or_default(),
            }
        });
        Ok(hits.collect())
    }

    fn wants(&self, kind: &str) -> bool {
        let short = short_type(kind);
        self.types.is_empty() || self.types.iter().any(|wanted| *wanted == short || wanted == base_type(&short))
    }

    fn answer(&self, searched: Option<&[SearchHit]>, listed: Option<&[SearchHit]>) -> Result<Output> {
        let (mut lookups, mut split_brain, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for name in &self.names {
            let [mut matches, rows] = [(searched, "adt"), (listed, "db")].map(|(hits, origin)| {
                let own = hits.into_iter().flatten().filter(|hit| hit.object_name.eq_ignore_ascii_case(name));
                own.map(|hit| Match { hit, origin }).collect::<Vec<_>>()
            });
            if searched.and(listed).is_some() && matches.is_empty() != rows.is_empty() {
                split_brain.push(name.as_str());
                warnings.push(if rows.is_empty() {
                    format!("The search finds {name}, but TADIR has no such row, as is usual for a part of an object.")
                } else {
                    format!("TADIR has {name}, but the search does not find it. The row may be left from a deletion.")
                });
            }
            for row in rows {
                if matches.iter().all(|known| base_type(&known.hit.object_type) != row.hit.object_type) {
                    matches.push(row);
                }
            }
            matches.truncate(self.max_matches);
            if name.contains('*') {
                warnings.push(format!("A look-up takes exact names, so the * in {name} is no wildcard."));
            }
            lookups.push(Lookup { name, found: !matches.is_empty(), matches });
        }
        Output::json(&Lookups {
            count: lookups.iter().map(|lookup| lookup.matches.len()).sum(),
            missing: lookups.iter().filter(|lookup| !lookup.found).map(|lookup| lookup.name).collect(),
            lookups,
            split_brain,
            warnings,
        })
    }
}

/// `CLAS` of `CLAS/OC`, as TADIR has it.
fn base_type(kind: &str) -> &str {
    kind.split('/').next().unwrap_or(kind)
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.map(|text| text.trim().to_uppercase()).filter(|it| !it.is_empty() && seen.insert(it.clone())).collect()
}
