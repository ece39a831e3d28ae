//! Organization policy. Each file only adds layers and conditions, so files intersect and none can widen another.

mod parse;

use std::collections::BTreeMap;

use adtbox_adt::{Error, Result};

use crate::layer::ASK_ADMINISTRATOR;
use crate::{Effects, Family, Layer, denial};

pub use parse::PLUGIN_KEYS;

#[derive(Clone, Debug, Default)]
pub struct Organization(Vec<PolicyFile>);

#[derive(Clone, Debug)]
struct PolicyFile {
    name: String,
    for_all: Layer,
    disabled: Vec<Family>,
    /// If present, the only plugins that may run beside the built-in ones.
    allowed: Option<Vec<Allowed>>,
    needs_plan: Effects,
    needs_confirmation: Effects,
    requires_signature: bool,
    trusted_keys: Vec<String>,
    plugins: BTreeMap<String, PluginRules>,
}

#[derive(Clone, Debug)]
struct Allowed {
    name: String,
    digest: Option<String>,
}

#[derive(Clone, Debug)]
struct PluginRules {
    enabled: bool,
    layer: Layer,
    limits: PluginLimits,
}

/// Each can only lower the limit that the settings give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PluginLimits {
    pub seconds: Option<u32>,
    pub memory_bytes: Option<u32>,
    pub requests: Option<u32>,
    pub output_bytes: Option<u32>,
}

/// What a policy can demand before a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    Plan,
    Confirmation,
}

/// What one file says about signatures.
pub struct Trust<'a> {
    pub file: &'a str,
    /// Minisign public keys.
    pub keys: &'a [String],
    pub is_required: bool,
}

impl Organization {
    /// The error names the line, and the nearest valid name for an unknown one.
    pub fn add(&mut self, file: &str, toml: &str) -> Result<()> {
        self.0.push(parse::policy_file(file, toml)?);
        Ok(())
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| file.name.as_str())
    }

    /// Whether a plugin may run at all. A built-in one has no `digest` to be listed by.
    pub fn admit(&self, plugin: &str, digest: Option<&str>) -> Result<()> {
        self.0.iter().try_for_each(|file| {
            let is_listed =
                |entry: &Allowed| entry.name == plugin && entry.digest.as_deref().is_none_or(|own| Some(own) == digest);
            if Family::parse(plugin).is_some_and(|family| file.disabled.contains(&family)) {
                Err(file.refusal(&format!("the family `{plugin}` is disabled")))
            } else if file.plugins.get(plugin).is_some_and(|rules| !rules.enabled) {
                Err(file.refusal(&format!("plugin `{plugin}` is disabled")))
            } else if digest.is_some() && file.allowed.as_ref().is_some_and(|allowed| !allowed.iter().any(is_listed)) {
                Err(file.refusal(&format!("plugin `{plugin}`, or this build of it, is not among those allowed")))
            } else {
                Ok(())
            }
        })
    }

    /// The layers that bind every call.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        self.0.iter().map(|file| file.for_all.clone())
    }

    /// The further layers that bind one plugin.
    pub fn layers_for(&self, plugin: &str) -> impl Iterator<Item = Layer> {
        self.0.iter().filter_map(move |file| Some(file.plugins.get(plugin)?.layer.clone()))
    }

    pub fn limits_for(&self, plugin: &str) -> PluginLimits {
        let all = || self.0.iter().filter_map(|file| Some(file.plugins.get(plugin)?.limits));
        PluginLimits {
            seconds: all().filter_map(|limits| limits.seconds).min(),
            memory_bytes: all().filter_map(|limits| limits.memory_bytes).min(),
            requests: all().filter_map(|limits| limits.requests).min(),
            output_bytes: all().filter_map(|limits| limits.output_bytes).min(),
        }
    }

    /// Says which file demands this of an action with these effects, if one does.
    pub fn demand(&self, requirement: Requirement, effects: Effects) -> Option<String> {
        self.0.iter().find_map(|file| {
            let (listed, what) = match requirement {
                Requirement::Plan => (file.needs_plan, "a reviewed plan"),
                Requirement::Confirmation => (file.needs_confirmation, "a person's confirmation"),
            };
            let effect = effects.iter().find(|effect| listed.contains(*effect))?;
            Some(format!("the policy {} requires {what} for the effect `{effect}`", file.name))
        })
    }

    /// A file that requires a signature is met only by one of its own keys.
    pub fn trust(&self) -> impl Iterator<Item = Trust<'_>> {
        self.0.iter().map(|file| Trust {
            file: &file.name,
            keys: &file.trusted_keys,
            is_required: file.requires_signature,
        })
    }
}

impl PolicyFile {
    fn refusal(&self, what: &str) -> Error {
        denial(format!("{what} by the policy {}", self.name), ASK_ADMINISTRATOR)
    }
}
