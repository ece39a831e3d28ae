//! Reads `abaplint.json`.

use serde_json::Value;

use super::glob::compile_glob;
use super::{invalid, object, settings};
use crate::options::{compile, patterns, strings};
use crate::{Config, Error, Release, Unsupported};

/// These only feed abaplint's checks across files, which are reported as missing rules, or its other commands.
const WITHOUT_BEARING: &[&str] = &[
    "$schema",
    "app",
    "dependencies",
    "rename",
    "global.useApackDependencies",
    "syntax.ambigiousVoids",
    "syntax.errorNamespace",
    "syntax.globalConstants",
];

/// The JSON5 parser recurses without a limit of its own.
const MAX_DEPTH: usize = 32;

impl Config {
    /// Overlays the text of an `abaplint.json`, `.jsonc` or `.json5`. Each rule that it names is replaced whole.
    pub fn overlay_file(&mut self, text: &str) -> Result<(), Error> {
        if depth(text) > MAX_DEPTH {
            return Err(invalid(
                "the configuration",
                format_args!("nests deeper than the limit of {MAX_DEPTH} levels"),
            ));
        }
        let parsed: Value = json5::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| invalid("the configuration", format_args!("is not valid JSON5: {cause}")))?;
        for (section, value) in object(&parsed, "the configuration")? {
            match section.as_str() {
                "rules" => settings(value)?.try_for_each(|(name, value)| self.set_rule(name, value))?,
                "global" | "syntax" => {
                    for (name, value) in object(value, section)? {
                        let place = format!("{section}.{name}");
                        self.set(&place, value).map_err(|problem| invalid(&place, problem))?;
                    }
                }
                _ => self.skip(section, value),
            }
        }
        Ok(())
    }

    fn set(&mut self, place: &str, value: &Value) -> Result<(), String> {
        match place {
            "global.files" => {
                let globs = value.as_str().map_or_else(|| strings(value), |glob| Ok(vec![glob.to_owned()]))?;
                self.files = globs.iter().map(|glob| compile_glob(glob)).collect::<Result<_, _>>()?;
            }
            "global.exclude" | "global.noIssues" => self.exclude.extend(patterns(value)?),
            "syntax.globalMacros" => self.parser.macros = strings(value)?,
            "syntax.version" => self.set_release(release(value)?),
            _ => self.skip(place, value),
        }
        Ok(())
    }

    fn skip(&mut self, place: &str, value: &Value) {
        let asks_nothing = *value == false || value.as_array().is_some_and(Vec::is_empty);
        if !asks_nothing && !WITHOUT_BEARING.contains(&place) {
            self.unsupported.push(Unsupported::Setting(place.to_owned()));
        }
    }
}

/// How deep brackets nest outside of strings and comments.
fn depth(text: &str) -> usize {
    let pieces = compile(r#"(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\r\n\u2028\u2029]*|/\*.*?(?:\*/|$)|[\[\]{}]"#);
    let pieces = pieces.expect("the pattern is valid");
    let depths = pieces.find_iter(text).scan(0usize, |depth, piece| {
        match piece.as_str() {
            "[" | "{" => *depth += 1,
            "]" | "}" => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Reads a name, or `{ release, language }`.
fn release(value: &Value) -> Result<Release, String> {
    let name = value.as_str().or(value["release"].as_str()).unwrap_or_default();
    let found = match value["language"].as_str() {
        Some("Cloud" | "KeyUser") => Some(Release::Cloud),
        _ if name == "Newest" => Some(Release::default()),
        _ => Release::from_name(name).or_else(|| on_premise_release(name)),
    };
    found.ok_or_else(|| format!("must be one of {}", Release::ALL.map(|(_, name)| name).join(", ")))
}

/// The first on-premise release that has the syntax of an interim one, such as `v731` or `v785`.
fn on_premise_release(name: &str) -> Option<Release> {
    Some(match name.strip_prefix('v')?.parse().ok()? {
        701..=731 => Release::V702,
        760..=762 => Release::V750,
        763..=765 => Release::V751,
        766..=769 => Release::V752,
        770..=773 => Release::V753,
        774..=777 => Release::V754,
        778..=781 => Release::V755,
        782..=785 => Release::V756,
        786..=789 => Release::V757,
        790..=793 => Release::V758,
        794..=999 => Release::V816,
        _ => return None,
    })
}
