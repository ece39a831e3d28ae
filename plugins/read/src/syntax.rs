//! The syntax check under SAPRead's name. SAPDiagnose does it, so whatever denies that denies this.

use adtbox_sdk::{Output, Result, Verdict, action, arguments, tools};
use serde_json::{Value, json};

#[arguments]
#[derive(serde::Serialize)]
pub enum Version {
    Active,
    Inactive,
}

#[arguments]
pub struct SyntaxArguments {
    name: String,
    /// SYNTAX: required.
    object_type: String,
    #[arg(default = "active")]
    version: Version,
    /// SYNTAX: unsaved text to check instead.
    source: Option<String>,
}

/// SAP's syntax check. checked=false is no pass.
#[action(names("SYNTAX"), effects(read), idempotent)]
pub fn syntax(arguments: SyntaxArguments) -> Result<Output> {
    let SyntaxArguments { name, object_type, version, source } = arguments;
    let asked = json!({ "action": "syntax", "type": object_type, "name": name, "version": version, "source": source });
    let outcome: Value = tools::call("SAPDiagnose", &asked)?.data()?;
    Ok(Output::json(&outcome)?.with_verdict(if outcome["checked"] == true {
        Verdict::Passed
    } else {
        Verdict::Incomplete
    }))
}
