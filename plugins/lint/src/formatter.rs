//! SAP's pretty printer, and its settings.

use adtbox_sdk::reply::formatter::{FormatterSettings, format_request};
use adtbox_sdk::{Error, Output, Result, action, adt, arguments};

#[arguments]
pub struct FormatArguments {
    source: String,
}

/// `source` through SAP's pretty printer.
#[action(effects(read), idempotent)]
pub fn format(arguments: FormatArguments) -> Result<Output> {
    let formatted = adt::send(format_request(&arguments.source))?.source()?;
    // The caller may save what it gets, so an empty reply must not stand for its source.
    if formatted.trim().is_empty() {
        let note = "SAP's pretty printer gave nothing back, so the source is unchanged".to_owned();
        return Ok(Output::text(arguments.source).with_notes([note]));
    }
    Ok(Output::text(formatted))
}

fn current() -> Result<FormatterSettings> {
    FormatterSettings::parse(adt::send(FormatterSettings::request())?)
}

/// its settings.
#[action(effects(read), idempotent)]
pub fn get_formatter_settings() -> Result<Output> {
    Output::json(&current()?)
}

#[arguments]
pub enum Style {
    #[arg(rename = "keywordUpper")]
    KeywordUpper,
    #[arg(rename = "keywordLower")]
    KeywordLower,
    #[arg(rename = "keywordAuto")]
    KeywordAuto,
    None,
}

impl Style {
    fn name(self) -> &'static str {
        match self {
            Self::KeywordUpper => "keywordUpper",
            Self::KeywordLower => "keywordLower",
            Self::KeywordAuto => "keywordAuto",
            Self::None => "none",
        }
    }
}

#[arguments]
pub struct SetArguments {
    indentation: Option<bool>,
    style: Option<Style>,
}

/// change `indentation` or `style` in SAP.
#[action(effects(system), idempotent)]
pub fn set_formatter_settings(SetArguments { indentation, style }: SetArguments) -> Result<Output> {
    if indentation.is_none() && style.is_none() {
        return Err(Error::invalid_argument("there is nothing to set").with_hint("give `indentation`, `style` or both"));
    }
    let before = current()?;
    let settings = FormatterSettings {
        indentation: indentation.unwrap_or(before.indentation),
        style: style.map_or(before.style, |style| style.name().to_owned()),
    };
    adt::send(settings.save_request())?.ok()?;
    Output::json(&settings)
}
