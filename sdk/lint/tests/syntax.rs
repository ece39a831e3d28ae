//! The rules about syntax and chains, and which issues may block a write.

mod support;

use adtbox_lint::{Config, Preset, Release, Severity, lint};
use support::rule;

/// The rule, the severity and whether it blocks, for each issue under a preset.
fn judged(preset: Preset, file: &str, source: &str) -> Vec<(&'static str, Severity, bool)> {
    let issues = lint(file, source, &Config::preset(preset)).unwrap();
    issues.iter().map(|issue| (issue.rule, issue.severity, issue.blocks_write())).collect()
}

#[test]
fn only_what_sap_is_sure_to_reject_blocks_a_write() {
    use Severity::{Error, Warning};
    for (source, expected) in [
        ("WRITE 'a.", ("parser_error", Error, true)),
        ("WRITE a", ("parser_error", Error, true)),
        ("DATA a TYPE i\na = 1.", ("parser_error", Error, false)),
        ("log_line 'a'.", ("parser_error", Warning, false)),
        ("WRITE a. ", ("whitespace_end", Warning, false)),
    ] {
        assert_eq!(judged(Preset::OnPremise, "z.prog.abap", source).first(), Some(&expected), "{source}");
    }
    assert_eq!(judged(Preset::Cloud, "z.prog.abap", "DATA a TYPE i."), [("cloud_types", Error, true)]);
    assert_eq!(judged(Preset::Cloud, "z.fugr.za.abap", "CALL SCREEN 100."), [("parser_error", Error, true)]);
}

#[test]
fn an_error_that_is_configured_as_a_warning_does_not_block() {
    let config = rule("parser_error").options("{ severity: 'Warning' }").config();
    let issues = lint("z.prog.abap", "WRITE a", &config).unwrap();
    assert!(!issues.is_empty() && !issues.iter().any(|issue| issue.blocks_write()));
}

#[test]
fn the_release_and_the_macros_come_from_the_configuration() {
    rule("parser_error").finds(&[("a = NEW #( ).", &[])]).release(Release::V702).finds(&[("a = NEW #( ).", &[1])]);
    rule("inline_data_old_versions")
        .finds(&[("DATA(a) = 1.", &[])])
        .release(Release::V702)
        .finds(&[("DATA(a) = 1.\ndata(2) = 1.", &[1])]);
    let config =
        Config::from_file("{ syntax: { globalMacros: ['LOG_LINE'] }, rules: { parser_error: true } }").unwrap();
    assert_eq!(lint("z.prog.abap", "log_line 'a'.", &config).unwrap(), []);
}

#[test]
fn forms_that_only_some_releases_accept() {
    rule("parser_missing_space")
        .finds(&[("ASSIGN a->('B') TO <c>.\nSELECT * FROM t INTO TABLE a WHERE b IN ('c','d').", &[])])
        .fixes(&[("IF a ='b' AND ( add('c') = 'd').\nENDIF.\n", "IF a = 'b' AND ( add( 'c' ) = 'd' ).\nENDIF.\n")]);
    rule("parser_bad_exceptions")
        .finds(&[("CALL FUNCTION 'A' EXCEPTIONS\n  b = 1\n  OTHERS = 2.\nCALL FUNCTION 'A' EXCEPTIONS\n  c.", &[5])]);
    let calls = "add( IMPORTING a = b ).\nc = add( IMPORTING a = b ).\nnew( )->add( CHANGING a = b ).";
    rule("parser_702_chaining").finds(&[(calls, &[])]).release(Release::V702).finds(&[(calls, &[2, 3])]);
}

#[test]
fn chains_are_taken_apart() {
    rule("unnecessary_chaining")
        .finds(&[("CLEAR: a,\n  b.\nCLEAR:\n  a.", &[3])])
        .fixes(&[("CLEAR:a.\nCLEAR : b.\nCLEAR: \" c\n  d.\n", "CLEAR a.\nCLEAR b.\nCLEAR \" c\n  d.\n")]);
    rule("chain_mainly_declarations")
        .finds(&[("DATA: a, b.\nCLEAR: a, b.", &[])])
        .fixes(&[("  ADD 1 TO: a, b, \" c\n    d.\n", "  ADD 1 TO a.\n  ADD 1 TO b. \" c\n  ADD 1 TO d.\n")])
        .options("{ definitions: true }")
        .finds(&[("DATA: a, b.\nCLEAR: a, b.", &[2])]);
    rule("no_chained_assignment").fixes(&[
        ("  a = b = c = 0.", "  c = 0.\n  b = c.\n  a = b."),
        ("a = b[ next( ) ] = 0.", "a = b[ next( ) ] = 0."),
    ]);
    rule("empty_statement").fixes(&[("CLEAR a. . \" c\n", "CLEAR a. \" c\n")]);
}

#[test]
fn names_match_and_have_no_dash() {
    rule("begin_end_names").finds(&[("DATA: BEGIN OF a,\n  BEGIN OF b, c, END OF c,\nEND OF A.", &[2])]);
    rule("names_no_dash").finds(&[("DATA a TYPE b-c.\nFORM d-e.\nENDFORM.", &[2])]);
}

#[test]
fn a_global_class_matches_its_file() {
    rule("global_class").file("#ns#cl_a.clas.abap").finds(&[
        ("CLASS /NS/CL_A DEFINITION PUBLIC.\nENDCLASS.\nCLASS /ns/cl_b IMPLEMENTATION.\nENDCLASS.", &[3]),
        ("CLASS /ns/cl_a DEFINITION CREATE PUBLIC.\nENDCLASS.", &[1]),
    ]);
    rule("global_class")
        .finds(&[("CLASS a DEFINITION CREATE PUBLIC.\nENDCLASS.\nCLASS b DEFINITION PUBLIC.\nENDCLASS.", &[3])]);
}

#[test]
fn cds_rules_look_past_comments_and_literals() {
    let view = "/* define view a -- b */\n@Label: 'it\\'s -- so'\nDEFINE ROOT VIEW zv AS SELECT FROM t -- why\n  ASSOCIATION [0..1] TO u AS parent ON parent.a = t.a\n{ KEY a AS b }\n";
    let cds = |name| rule(name).file("zv.ddls.asddls");
    cds("cds_parser_error").finds(&[(view, &[]), (&view.replace("KEY a", "KEY a c"), &[5])]);
    cds("cds_comment_style").fixes(&[(view, &view.replace("-- why", "// why"))]);
    cds("cds_association_name").finds(&[(view, &[4])]);
    cds("cds_legacy_view").finds(&[(view, &[1])]).release(Release::V750).finds(&[(view, &[])]);
}
