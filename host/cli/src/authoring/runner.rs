//! Runs a plugin's cases: the real component, through the real gate, each against a fresh simulator.
//!
//! No real system is in reach, so the switches are on and no organization policy applies.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use adtbox_adt::{Error, Result, code};
use adtbox_manifest::Manifest;
use adtbox_policy::{DenyList, Layer, PackageAllowlist, PluginSwitches, Switches, TransportAllowlist};
use adtbox_runtime::audit::{Audit, Level, Record, Sink};
use adtbox_runtime::plugin::Origin;
use adtbox_runtime::{Dispatcher, Invocation, JournalSettings, Registry, RuntimeSettings, SystemType};
use adtbox_sap::locked;
use adtbox_sim::{Options, Simulator};
use serde::Serialize;

use super::Built;
use super::cases::{self, Case};
use crate::app::{block_on, unconnected};
use crate::plugins::Sources;
use crate::settings::Settings;

const ALL_ON: Switches =
    Switches { writes: true, data_preview: true, free_sql: true, transport_writes: true, git_writes: true };

#[derive(Serialize)]
pub struct CaseResult {
    pub name: String,
    /// Empty if it passed.
    pub problems: Vec<String>,
    /// What the plugin logged, and what the gate refused.
    pub log: Vec<String>,
}

#[derive(Default)]
struct Remarks(Mutex<Vec<String>>);

impl Sink for Remarks {
    fn wants(&self, _: Level) -> bool {
        true
    }

    fn write(&self, record: &Record) {
        let remark = ["message", "reason"].iter().find_map(|key| record.fields.get(*key)?.as_str());
        locked(&self.0).extend(remark.map(|remark| format!("{}: {remark}", record.event)));
    }
}

pub fn run_cases(folder: &Path, built: &Built, settings: &Settings) -> Result<Vec<CaseResult>> {
    let Built { file, candidate } = built;
    let mut registry = Sources::default().load()?.registry;
    registry.add(candidate.clone().granted(candidate.request.clone(), Origin::Named(file.clone()))?)?;
    let results = cases::read(folder)?.into_iter().map(|case| {
        let remarks = Arc::new(Remarks::default());
        let problems = run_case(&case, &candidate.manifest, registry.clone(), settings, Audit::new(remarks.clone()));
        let log = std::mem::take(&mut *locked(&remarks.0));
        CaseResult { name: case.name, problems: problems.unwrap_or_else(|error| vec![error.message]), log }
    });
    Ok(results.collect())
}

fn run_case(
    case: &Case,
    manifest: &Manifest,
    registry: Registry,
    settings: &Settings,
    audit: Audit,
) -> Result<Vec<String>> {
    let profile = case
        .release
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(|error| Error::config(format!("`release`: {error}")))?;
    let sap = Simulator::start(Options { profile: profile.unwrap_or_default(), ..Options::default() });
    let sap = sap.map_err(|error| Error::new(code::IO_ERROR, format!("the simulator cannot start: {error}")))?;
    case.prepare(&sap)?;

    let packages = case
        .packages
        .as_ref()
        .map_or_else(|| Ok(PackageAllowlist::all()), PackageAllowlist::parse)
        .map_err(Error::config)?;
    let ceiling = Layer::server(ALL_ON, packages, TransportAllowlist::default());
    let scratch =
        tempfile::tempdir().map_err(|error| Error::new(code::IO_ERROR, format!("no temporary folder: {error}")))?;
    let runtime = RuntimeSettings {
        journal: JournalSettings { folder: Ok(scratch.path().join("journal")), ..settings.journal()? },
        connection: Some(settings.demo_connection(&sap.url())?),
        system_type: SystemType::Detect,
        plugin_settings: variables(case, manifest)?,
        git_logon: None,
        ..unconnected(
            settings,
            ceiling.with_plugin_switches(PluginSwitches { execute: true, raw_writes: true }),
            DenyList::default(),
        )?
    };
    let invocation = Invocation { tool: case.tool.clone(), arguments: case.arguments.clone(), ..Invocation::default() };
    Ok(case.judge(block_on(Dispatcher::new(registry, runtime, audit).call(invocation)), &sap))
}

fn variables(case: &Case, manifest: &Manifest) -> Result<HashMap<String, String>> {
    let variables = case.settings.iter().map(|(name, value)| {
        let declared = manifest.settings.iter().find(|setting| setting.name == *name);
        let declared = declared.ok_or_else(|| Error::config(format!("the plugin declares no setting `{name}`")))?;
        Ok((manifest.variable_of(declared), value.clone()))
    });
    variables.collect()
}
