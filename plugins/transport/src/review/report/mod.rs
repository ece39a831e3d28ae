//! The formats of a review. Each names what was not checked, what was left out and what no check covers.

mod html;
mod json;
mod junit;
mod markdown;
mod sarif;
mod side_by_side;
mod text;
mod words;

use adtbox_report::Colour;
use adtbox_sdk::context::{self, Terminal};
use adtbox_sdk::{Result, arguments};

pub use json::Document;
pub use text::briefly;

use super::model::Review;

#[arguments]
#[derive(Clone, Copy)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
    Sarif,
    Junit,
}

pub fn write(review: &Review, format: Format) -> Result<String> {
    let colour = if context::terminal() == Some(Terminal::Colour) { Colour::Ansi } else { Colour::Off };
    let mut report = match format {
        Format::Text => text::write(review, colour),
        Format::Json => json::write(review)?,
        Format::Markdown => markdown::write(review),
        Format::Html => html::write(review),
        Format::Sarif => sarif::write(review),
        Format::Junit => junit::write(review),
    };
    // The host ends the output with a line feed.
    report.truncate(report.trim_end_matches('\n').len());
    Ok(report)
}
