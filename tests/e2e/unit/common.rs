//! Test classes to put into ZCL_SCRATCH, and replies to put into SAP's mouth.

use adtbox_sim::{Fault, FaultAction, LoggedRequest, Version};

use crate::support::{Env, Run};

pub const RUN: &str = "abapunit/testruns";
pub const SCRATCH: &str = "unittest CLAS ZCL_SCRATCH";
pub const PRICING: &str = "unittest CLAS ZCL_DEMO_PRICING";

/// The simulator fails a method whose name starts with `fail`, and skips one whose name starts with `skip`.
pub fn class(name: &str, additions: &str, methods: &[&str]) -> String {
    let declarations: String = methods.iter().map(|name| format!("    METHODS {name} FOR TESTING.\n")).collect();
    let body = |name: &&str| {
        let call = ["fail", "skip"].into_iter().find(|word| name.starts_with(word));
        let call = call.map(|word| format!("    cl_abap_unit_assert=>{word}( 'as planned' ).\n")).unwrap_or_default();
        format!("  METHOD {name}.\n{call}  ENDMETHOD.\n")
    };
    let bodies: String = methods.iter().map(body).collect();
    format!(
        "CLASS {name} DEFINITION FOR TESTING {additions}.\n  PRIVATE SECTION.\n{declarations}ENDCLASS.\n\
         CLASS {name} IMPLEMENTATION.\n{bodies}ENDCLASS.\n"
    )
}

pub fn harmless(name: &str, methods: &[&str]) -> String {
    class(name, "RISK LEVEL HARMLESS", methods)
}

pub fn with_tests(source: &str) -> Env {
    let env = Env::new();
    env.sap.set_source("CLAS", "ZCL_SCRATCH", "testclasses", Version::Active, source);
    env
}

pub fn answer(env: &Env, method: &str, path: &str, body: impl Into<String>) {
    env.sap.inject(Fault::on(method, path, FaultAction::xml(200, body)));
}

/// A result for ZCL_SCRATCH that holds these `testClass` elements.
pub fn result(classes: &str) -> String {
    format!(
        r#"<aunit:runResult xmlns:aunit="http://www.sap.com/adt/aunit" xmlns:adtcore="http://www.sap.com/adt/core"><program adtcore:uri="/sap/bc/adt/oo/classes/zcl_scratch" adtcore:name="ZCL_SCRATCH"><testClasses>{classes}</testClasses></program></aunit:runResult>"#
    )
}

/// Each method comes with its `alerts` element, or nothing.
pub fn reported(name: &str, risk: &str, methods: &[(&str, &str)]) -> String {
    let method = |(name, alerts): &(&str, &str)| format!(r#"<testMethod adtcore:name="{name}">{alerts}</testMethod>"#);
    let methods: String = methods.iter().map(method).collect();
    format!(r#"<testClass adtcore:name="{name}" riskLevel="{risk}"><testMethods>{methods}</testMethods></testClass>"#)
}

pub fn alert(kind: &str, severity: &str, title: &str) -> String {
    format!(r#"<alerts><alert kind="{kind}" severity="{severity}"><title>{title}</title></alert></alerts>"#)
}

pub fn sent(env: &Env, path: &str) -> Vec<LoggedRequest> {
    env.sap.requests().into_iter().filter(|request| request.method == "POST" && request.path.ends_with(path)).collect()
}

/// Runs the line with `--format json`, and checks the outcome and the exit code.
#[track_caller]
pub fn judged(env: &Env, line: &str, outcome: &str, exit: i32) -> Run {
    let run = env.line(&format!("{line} --format json")).exits(exit);
    assert_eq!(run.json()["outcome"], outcome, "{run:#?}");
    run
}

/// A recording of another class, as if it were of ZCL_SCRATCH.
pub fn recorded_for_scratch(name: &str, class: &str) -> String {
    let body = crate::support::recording(&format!("aunit/{name}.xml"));
    body.replace(class, "ZCL_SCRATCH").replace(&class.to_lowercase(), "zcl_scratch")
}
