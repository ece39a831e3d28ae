//! The lint settings keep ARC-1's names, and reach the built-in plugins as those plugins' own settings.

use std::collections::HashMap;
use std::{env, fs, path};

use adtbox_adt::Result;
use adtbox_manifest::SETTING_PREFIX;
use adtbox_runtime::SystemType;

use super::table::{ABAP_RELEASE, ABAPLINT_CONFIG, CHECK_BEFORE_WRITE, FEATURE_GCTS, LINT_BEFORE_WRITE};
use super::{Settings, read_text};

impl Settings {
    /// By variable name. Those of the built-in plugins come from adtbox's own settings alone.
    pub fn plugin_settings(&self) -> Result<HashMap<String, String>> {
        let system_type = match self.system_type()? {
            SystemType::Detect => None,
            SystemType::Cloud => Some("btp".to_owned()),
            SystemType::OnPremise => Some("onprem".to_owned()),
        };
        let (config_path, config) = self.lint_config()?.unzip();
        let built_in = [
            ("LINT__ABAP_RELEASE", self.abap_release()?),
            ("LINT__SYSTEM_TYPE", system_type),
            ("LINT__CONFIG", config),
            ("LINT__CONFIG_PATH", config_path),
            ("LINT__WORKING_FOLDER", env::current_dir().ok().map(|folder| folder.display().to_string())),
            ("GIT__GCTS", Some(self.feature(&FEATURE_GCTS)?.to_owned())),
            ("WRITE__LINT_BEFORE_WRITE", Some(self.boolean(&LINT_BEFORE_WRITE)?.to_string())),
            ("WRITE__CHECK_BEFORE_WRITE", Some(self.boolean(&CHECK_BEFORE_WRITE)?.to_string())),
        ];
        let mut all = self.plugin_variables.clone();
        for (name, value) in built_in {
            let name = format!("{SETTING_PREFIX}{name}");
            all.remove(&name);
            all.extend(value.map(|value| (name, value)));
        }
        Ok(all)
    }

    fn abap_release(&self) -> Result<Option<String>> {
        let read = |text: &str| text.replacen('.', "", 1).parse::<u32>().ok().filter(|it| (700..=999).contains(it));
        let wanted = "a SAP_BASIS release from 700 on, such as 758";
        let release = self.is_set(&ABAP_RELEASE).then(|| self.parsed(&ABAP_RELEASE, wanted, read)).transpose()?;
        Ok(release.map(|release| release.to_string()))
    }

    /// Its absolute path and its text.
    fn lint_config(&self) -> Result<Option<(String, String)>> {
        let Some(file) = self.path(&ABAPLINT_CONFIG) else { return Ok(None) };
        // A plugin gets the text.
        if fs::canonicalize(&file).is_ok_and(|real| self.private_paths().iter().any(|it| real.starts_with(it))) {
            let error = self.invalid(&ABAPLINT_CONFIG, "names a file that belongs to adtbox's own configuration");
            return Err(error.with_hint("no plugin may read those; keep abaplint.json somewhere else"));
        }
        let text =
            read_text(&file).map_err(|problem| self.invalid(&ABAPLINT_CONFIG, &format!("is unusable: {problem}")))?;
        Ok(Some((path::absolute(&file).unwrap_or(file).display().to_string(), text)))
    }
}
