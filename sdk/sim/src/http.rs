//! Requests and replies as the endpoints see them, and media-type negotiation.

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub use crate::log::LoggedRequest as Request;
use crate::refusal::Refusal;
use crate::xml::Element;

pub const ADT_ROOT: &str = "/sap/bc/adt/";
pub const XML: &str = "application/xml";
pub const TEXT: &str = "text/plain";
pub const ASX: &str = "application/vnd.sap.as+xml";
pub const FEED: &str = "application/atom+xml;type=feed";

const NAME_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// A name as SAP writes it in a URI: one segment, all in lower case.
pub fn segment(name: &str) -> String {
    upper_segment(name).to_lowercase()
}

/// A name as it appears in the URIs of SAP GUI views, which keep its case.
pub fn upper_segment(name: &str) -> String {
    utf8_percent_encode(name, NAME_ESCAPES).to_string().replace("%2F", "%2f")
}

/// The decoded segments of a path or URI below the ADT root.
pub fn adt_segments(uri: &str) -> Option<Vec<String>> {
    let path = uri.split(['?', '#']).next()?.strip_prefix(ADT_ROOT)?;
    Some(path.split('/').map(decode).collect())
}

/// Matches the start of `segments` against a pattern such as `includes/*/versions`. Returns what
/// the stars stood for and the segments left over.
pub fn match_prefix<'a>(pattern: &str, mut segments: &'a [String]) -> Option<(Vec<&'a str>, &'a [String])> {
    let mut captures = Vec::new();
    for expected in pattern.split_terminator('/') {
        let (actual, rest) = segments.split_first()?;
        if expected == "*" && !actual.is_empty() {
            captures.push(actual.as_str());
        } else if !expected.eq_ignore_ascii_case(actual) {
            return None;
        }
        segments = rest;
    }
    Some((captures, segments))
}

/// A media type without its parameters.
fn essence(media_type: &str) -> &str {
    media_type.split(';').next().unwrap_or_default().trim()
}

fn covers(range: &str, media_type: &str) -> bool {
    match essence(range).strip_suffix('*') {
        Some("*/") => true,
        Some(prefix) => media_type.starts_with(prefix),
        None => essence(range).eq_ignore_ascii_case(essence(media_type)),
    }
}

fn quality(range: &str) -> f32 {
    let weight = range.split(';').find_map(|part| part.trim().strip_prefix("q="));
    weight.and_then(|weight| weight.parse().ok()).unwrap_or(1.0)
}

impl Request {
    pub(crate) fn cookie(&self, name: &str) -> Option<&str> {
        let lines = self.headers.iter().filter(|(key, _)| key == "cookie");
        lines
            .flat_map(|(_, line)| line.split(';'))
            .filter_map(|pair| pair.trim().split_once('='))
            .find_map(|(key, value)| (key == name).then_some(value))
    }

    /// A parameter that is present and not blank.
    pub(crate) fn given(&self, name: &str) -> Option<&str> {
        self.param(name).filter(|value| !value.is_empty())
    }

    pub(crate) fn required(&self, name: &'static str) -> Result<&str, Refusal> {
        self.given(name).ok_or(Refusal::ParameterMissing(name))
    }

    /// The offer that `Accept` likes best. Among equals, the first one wins.
    pub(crate) fn negotiate(&self, offers: &[&'static str]) -> Result<&'static str, Refusal> {
        let accept = self.header("accept").filter(|accept| !accept.is_empty());
        let accept = accept.ok_or(Refusal::AcceptMissing)?;
        let liking = |offer: &str| {
            let ranges = accept.split(',').filter(|range| covers(range, offer));
            ranges.map(quality).fold(0.0, f32::max)
        };
        let acceptable = offers.iter().copied().rev().filter(|offer| liking(offer) > 0.0);
        acceptable
            .max_by(|a, b| liking(a).total_cmp(&liking(b)))
            .ok_or_else(|| Refusal::NotAcceptable(offers.join(", ")))
    }

    pub(crate) fn content_type(&self) -> &str {
        essence(self.header("content-type").unwrap_or_default())
    }

    /// SAP takes a range such as `application/*` even as a `Content-Type`.
    pub(crate) fn expect_content_type(&self, supported: &[&str]) -> Result<(), Refusal> {
        let is_supported = supported.iter().any(|known| covers(self.content_type(), known));
        is_supported.then_some(()).ok_or_else(|| Refusal::UnsupportedMediaType(supported.join(", ")))
    }
}

pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new() }
    }

    pub fn ok(media_type: &str, body: impl Display) -> Self {
        let reply = Self { body: body.to_string().into_bytes(), ..Self::empty(200) };
        reply.header("content-type", format!("{media_type}; charset=utf-8"))
    }

    pub fn xml(media_type: &str, root: &Element) -> Self {
        Self::ok(media_type, format_args!(r#"<?xml version="1.0" encoding="utf-8"?>{root}"#))
    }

    /// An ABAP data structure of the named type.
    pub fn asx(data_name: &str, data: Element) -> Self {
        let root = Element::new("asx:abap")
            .attr("version", "1.0")
            .declare(&[crate::xml::ASX])
            .child(Element::new("asx:values").child(data));
        Self::xml(&format!("{ASX}; dataname=com.sap.adt.{data_name}"), &root)
    }

    pub fn html(status: u16, title: &str, text: &str) -> Self {
        let page = Element::new("html")
            .child(Element::new("head").leaf("title", title))
            .child(Element::new("body").leaf("p", text));
        Self::ok("text/html", format_args!("<!DOCTYPE html>{page}")).status(status)
    }

    pub fn logon_page(status: u16, text: &str) -> Self {
        Self::html(status, "Logon Error Message", text)
    }

    pub fn status(mut self, status: u16) -> Self {
        self.status = status;
        self
    }

    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }
}
