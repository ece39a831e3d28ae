//! Reads a policy file. Anything unknown is an error, because a typo would otherwise allow what it meant to deny.

use std::collections::BTreeMap;
use std::ops::Range;

use adtbox_adt::{Error, Result};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Allowed, PluginLimits, PluginRules, PolicyFile};
use crate::git::HostPattern;
use crate::{Effect, Effects, Family, Layer, PackageAllowlist, SourceList, SourceLists, TransportAllowlist};

/// The keys of `[plugins]`. Every other name there is a plugin's table.
pub const PLUGIN_KEYS: &[&str] = &["disabled", "allowed", "require-signature", "trusted-keys"];
const RULE_KEYS: &[&str] = &[
    "enabled",
    "effects",
    "packages",
    "transports",
    "routes",
    "blocked-sources",
    "allowed-sources",
    "max-seconds",
    "max-memory-bytes",
    "max-requests",
    "max-output-bytes",
];

type Value<'a> = Spanned<DeValue<'a>>;

pub(super) fn policy_file(name: &str, text: &str) -> Result<PolicyFile> {
    let text = text.trim_start_matches('\u{feff}');
    let file = File { name, text };
    let root = DeTable::parse(text).map_err(|error| file.error(error.span().unwrap_or_default(), error.message()))?;
    let root = Table { file: &file, entries: Some(root.get_ref()) }
        .with_keys(&["version", "plugins", "effects", "writes", "git", "data"])?;
    if root.count("version")?.is_some_and(|version| version != 1) {
        return Err(root.error_at("version", "this adtbox reads only `version = 1`"));
    }
    let plugins = root.table("plugins")?;
    let effects = root.table("effects")?.with_keys(&["denied", "require-plan", "require-confirmation"])?;
    let denied: Effects = effects.effects("denied")?.unwrap_or_default();
    let mut disabled = plugins
        .list("disabled", |name| Family::parse(name).ok_or_else(|| unknown("family", name, &Family::NAMES)))?
        .unwrap_or_default();
    let rules = plugin_tables(&plugins)?;
    disabled.extend(rules.iter().filter(|(_, rules)| !rules.enabled).filter_map(|(name, _)| Family::parse(name)));

    let allowed_effects = Effect::ALL.into_iter().filter(|effect| !denied.contains(*effect)).collect();
    let mut for_all = Layer::organization(name, "writes", allowed_effects, disabled.clone(), true);
    for_all.hosts = root.table("git")?.with_keys(&["hosts"])?.list("hosts", HostPattern::parse)?;
    for_all.data_sources = root.table("data")?.with_keys(&["blocked-sources", "allowed-sources"])?.sources("data")?;
    let policy = PolicyFile {
        name: name.to_owned(),
        for_all: root.table("writes")?.with_keys(&["packages", "transports"])?.bound(for_all)?,
        disabled,
        allowed: plugins.list("allowed", allowed)?,
        needs_plan: effects.changing_effects("require-plan")?,
        needs_confirmation: effects.changing_effects("require-confirmation")?,
        requires_signature: plugins.boolean("require-signature")?.unwrap_or(false),
        trusted_keys: plugins.list("trusted-keys", public_key)?.unwrap_or_default(),
        plugins: rules,
    };
    if policy.requires_signature && policy.trusted_keys.is_empty() {
        return Err(plugins.error_at("require-signature", "`require-signature` needs `trusted-keys` in the same file"));
    }
    Ok(policy)
}

fn plugin_tables(plugins: &Table) -> Result<BTreeMap<String, PluginRules>> {
    let others =
        plugins.entries.into_iter().flatten().filter(|(key, _)| !PLUGIN_KEYS.contains(&key.get_ref().as_ref()));
    let rules = others.map(|(key, value)| {
        let (name, error) = (key.get_ref().as_ref(), |problem: String| plugins.file.error(key.span(), &problem));
        if !value.get_ref().is_table() {
            return Err(error(unknown("key", name, PLUGIN_KEYS)));
        }
        check_plugin_name(name).map_err(error)?;
        Ok((name.to_owned(), plugin_rules(name, &plugins.table(name)?.with_keys(RULE_KEYS)?)?))
    });
    rules.collect()
}

fn plugin_rules(name: &str, table: &Table) -> Result<PluginRules> {
    // As in a manifest, every effect includes `read`.
    let listed = table
        .effects("effects")?
        .map(|listed| if listed == Effects::NONE { listed } else { listed.with(Effect::Read) });
    let effects = listed.unwrap_or_else(|| Effect::ALL.into_iter().collect());
    let routes = table.boolean("routes")?.unwrap_or(true);
    let path = format!("plugins.{name}");
    let layer = Layer::organization(table.file.name, &path, effects, Vec::new(), routes);
    Ok(PluginRules {
        enabled: table.boolean("enabled")?.unwrap_or(true),
        layer: table.bound(layer)?.with_data_sources(table.sources(&path)?),
        limits: PluginLimits {
            seconds: table.count("max-seconds")?,
            memory_bytes: table.count("max-memory-bytes")?,
            requests: table.count("max-requests")?,
            output_bytes: table.count("max-output-bytes")?,
        },
    })
}

fn check_plugin_name(name: &str) -> Result<(), String> {
    match Family::resembling(name) {
        Some(family) if family != name => Err(unknown("family", name, &Family::NAMES)),
        _ if name.is_empty() || !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-') => {
            Err(format!("`{name}` is no plugin's name, which has lower-case letters, digits and hyphens"))
        }
        _ => Ok(()),
    }
}

