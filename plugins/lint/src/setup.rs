//! Which rules run, on which grammar: a preset, overlaid by the configuration file, overlaid by `rules`.

use std::time::Duration;

use adtbox_lint::{Config, Preset, Release, Unsupported};
use adtbox_sdk::{Error, Result, Setting, code, context, system};
use serde_json::{Map, Value};

const RELEASE: &str = "abap-release";
const SYSTEM_TYPE: &str = "system-type";
const CONFIG: &str = "config";
pub const CONFIG_PATH: &str = "config-path";
pub const WORKING_FOLDER: &str = "working-folder";

pub const SETTINGS: &[Setting] = &[
    Setting::new(RELEASE, "adtbox sets this from SAP_ABAP_RELEASE."),
    Setting::new(SYSTEM_TYPE, "adtbox sets this from SAP_SYSTEM_TYPE."),
    Setting::new(CONFIG, "adtbox sets this to the text of the file that SAP_ABAPLINT_CONFIG names."),
    Setting::new(CONFIG_PATH, "adtbox sets this to that file's absolute path."),
    Setting::new(WORKING_FOLDER, "adtbox sets this to the folder that relative paths start from."),
];

/// A local check must not wait long for a system that is down.
const PROBE_TIME: Duration = Duration::from_secs(10);

pub type Rules = Map<String, Value>;

#[derive(Clone, Copy)]
pub enum Origin {
    Config,
    Probe,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Config => "config",
            Self::Probe => "probe",
        }
    }
}

/// The system that the code is meant for, as far as it is known.
pub struct Target {
    pub preset: Option<(Preset, Origin)>,
    /// SAP_BASIS, such as `758`.
    pub release: Option<(String, Origin)>,
    pub probe_failure: Option<String>,
}

impl Target {
    pub fn configured() -> Self {
        Self {
            preset: context::setting(SYSTEM_TYPE).map(|kind| (preset_for(kind == "btp"), Origin::Config)),
            release: context::setting(RELEASE).map(|release| (release, Origin::Config)),
            probe_failure: None,
        }
    }

    /// What SAP says about its release wins. Without an answer, the settings stand.
    pub fn probed() -> Self {
        let mut target = Self::configured();
        context::limit_time(PROBE_TIME);
        let mut probe = || {
            target.preset.get_or_insert((preset_for(system::is_cloud()?), Origin::Probe));
            target.release = Some((system::release()?, Origin::Probe));
            Ok::<_, Error>(())
        };
        // Having no connection at all is no failure.
        let failure = probe().err().filter(|error| !error.is(code::CONFIG_ERROR));
        let probe_failure = failure.map(|error| format!("SAP's release is not known, so the settings decide: {error}"));
        Self { probe_failure, ..target }
    }

    pub fn preset(&self) -> Preset {
        self.preset.map_or(Preset::OnPremise, |(preset, _)| preset)
    }

    pub fn config(&self, rules: Option<Rules>) -> Result<Config> {
        self.overlaid(Config::preset(self.preset()), rules)
    }

    pub fn overlaid(&self, mut config: Config, rules: Option<Rules>) -> Result<Config> {
        match (self.preset(), &self.release) {
            (Preset::Cloud, _) => config.set_release(Release::Cloud),
            (Preset::OnPremise, Some((basis, _))) => config.set_release(grammar_of(basis)),
            (Preset::OnPremise, None) => {}
        }
        if let Some(text) = context::setting(CONFIG) {
            let path = context::setting(CONFIG_PATH).unwrap_or_default();
            let unusable = |error| Error::config(format!("{path}: {error}")).with_hint("SAP_ABAPLINT_CONFIG names it");
            config.overlay_file(&text).map_err(unusable)?;
        }
        if let Some(rules) = rules {
            config.overlay_rules(&rules.into()).map_err(|error| Error::invalid_argument(error.to_string()))?;
        }
        Ok(config)
    }
}

fn preset_for(is_cloud: bool) -> Preset {
    if is_cloud { Preset::Cloud } else { Preset::OnPremise }
}

/// Where the number leaves the grammar open, the newer one: it reports no valid statement as an error.
fn grammar_of(basis: &str) -> Release {
    match basis.parse::<u32>() {
        Ok(701..740) => Release::V702,
        Ok(740) => Release::V740Sp08,
        _ => Release::from_name(&format!("v{basis}")).unwrap_or_default(),
    }
}

/// The rules that the configuration switches on and that did not run.
pub fn unsupported_rules(config: &Config) -> Vec<&str> {
    let rules = config.unsupported().iter().filter_map(|part| match part {
        Unsupported::Rule(rule) => Some(rule.as_str()),
        _ => None,
    });
    rules.collect()
}

/// Every part of the configuration that has no effect. Rules come by the dozen, so they share a line.
pub fn unsupported_notes(config: &Config) -> Vec<String> {
    let rules = Some(unsupported_rules(config)).filter(|rules| !rules.is_empty());
    let rules =
        rules.map(|rules| format!("adtbox lacks these configured rules, so they did not run: {}", rules.join(", ")));
    let others = config.unsupported().iter().filter(|part| !matches!(part, Unsupported::Rule(_)));
    rules.into_iter().chain(others.map(ToString::to_string)).collect()
}
