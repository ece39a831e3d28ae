//! Slips of the hand that must not turn a check into another one.

use adtbox_sim::{Fault, FaultAction};

use crate::support::Env;

#[test]
fn a_blank_value_is_refused() {
    let env = Env::new();
    let lines = [
        "syntax PROG ZHELLO --file",
        "diff CLAS ZCL_DEMO_PRICING --check --from",
        "atc PROG ZHELLO --variant",
        "unittest CLAS ZCL_DEMO_PRICING --coverage-file",
    ];
    for line in lines {
        let words: Vec<_> = line.split(' ').collect();
        env.run(&[&words[..], &[""]].concat()).exits(2).says(&format!("{} is blank", words[words.len() - 1]));
    }
    assert!(env.sap.requests().is_empty());
}

#[test]
fn a_diff_is_of_the_named_object_and_part_alone() {
    let env = Env::new().set("SAP_DENY_ACTIONS", "SAPRead.PROG");
    env.line("--json diff CLAS ZCL_DEMO_ORDER --from /sap/bc/adt/programs/programs/zhello/source/main")
        .fails("INVALID_ARGUMENT", &["no version of CLAS ZCL_DEMO_ORDER"]);
    env.line("diff INTF ZIF_DEMO_PRICING --include testclasses --check").exits(2);
    assert!(env.sap.requests().is_empty());
}

#[test]
fn an_include_is_checked_within_its_program_or_group() {
    let env = Env::new();
    let include = r#"<abapInclude xmlns:c="http://www.sap.com/adt/core" c:name="ZDEMO_REPORT_TOP">
        <contextRef c:uri="/sap/bc/adt/programs/programs/zdemo_report"/></abapInclude>"#;
    env.sap.inject(Fault::on("GET", "includes/zdemo_report_top", FaultAction::xml(200, include)));
    let checked = || env.sap.requests().pop().unwrap().body;
    env.line("syntax INCL ZDEMO_REPORT_TOP").ok();
    assert!(checked().contains("zdemo_report_top?context=%2Fsap%2Fbc%2Fadt%2Fprograms%2Fprograms%2Fzdemo_report"));
    env.line("syntax INCL LZDEMO_UTILSTOP --group ZDEMO_UTILS").ok();
    assert!(checked().contains("groups/zdemo_utils/includes/lzdemo_utilstop"));
}
