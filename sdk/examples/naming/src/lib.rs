//! Audits the names in a package. It shows a dependency on another tool, and settings.

use adtbox_sdk::serde_json::json;
use adtbox_sdk::{Command, Error, Output, Plugin, Result, Setting, Tool, action, arguments, code, context, tools};
use serde::{Deserialize, Serialize};

#[arguments]
struct AuditArguments {
    /// The package to audit, without its subpackages.
    package: String,
    /// Fail if a name breaks the convention.
    #[arg(default = false)]
    strict: bool,
    /// The most objects to list, up to 1000. A package that reaches it fails as incomplete.
    #[arg(default = 1000)]
    max_objects: u32,
}

/// What SAPRead gives for a package.
#[derive(Deserialize)]
struct Contents {
    objects: Vec<Member>,
    listing: Listing,
}

#[derive(Deserialize, Serialize)]
struct Member {
    #[serde(rename = "type")]
    kind: String,
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    possibly_truncated: bool,
    note: String,
}

#[derive(Serialize)]
struct Report {
    checked: usize,
    violations: Vec<Violation>,
}

#[derive(Serialize)]
struct Violation {
    #[serde(flatten)]
    object: Member,
    expected: String,
}

/// Lists the objects whose names match none of the patterns for their type.
#[action(effects(read), idempotent)]
fn audit(AuditArguments { package, strict, max_objects }: AuditArguments) -> Result<Output> {
    let request = json!({ "type": "DEVC", "name": package, "maxResults": max_objects });
    let Contents { objects, listing } = tools::call("SAPRead", &request)?.data()?;

    let mut report = Report { checked: 0, violations: Vec::new() };
    for object in objects {
        let Some(expected) = setting_for(&object.kind).and_then(context::setting) else { continue };
        report.checked += 1;
        if !expected.to_uppercase().split(',').any(|pattern| matches(pattern.trim(), &object.name)) {
            report.violations.push(Violation { object, expected });
        }
    }

    let findings = report.violations.iter().map(|Violation { object: Member { kind, name }, expected }| {
        format!("\n{kind} {name} does not match {expected}")
    });
    let findings: String = findings.collect();
    if listing.possibly_truncated {
        let message = format!("the listing of {package} was cut off, so the audit is incomplete{findings}");
        return Err(Error::new(code::CHECK_INCOMPLETE, message).with_hint("raise `maxObjects`, up to 1000"));
    }
    if report.checked == 0 {
        let message = format!("nothing was checked, because {package} lists no object that has a pattern");
        return Err(Error::new(code::CHECK_INCOMPLETE, message).with_hint(listing.note));
    }
    let text = format!("{} of {} names break the convention{findings}", report.violations.len(), report.checked);
    if strict && !report.violations.is_empty() {
        return Err(Error::new("NAMING_VIOLATION", text));
    }
    Output::text(text).with_notes([listing.note]).with_data(&report)
}

fn setting_for(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "CLAS/OC" => "classes",
        "INTF/OI" => "interfaces",
        "PROG/P" | "PROG/I" => "programs",
        "FUGR/F" => "groups",
        "FUGR/FF" => "functions",
        "TABL/DT" | "TABL/DS" => "tables",
        "DDLS/DF" => "views",
        _ => return None,
    })
}

/// A star in the pattern stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, others)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = others.rsplit_once('*').unwrap_or(("", others));
    let inner = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

adtbox_sdk::export! {
    Plugin::new("naming", "Audits the names in a package")
        .dependencies(&["SAPRead"])
        .settings(&[
            Setting::new("classes", "Patterns for classes").default("ZCL_*,ZCX_*,ZBP_*"),
            Setting::new("interfaces", "Patterns for interfaces").default("ZIF_*"),
            Setting::new("programs", "Patterns for programs and includes").default("Z*"),
            Setting::new("groups", "Patterns for function groups").default("Z*"),
            Setting::new("functions", "Patterns for function modules").default("Z_*"),
            Setting::new("tables", "Patterns for tables and structures").default("Z*"),
            Setting::new("views", "Patterns for CDS data definitions").default("ZI_*,ZC_*,ZR_*"),
        ])
        .tools(&[Tool::new("Custom_Naming", "Check a package against the naming convention.", &[AUDIT])])
        .commands(&[Command::new("naming", "Custom_Naming", "Audit the names in a package").positionals(&["package"])])
}