fn allowed(entry: &str) -> Result<Allowed, String> {
    let (name, digest) = entry.split_once("@sha256:").map_or((entry, None), |(name, digest)| (name, Some(digest)));
    check_plugin_name(name)?;
    if digest.is_some_and(|digest| digest.len() != 64 || !digest.chars().all(|c| c.is_ascii_hexdigit())) {
        return Err(format!("the digest of `{name}` must have 64 hex digits"));
    }
    Ok(Allowed { name: name.to_owned(), digest: digest.map(str::to_ascii_lowercase) })
}

fn public_key(key: &str) -> Result<String, String> {
    let is_key =
        key.len() == 56 && key.starts_with("RW") && key.chars().all(|c| c.is_ascii_alphanumeric() || "+/".contains(c));
    is_key
        .then(|| key.to_owned())
        .ok_or_else(|| "a trusted key is the second line of a minisign .pub file, starting with RW".to_owned())
}

fn unknown(what: &str, name: &str, valid: &[&str]) -> String {
    let lower = format!("{name:.80}").to_lowercase();
    let nearest = valid.iter().min_by_key(|valid| strsim::osa_distance(valid, &lower)).unwrap_or(&"");
    format!("unknown {what} `{name:.80}`; did you mean `{nearest}`?")
}

struct File<'a> {
    name: &'a str,
    text: &'a str,
}

impl File<'_> {
    fn error(&self, span: Range<usize>, problem: &str) -> Error {
        let line = self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1;
        Error::config(format!("the policy {}, line {line}: {problem}", self.name))
    }
}

/// A table that is absent reads as an empty one.
struct Table<'a> {
    file: &'a File<'a>,
    entries: Option<&'a DeTable<'a>>,
}

impl<'a> Table<'a> {
    fn with_keys(self, valid: &[&str]) -> Result<Self> {
        match self.entries.into_iter().flat_map(DeTable::keys).find(|key| !valid.contains(&key.get_ref().as_ref())) {
            Some(key) => Err(self
                .file
                .error(key.span(), &unknown("key", key.get_ref(), valid))
                .with_hint(format!("valid here: {}", valid.join(", ")))),
            None => Ok(self),
        }
    }

    fn get(&self, key: &str) -> Option<&'a Value<'a>> {
        self.entries?.get(key)
    }

    fn error_at(&self, key: &str, problem: &str) -> Error {
        self.file.error(self.get(key).map(Spanned::span).unwrap_or_default(), problem)
    }

    fn typed<T>(&self, key: &str, wanted: &str, read: impl FnOnce(&'a DeValue<'a>) -> Option<T>) -> Result<Option<T>> {
        self.get(key)
            .map(|value| read(value.get_ref()).ok_or_else(|| self.error_at(key, &format!("`{key}` must be {wanted}"))))
            .transpose()
    }

    fn table(&self, key: &str) -> Result<Self> {
        Ok(Self { file: self.file, entries: self.typed(key, "a table", DeValue::as_table)? })
    }

    fn boolean(&self, key: &str) -> Result<Option<bool>> {
        self.typed(key, "true or false", DeValue::as_bool)
    }

    fn count(&self, key: &str) -> Result<Option<u32>> {
        self.typed(key, "a whole number from 1 to 4294967295", |value| {
            let number = value.as_integer()?;
            u32::from_str_radix(number.as_str(), number.radix()).ok().filter(|count| *count > 0)
        })
    }

    fn list<T>(&self, key: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Option<Vec<T>>> {
        let item = |item: &Value| {
            let text = item.get_ref().as_str().ok_or_else(|| format!("`{key}` must hold strings"));
            text.and_then(&read).map_err(|problem| self.file.error(item.span(), &problem))
        };
        self.typed(key, "an array of strings", DeValue::as_array)?
            .map(|items| items.iter().map(item).collect())
            .transpose()
    }

    fn effects(&self, key: &str) -> Result<Option<Effects>> {
        let effects = self.list(key, |name| {
            Effect::parse(name).ok_or_else(|| unknown("effect", name, &Effect::ALL.map(Effect::as_str)))
        })?;
        Ok(effects.map(Effects::from_iter))
    }

    /// A read has no preview, so a rule about one would do nothing.
    fn changing_effects(&self, key: &str) -> Result<Effects> {
        let effects = self.effects(key)?.unwrap_or_default();
        match effects.iter().find(|effect| !effect.mutates()) {
            Some(effect) => Err(self.error_at(key, &format!("`{key}` is for changes, and `{effect}` makes none"))),
            None => Ok(effects),
        }
    }

    /// `path` is this table's, for refusals.
    fn sources(&self, path: &str) -> Result<SourceLists> {
        let list = |key: &str| {
            let set_by = format!("`{path}.{key}` in the policy {}", self.file.name);
            Ok(self.list(key, SourceList::entry)?.map(|names| SourceList::new(set_by, names)))
        };
        Ok(SourceLists { blocked: list("blocked-sources")?, allowed: list("allowed-sources")? })
    }

    /// Gives the layer this table's `packages` and `transports`.
    fn bound(&self, mut layer: Layer) -> Result<Layer> {
        if let Some(patterns) = self.list("packages", |pattern| Ok(pattern.to_owned()))? {
            layer.packages =
                PackageAllowlist::parse(patterns).map_err(|problem| self.error_at("packages", &problem))?;
        }
        if let Some(patterns) = self.list("transports", |pattern| Ok(pattern.to_owned()))? {
            // An empty list of packages allows none, and an empty list of transports would allow all.
            if patterns.is_empty() {
                return Err(self.error_at(
                    "transports",
                    "`transports` must not be empty; to allow none, allow only local packages",
                ));
            }
            layer.transports =
                TransportAllowlist::parse(patterns).map_err(|problem| self.error_at("transports", &problem))?;
        }
        Ok(layer)
    }
}
