//! Short dumps (ST22).

use serde::Serialize;

use super::{FeedFilter, entries, first_text, member_path, short_id};
use crate::xml::Element;
use crate::{Request, Response, Result};

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct DumpEntry {
    pub id: String,
    pub timestamp: String,
    pub user: String,
    pub error: String,
    pub program: String,
}

impl DumpEntry {
    pub fn request(filter: &FeedFilter) -> Result<Request> {
        filter.request("runtime/dumps", "user")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        entries(response, |entry| {
            // Their labels are translated, but their order is fixed.
            let mut terms = entry.children("category").map(|category| category.plain("term").to_owned());
            Self {
                id: short_id(entry),
                timestamp: first_text(entry, &["published", "updated"]),
                user: entry.text_at("author/name").to_owned(),
                error: terms.next().unwrap_or_default(),
                program: terms.next().unwrap_or_default(),
            }
        })
    }
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Dump {
    pub error: String,
    pub exception: String,
    pub program: String,
    pub user: String,
    pub timestamp: String,
    pub chapters: Vec<Chapter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub termination_uri: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chapter {
    /// Such as `kap0`. Unlike the title, it is the same in every language.
    pub name: String,
    pub title: String,
    pub category: String,
    /// Where it starts in the text, from 1.
    pub line: usize,
    pub chapter_order: usize,
    pub category_order: usize,
}

impl Dump {
    /// For the dump's facts, and for its text.
    pub fn requests(id: &str) -> Result<[Request; 2]> {
        let path = member_path("runtime/dump", &id.replace("/runtime/dumps/", "/runtime/dump/"))?;
        let text = Request::get(path.clone().join("formatted")).accept("text/plain");
        Ok([Request::get(path).accept("application/vnd.sap.adt.runtime.dump.v1+xml"), text])
    }

    pub fn parse(response: Response) -> Result<Self> {
        let dump = response.xml()?.expecting("http://www.sap.com/adt/categories/dump", "dump")?;
        let termination =
            dump.select("links/link").into_iter().find(|it| it.plain("relation").ends_with("/termination"));
        Ok(Self {
            error: dump.plain("error").to_owned(),
            exception: dump.plain("exception").to_owned(),
            program: dump.plain("terminatedProgram").to_owned(),
            user: dump.plain("author").to_owned(),
            timestamp: dump.plain("datetime").to_owned(),
            chapters: dump.select("chapters/chapter").into_iter().map(Chapter::of).collect(),
            termination_uri: termination.map(|link| link.plain("uri").to_owned()),
        })
    }

    /// The lines of the dump's text from a chapter's first up to the next chapter.
    pub fn section(&self, chapter: &Chapter, text: &str) -> String {
        let Some(before) = chapter.line.checked_sub(1) else { return String::new() };
        let next = self.chapters.iter().map(|other| other.line).filter(|line| *line > chapter.line).min();
        let lines = text.lines().skip(before).take(next.map_or(usize::MAX, |next| next - chapter.line));
        lines.collect::<Vec<_>>().join("\n").trim().to_owned()
    }
}

impl Chapter {
    fn of(chapter: &Element) -> Self {
        let number = |name| chapter.plain(name).trim().parse().unwrap_or_default();
        Self {
            name: chapter.plain("name").to_owned(),
            title: chapter.plain("title").to_owned(),
            category: chapter.plain("category").to_owned(),
            line: number("line"),
            chapter_order: number("chapterOrder"),
            category_order: number("categoryOrder"),
        }
    }
}
