//! `SAP_FEATURE_*`: what is taken as present or absent without asking SAP.

use adtbox_adt::Result;
use adtbox_adt::reply::features::FeatureMode;

use super::Settings;
use super::table::{self, Setting};

const MODES: [(&str, FeatureMode); 3] =
    [("on", FeatureMode::On), ("off", FeatureMode::Off), ("auto", FeatureMode::Auto)];
const SETTINGS: [&Setting; 9] = [
    &table::FEATURE_ABAPGIT,
    &table::FEATURE_GCTS,
    &table::FEATURE_TRANSPORT,
    &table::FEATURE_RAP,
    &table::FEATURE_AMDP,
    &table::FEATURE_UI5,
    &table::FEATURE_UI5REPO,
    &table::FEATURE_FLP,
    &table::FEATURE_HANA,
];

impl Settings {
    /// `on`, `off` or `auto`.
    pub(super) fn feature(&self, setting: &Setting) -> Result<&'static str> {
        self.choice(setting, &MODES.map(|(word, _)| (word, word)))
    }

    pub(super) fn feature_modes(&self) -> Result<Vec<(&'static str, FeatureMode)>> {
        let mode = |it: &Setting| Ok((it.name.trim_start_matches("SAP_FEATURE_"), self.choice(it, &MODES)?));
        SETTINGS.into_iter().map(mode).collect()
    }
}
