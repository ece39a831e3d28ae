//! The Gateway's error log (/IWFND/ERROR_LOG).

use std::collections::BTreeMap;

use serde::Serialize;

use super::html::{self, Section};
use super::{FeedFilter, entries, first_text, member_path};
use crate::reply::non_empty;
use crate::{AdtPath, Error, Request, Response, Result, percent_decode};

const LOG: &str = "gw/errorlog";
/// Our field, and SAP's label.
const SERVICE: [(&str, &str); 6] = [
    ("namespace", "Service Namespace"),
    ("serviceName", "Service Name"),
    ("serviceVersion", "Service Version"),
    ("groupId", "Group ID"),
    ("serviceRepository", "Service Repository"),
    ("destination", "Destination"),
];
const RESOLUTION: [(&str, &str); 2] = [("sapNote", "SAP_NOTE"), ("linkToSapNote", "LINK_TO_SAP_NOTE")];

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GatewayEntry {
    #[serde(rename = "type")]
    pub kind: String,
    pub short_text: String,
    pub transaction_id: String,
    pub date_time: String,
    pub username: String,
    pub detail_url: String,
}

impl GatewayEntry {
    pub fn request(filter: &FeedFilter) -> Result<Request> {
        filter.request(LOG, "username")
    }

    /// An id is `FrontendError/<transaction>`, and a title `Frontend Error: <text>`.
    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        entries(response, |entry| {
            let (class, transaction) = split_id(entry.text_at("id")).unwrap_or_default();
            let title = entry.text_at("title");
            let (kind, text) = title.split_once(':').unwrap_or((class, title));
            Self {
                kind: kind.trim().to_owned(),
                short_text: text.trim().to_owned(),
                transaction_id: transaction.to_owned(),
                date_time: first_text(entry, &["updated", "published"]),
                username: entry.text_at("author/name").to_owned(),
                detail_url: format!("{}/{class}/{transaction}", AdtPath::new(LOG)),
            }
        })
    }
}

fn split_id(id: &str) -> Option<(&str, &str)> {
    id.rsplit_once("/gw/errorlog/").map_or(id, |(_, own)| own).split_once('/')
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GatewayError {
    #[serde(rename = "type")]
    pub kind: String,
    pub short_text: String,
    pub transaction_id: String,
    pub package: String,
    pub application_component: String,
    pub date_time: String,
    pub username: String,
    pub client: String,
    pub request_kind: String,
    pub service_info: BTreeMap<&'static str, String>,
    pub error_context: Context,
    pub source_code: Extract,
    pub call_stack: Vec<Frame>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    pub error_info: String,
    pub resolution: BTreeMap<&'static str, String>,
    pub exceptions: Vec<Raised>,
}

#[derive(Debug, Serialize)]
pub struct Raised {
    #[serde(rename = "type")]
    pub class: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Extract {
    pub lines: Vec<Line>,
    pub error_line: u32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub number: u32,
    pub content: String,
    pub is_error: bool,
}

#[derive(Debug, Serialize)]
pub struct Frame {
    pub number: u32,
    pub event: String,
    pub program: String,
    pub name: String,
    pub line: u32,
}

impl GatewayError {
    /// `id` is an entry's `detailUrl`, or the error's type and transaction with a slash between them.
    pub fn request(id: &str) -> Result<Request> {
        let (class, transaction) = split_id(id.trim()).ok_or_else(|| {
            Error::invalid_argument(format!("`{id:.200}` does not name the error's type"))
                .with_hint("give the `detailUrl` from the list, or `errorType` beside `id`")
        })?;
        // The list shows `Frontend Error`, and the path has `FrontendError`.
        let class: String = percent_decode(class).chars().filter(char::is_ascii_alphanumeric).collect();
        Ok(Request::get(member_path(&format!("{LOG}/{class}"), transaction)?).accept("text/html, */*;q=0.5"))
    }

    /// The labels are SAP's English ones. No other form is known, so a page without them is refused.
    pub fn parse(response: Response) -> Result<Self> {
        let (sections, absent) =
            (html::sections(&response.text()?).map_err(Error::invalid_response)?, Section::default());
        let section = |id: &str| sections.iter().find(|section| section.id.eq_ignore_ascii_case(id)).unwrap_or(&absent);
        let (header, context) = (section("HEADER"), section("CONTEXT"));
        // A link to replay the request follows the id.
        let transaction = header.value("Transaction ID").split([' ', '(']).next().and_then(non_empty);
        let transaction_id = transaction.ok_or_else(|| {
            Error::invalid_response("it is not the page of a Gateway error in English")
                .with_hint("try again with SAP_LANGUAGE=EN; with single sign-on, renew the cookies")
        })?;
        let resolution =
            RESOLUTION.into_iter().filter_map(|(field, label)| Some((field, non_empty(&context.value(label))?)));
        Ok(Self {
            kind: header.value("Type"),
            short_text: header.value("Short Text"),
            transaction_id,
            package: header.value("Package"),
            application_component: header.value("Application Component"),
            date_time: header.value("Date/Time"),
            username: header.value("Username"),
            client: header.value("Client"),
            request_kind: header.value("Request Kind"),
            service_info: SERVICE.into_iter().map(|(field, label)| (field, section("SERVICE").value(label))).collect(),
            error_context: Context {
                error_info: context.value("ERROR_INFO"),
                resolution: resolution.collect(),
                exceptions: exceptions(&context.rows),
            },
            source_code: extract(section("SOURCE")),
            call_stack: section("STACK").rows.iter().filter_map(|row| frame(row)).collect(),
        })
    }
}

/// The context is a tree laid out as rows, in which a dash marks each branch.
fn exceptions(rows: &[Vec<String>]) -> Vec<Raised> {
    fn branch(row: &[String]) -> Option<&str> {
        Some(row.first()?.trim().strip_prefix('–')?.trim())
    }
    let branches = rows.chunk_by(|_, next| branch(next).is_none()).filter_map(|rows| Some((branch(&rows[0])?, rows)));
    let raised =
        branches.skip_while(|(name, _)| *name != "Exceptions").skip(1).take_while(|(name, _)| *name != "Attributes");
    raised.map(|(class, rows)| Raised { class: class.to_owned(), text: html::value_in(rows, "Text") }).collect()
}

/// The numbers stand in a column of their own, where a marker takes the place of the failing line's.
fn extract(source: &Section) -> Extract {
    let (mut numbers, mut number) = (source.of_class("linenumber"), 0_u32);
    let lines = source.of_class("sourceline").map(|(class, text)| {
        number = numbers.next().and_then(|(_, text)| text.trim().parse().ok()).unwrap_or(number.saturating_add(1));
        Line { number, content: text.trim_end().to_owned(), is_error: class.contains("highlight") }
    });
    let lines: Vec<_> = lines.collect();
    Extract { error_line: lines.iter().find(|line| line.is_error).map_or(0, |line| line.number), lines }
}

fn frame(row: &[String]) -> Option<Frame> {
    let [number, event, program, name, line] = row.first_chunk()?.each_ref().map(|cell| cell.trim().to_owned());
    let digits = |cell: String| cell.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    Some(Frame { number: digits(number)?, event, program, name, line: digits(line).unwrap_or_default() })
}
