//! What is declared about a rule, once, for the engine, `--explain` and the reference page.

use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Language, Preset, Release, RuleOption, Severity};

#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pub name: &'static str,
    /// One line, without a period.
    pub summary: &'static str,
    /// Why the rule exists, in Markdown.
    pub explanation: &'static str,
    /// Code that the rule reports.
    pub bad: &'static str,
    /// The same code, put right.
    pub good: &'static str,
    /// The file name, the release and the options (JSON5) under which the examples hold.
    pub example_file: &'static str,
    pub example_release: Release,
    pub example_options: &'static str,
    /// Besides `severity` and `exclude`, which every rule has.
    pub options: &'static [RuleOption],
    /// Whether it offers fixes.
    pub fixes: bool,
    pub languages: &'static [Language],
    /// The severity in each preset; none if the preset leaves the rule off.
    pub(crate) on_premise: Option<Severity>,
    pub(crate) cloud: Option<Severity>,
    /// Where the presets depart from the default options (JSON5).
    pub(crate) preset_options: &'static str,
    pub(crate) check: fn(&Subject, &Options, &mut Report),
}

impl Rule {
    /// A rule for ABAP that both presets leave off.
    pub(crate) const OFF: Self = Self {
        name: "",
        summary: "",
        explanation: "",
        bad: "",
        good: "",
        example_file: "zexample.prog.abap",
        example_release: Release::V758,
        example_options: "true",
        options: &[],
        fixes: false,
        languages: &[Language::Abap],
        on_premise: None,
        cloud: None,
        preset_options: "{}",
        check: |_, _, _| {},
    };
    /// A warning in both presets.
    pub(crate) const WARNING: Self =
        Self { on_premise: Some(Severity::Warning), cloud: Some(Severity::Warning), ..Self::OFF };
    /// An error in both presets.
    pub(crate) const ERROR: Self =
        Self { on_premise: Some(Severity::Error), cloud: Some(Severity::Error), ..Self::OFF };

    /// None if the preset leaves the rule off.
    pub fn severity_in(&self, preset: Preset) -> Option<Severity> {
        match preset {
            Preset::OnPremise => self.on_premise,
            Preset::Cloud => self.cloud,
        }
    }
}

impl RuleOption {
    /// The engine applies this option for any rule that declares it.
    pub(crate) const MAX_ISSUES: Self = Self::new(
        "maxIssuesPerFile",
        crate::DefaultValue::Number(Self::DEFAULT_MAX_ISSUES),
        "Report at most this many issues in a file; fixing is not limited",
    );
    pub(crate) const DEFAULT_MAX_ISSUES: usize = 10;
    /// The engine applies this option for any rule that declares it.
    pub(crate) const IGNORE_EXCEPTIONS: Self = Self::flag("ignoreExceptions", true, "Skip global exception classes");
}
