use adtbox_lint::{Config, Preset, lint};

use crate::support::rule;

#[test]
fn public_attributes_are_reported_with_exceptions() {
    let class = "CLASS a DEFINITION. PUBLIC SECTION.\nCLASS-DATA b TYPE i.\nDATA c TYPE i READ-ONLY.\n\
                 DATA: BEGIN OF d,\ne TYPE i,\nEND OF d.\nCONSTANTS f TYPE i VALUE 1.\nENDCLASS.";
    let exception = "CLASS a DEFINITION INHERITING FROM cx_static_check. PUBLIC SECTION. DATA b TYPE i. ENDCLASS.";
    rule("no_public_attributes").finds(&[(class, &[2, 3, 4]), (exception, &[])]);
    rule("no_public_attributes").options("{ allowReadOnly: true }").finds(&[(class, &[2, 4])]);
}

#[test]
fn private_aliases_and_local_constructors_can_be_accepted() {
    let class = "CLASS a DEFINITION. PRIVATE SECTION. ALIASES b FOR c~d. METHODS constructor. ENDCLASS.";
    rule("no_aliases").finds(&[(class, &[1])]).options("{ ignorePrivate: true }").finds(&[(class, &[])]);
    rule("constructor_visibility_public").finds(&[(class, &[])]);
}

#[test]
fn only_methods_that_the_file_shows_must_be_implemented() {
    let class = |members| {
        format!(
            "INTERFACE i. METHODS m. METHODS n DEFAULT IGNORE. ENDINTERFACE.\n\
             CLASS a DEFINITION ABSTRACT. PUBLIC SECTION. {members} ENDCLASS.\nCLASS a IMPLEMENTATION. ENDCLASS."
        )
    };
    rule("implement_methods").finds(&[
        (&class("INTERFACES i."), &[3]),
        (&class("INTERFACES i ALL METHODS ABSTRACT. INTERFACES zif_other. METHODS o ABSTRACT."), &[]),
        ("CLASS a DEFINITION. PUBLIC SECTION. METHODS m. ENDCLASS.", &[]),
    ]);
}

#[test]
fn a_method_that_is_there_twice_blocks_a_write() {
    let source = "CLASS a IMPLEMENTATION. METHOD m. ENDMETHOD. METHOD M. ENDMETHOD. ENDCLASS.";
    let issues = lint("z.prog.abap", source, &Config::preset(Preset::OnPremise)).unwrap();
    let blocking: Vec<_> = issues.iter().filter(|issue| issue.blocks_write()).map(|issue| issue.rule).collect();
    assert_eq!(blocking, ["method_implemented_twice"]);
}

#[test]
fn a_generic_or_second_result_cannot_be_returned() {
    rule("prefer_returning_to_exporting").finds(&[(
        "INTERFACE i.\nMETHODS a EXPORTING b TYPE REF TO data.\nMETHODS c EXPORTING b TYPE ANY TABLE.\n\
         METHODS d EXPORTING b TYPE clike.\nMETHODS e EXPORTING b TYPE i CHANGING c TYPE i.\nENDINTERFACE.",
        &[2],
    )]);
}
