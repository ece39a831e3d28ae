//! An error as an HTTP reply.

use adtbox_adt::Error;
use axum::Json;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

pub(crate) struct Refusal {
    status: StatusCode,
    error: Error,
    headers: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Document {
    /// The word that OAuth clients and ARC-1's users look for.
    error: String,
    #[serde(flatten)]
    details: Error,
}

impl Refusal {
    pub fn new(status: StatusCode, error: Error) -> Self {
        Self { status, error, headers: Vec::new() }
    }

    #[must_use]
    pub fn with_header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let error = match self.status {
            StatusCode::UNAUTHORIZED => "invalid_token".to_owned(),
            _ => self.error.code.to_ascii_lowercase(),
        };
        let mut response = (self.status, Json(Document { error, details: self.error })).into_response();
        for (name, value) in self.headers {
            if let Ok(value) = HeaderValue::try_from(value) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}
