//! The formats, their places and their files. Independent parsers read them in tests/conformance.

use std::fs;

use adtbox_adt::xml::Element;

use super::*;

const FORMATS: [&str; 7] = ["text", "annotated", "json", "checkstyle", "junit", "sarif", "gitlab"];

fn places(run: Run) -> Value {
    let results = run.json()["runs"][0]["results"].take();
    let places = results.as_array().unwrap().iter().map(|result| &result["locations"][0]["physicalLocation"]);
    places.map(|place| json!([place["artifactLocation"]["uri"], place["region"]["startLine"]])).collect()
}

/// CLI-84, CLI-209
#[test]
fn checkstyle_has_uris_severities_and_check_titles() {
    let root = Element::parse(&Env::new().line("atc PROG ZDEMO_REPORT --format checkstyle").exits(1).stdout).unwrap();
    assert_eq!(root.plain("version"), "10.0");
    assert_eq!(root.children[0].plain("name"), "/sap/bc/adt/programs/programs/zdemo_report/source/main");
    let errors =
        root.select("file/error").into_iter().map(|it| ["line", "severity", "source"].map(|name| it.plain(name)));
    let expected = [
        ["6", "error", "Security Checks"],
        ["8", "warning", "Analysis of WHERE Condition for SELECT"],
        ["12", "info", "Extended Program Check (SLIN)"],
    ];
    assert_eq!(errors.collect::<Vec<_>>(), expected);
}

/// CLI-208
#[test]
fn json_is_the_structured_result_indented_by_2() {
    let env = Env::new();
    let run = env.line("atc PROG ZHELLO --format json").ok();
    assert!(run.stdout.starts_with("{\n  \"findings\": [\n    {\n      \"priority\": 3,"), "{run:#?}");
    assert_eq!(run.json()["complete"], true);
    assert_eq!(env.line("atc PROG ZDEMO_REPORT --json").exits(1).json()["findingCount"], 3);
}

#[test]
fn annotated_text_groups_by_object_and_shows_the_line() {
    let expected = "\
CLAS ZCL_DEMO_PRICING
  warning: The exception CX_SY_ARITHMETIC_OVERFLOW is neither caught nor declared [Extended Program Check (SLIN)]
    --> zcl_demo_pricing.clas.abap:19
     19 |     result = item-quantity * item-unit_price * ( 100 - percent ) / 100.
        |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

FUGR ZDEMO_UTILS
  info: The number 20 is used instead of a constant [Extended Program Check (SLIN)]
    --> /sap/bc/adt/functions/groups/zdemo_utils/fmodules/z_demo_round/source/main:8
      8 |   ev_rounded = round( val = iv_amount * 20 dec = 0 ) / 20.
        |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

ATC: 1 warning, 1 info
";
    // Only the first counts a class's lines from the start of each method.
    for profile in [Profile::S4758, Profile::Abap816] {
        assert_eq!(on(profile).line("atc DEVC ZDEMO_CORE --format annotated").ok().stdout, expected);
    }
}

#[test]
fn findings_are_placed_in_the_files_of_a_checkout() {
    let env = Env::new();
    env.write("src/core/ZCL_DEMO_PRICING.clas.abap", "");
    env.write("src/core/zdemo_utils.fugr.z_demo_round.abap", "");
    assert_eq!(
        places(env.line("atc DEVC ZDEMO_CORE --format sarif --checkout .").ok()),
        json!([["src/core/ZCL_DEMO_PRICING.clas.abap", 19], ["src/core/zdemo_utils.fugr.z_demo_round.abap", null]])
    );
    let path = "src/core/ZCL_DEMO_PRICING.clas.abap";
    for format in ["gitlab", "junit", "checkstyle"] {
        env.line(&format!("atc CLAS ZCL_DEMO_PRICING --format {format} --checkout src"))
            .ok()
            .says(&format!("\"{path}\""));
    }
}

#[test]
fn a_line_that_is_not_certain_is_left_out() {
    let (env, class) = (Env::new(), "/sap/bc/adt/oo/classes/zcl_demo_order");
    let locations = [
        format!("{class}/source/main#type=CLAS%2FOM;name=TOTAL;start=2"),
        format!("{class}/includes/testclasses?context=x#start=3,4"),
        format!("{class}/source/main#type=CLAS%2FOM;name=GONE;start=2"),
        format!("{class}/source/main#type=CLAS%2FOM;name=TOTAL;start=4294967295"),
        format!("{class}/source/main#type=CLAS%2FOSI;name=ZCL_DEMO_ORDER;start=2"),
        format!("{class}#start=2,0"),
        "/sap/bc/adt/vit/atc/runs/1/verdict/ZA".to_owned(),
    ];
    complete_with(&env, worklist(&program("ZHELLO", &locations.map(|at| finding_at("3", &at)).concat())));
    let (main, tests) = ("zcl_demo_order.clas.abap", "zcl_demo_order.clas.testclasses.abap");
    assert_eq!(
        places(env.line("atc PROG ZHELLO --format sarif").ok()),
        json!([
            [main, 34],
            [tests, 3],
            [main, null],
            [main, null],
            [main, null],
            [main, null],
            ["zhello.prog.xml", null]
        ])
    );
}

#[test]
fn a_source_that_cannot_be_read_does_not_change_the_verdict() {
    let env = Env::new();
    env.sap.inject(fault(("GET", "source/main"), FaultAction::status(403)));
    let run = env.line("atc PROG ZDEMO_REPORT --format annotated").exits(1);
    run.says("zdemo_report.prog.abap:6").says("note: 1 source(s) could not be read");
}

/// CLI-29, CLI-30, CLI-32, CLI-209
#[test]
fn a_report_file_takes_the_place_of_stdout_in_every_format() {
    for_each_row(FORMATS, |format| {
        let (env, line) = (Env::new(), format!("atc PROG ZDEMO_REPORT --format {format} --report-file"));
        assert_eq!(env.line(&format!("{line} report")).exits(1).stdout, "");
        let (written, printed) =
            (fs::read_to_string(env.path("report")).unwrap(), env.line(&format!("{line} -")).stdout);
        for report in [&written, &printed] {
            assert!(report.contains("authorization check") && report.trim_end().len() + 1 == report.len(), "{report}");
        }
    });
}

/// CLI-86
#[test]
fn an_incomplete_run_has_no_report_in_any_format() {
    let env = Env::new();
    for format in FORMATS {
        assert_eq!(env.line(&format!("atc PROG ZTYPO --format {format} --report-file report")).exits(3).stdout, "");
        assert!(!env.path("report").exists());
    }
    env.line("atc PROG ZTYPO --json").exits(3).fails("CHECK_INCOMPLETE", &["checked no object"]);
}

/// CLI-31
#[test]
fn a_report_that_cannot_be_written_exits_1() {
    let env = Env::new();
    env.line("atc PROG ZHELLO --report-file nowhere/report").exits(1).says("its folder does not exist");
    assert_eq!(env.sap.requests(), []);
    #[cfg(target_os = "linux")]
    env.line("atc PROG ZHELLO --report-file /dev/full").exits(1).says("cannot be written");
}
