//! Compares the tests that the source declares with those that SAP ran. SAP can leave a class out without a word.

use std::iter::successors;

use adtbox_sdk::ObjectRef;
use adtbox_sdk::reply::unit::{Program, RunResult};
use serde::Serialize;

use super::declarations::{Class, Risk};
use super::snapshot::Snapshot;

/// Far deeper than real code goes, and it ends a cycle.
const MAX_ANCESTORS: usize = 32;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    pub status: Status,
    pub declared_test_classes: Vec<Declared>,
    pub omitted_test_classes: Vec<Declared>,
    pub omitted_non_harmless_test_classes: Vec<Declared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whatever was declared and did not run as it should.
    #[serde(skip)]
    pub gaps: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Verified,
    #[default]
    Unavailable,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Declared {
    program: String,
    test_class: String,
    risk_level: Risk,
    explicit_risk_level: bool,
}

impl Audit {
    pub fn unavailable(reason: String) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }

    pub fn of(roots: &[ObjectRef], snapshot: &Snapshot, result: &RunResult) -> Self {
        let mut audit = Self { status: Status::Verified, ..Self::default() };
        let owners: Vec<_> = result.programs.iter().map(|program| ObjectRef::owning(&program.uri)).collect();
        for root in roots {
            let of_root = result.programs.iter().zip(&owners).filter(|(program, owner)| match owner {
                Some(owner) if root.contains(owner) => true,
                _ => {
                    program.name.eq_ignore_ascii_case(root.name())
                        && owner.as_ref().is_none_or(|it| it.kind().code == "INCL")
                }
            });
            let programs: Vec<_> = of_root.map(|(program, _)| program).collect();
            let classes = snapshot.classes.get(root).map_or(&[][..], Vec::as_slice);
            for class in classes.iter().filter(|class| class.for_testing && !class.is_abstract) {
                let parent = |class: &&Class| {
                    let name = class.superclass.as_ref()?;
                    classes.iter().find(|local| local.name == *name).or_else(|| snapshot.superclasses.get(name))
                };
                let lineage: Vec<_> = successors(Some(class), parent).take(MAX_ANCESTORS).collect();
                audit.compare(root, &lineage, &programs);
            }
        }
        audit
    }

    /// `lineage` is a class and its ancestors.
    fn compare(&mut self, root: &ObjectRef, lineage: &[&Class], programs: &[&Program]) {
        let Some(class) = lineage.first().filter(|_| lineage.iter().any(|class| !class.test_methods.is_empty())) else {
            return;
        };
        let risk = lineage.iter().filter_map(|class| class.risk).max();
        let declared = Declared {
            program: root.name().to_owned(),
            test_class: class.name.clone(),
            risk_level: risk.unwrap_or(Risk::Critical),
            explicit_risk_level: risk.is_some(),
        };
        let reported = programs.iter().flat_map(|program| &program.classes);
        let reported: Vec<_> = reported.filter(|it| it.name.eq_ignore_ascii_case(&class.name)).collect();
        let ran = |name: &str| reported.iter().flat_map(|it| &it.methods).any(|it| it.name.eq_ignore_ascii_case(name));
        let is_silent = reported.iter().all(|it| it.methods.is_empty());
        let is_harmless = declared.risk_level == Risk::Harmless;
        let name = format!("{} of {root}", class.name);

        let inherited = lineage[1..].iter().flat_map(|it| &it.test_methods).filter(|method| !method.is_private);
        let expected = class.test_methods.iter().chain(inherited).map(|method| &*method.name);
        let missing: Vec<_> = expected.filter(|method| !ran(method)).collect();
        self.gaps.extend(match (is_silent, is_harmless, risk) {
            // SAP's own reason is reported instead.
            (true, ..) if reported.iter().any(|it| !it.alerts.is_empty()) => None,
            (true, false, None) => {
                Some(format!("{name} did not run: it declares no risk level, so it counts as critical"))
            }
            (true, false, _) => Some(format!("{name} did not run: it is not harmless")),
            (true, true, _) => Some(format!("{name} is declared in the source, but SAP ran none of its tests")),
            (false, false, Some(_)) => Some(format!("{name} is not harmless, yet SAP ran it")),
            _ if missing.is_empty() => None,
            _ => Some(format!("{name} declares tests that SAP did not run: {}", missing.join(", "))),
        });
        if reported.is_empty() {
            self.omitted_test_classes.push(declared.clone());
            self.omitted_non_harmless_test_classes.extend((!is_harmless).then(|| declared.clone()));
        }
        self.declared_test_classes.push(declared);
    }
}
