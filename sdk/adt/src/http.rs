//! Requests and responses as plain values.

use crate::reply::Exception;
use crate::xml::Element;
use crate::{AdtPath, Error, Result, normalize_source};

/// A request before the gate has seen it.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: AdtPath,
    pub query: Vec<(String, String)>,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn new(method: &str, path: AdtPath) -> Self {
        Self { method: method.to_owned(), path, query: Vec::new(), headers: Vec::new(), body: Vec::new() }
    }

    pub fn get(path: AdtPath) -> Self {
        Self::new("GET", path)
    }

    pub fn post(path: AdtPath) -> Self {
        Self::new("POST", path)
    }

    #[must_use]
    pub fn query(mut self, key: &str, value: impl ToString) -> Self {
        self.query.push((key.to_owned(), value.to_string()));
        self
    }

    /// Adds the parameter only if there is a value.
    #[must_use]
    pub fn optional_query(self, key: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |request, value| request.query(key, value))
    }

    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    #[must_use]
    pub fn accept(self, media_types: &str) -> Self {
        self.header("accept", media_types)
    }

    #[must_use]
    pub fn body(mut self, media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        self.body = body.into();
        self.header("content-type", media_type)
    }

    /// A query parameter. SAP ignores the case of their names.
    pub fn parameter(&self, key: &str) -> Option<&str> {
        find(&self.query, key)
    }

    pub fn header_value(&self, name: &str) -> Option<&str> {
        find(&self.headers, name)
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        find(&self.headers, name)
    }

    pub fn is_html(&self) -> bool {
        self.header("content-type").is_some_and(|media_type| media_type.to_ascii_lowercase().starts_with("text/html"))
    }

    /// Turns an error status into the error that it means.
    pub fn ok(self) -> Result<Self> {
        if (200..300).contains(&self.status) || self.status == 304 {
            Ok(self)
        } else {
            Err(Exception::of(&self).into_error())
        }
    }

    /// The body of a successful reply.
    pub fn text(self) -> Result<String> {
        String::from_utf8(self.ok()?.body).map_err(|_| Error::invalid_response("it is not UTF-8"))
    }

    /// The body of a successful reply as source code, with LF line ends.
    pub fn source(self) -> Result<String> {
        Ok(normalize_source(&self.text()?))
    }

    /// The root element of a successful reply.
    pub fn xml(self) -> Result<Element> {
        Element::parse(&self.text()?).map_err(Error::invalid_response)
    }

    /// As [`Self::xml`], for the endpoints that send no body for an empty list.
    pub fn optional_xml(self) -> Result<Option<Element>> {
        if self.body.trim_ascii().is_empty() { self.ok().map(|_| None) } else { self.xml().map(Some) }
    }
}

fn find<'a>(pairs: &'a [(String, String)], name: &str) -> Option<&'a str> {
    pairs.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}
