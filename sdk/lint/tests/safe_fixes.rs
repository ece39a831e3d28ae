//! Code that a fix could damage, and code that only looks as if it were native SQL.

mod support;

use adtbox_lint::Release;
use support::rule;

#[test]
fn what_a_fix_would_change_in_meaning_stays() {
    let amdp = "CLASS lcl IMPLEMENTATION.\nMETHOD m BY DATABASE PROCEDURE FOR HDB LANGUAGE SQLSCRIPT.\n\
                x = 'first  \n\n\n\n\n\n\tsecond';\nENDMETHOD.\nENDCLASS.";
    let cases = [
        ("obsolete_statement", "MOVE sflight TO *sflight."),
        ("obsolete_statement", "REPORT z.\nCOMPUTE *sflight-price = 2."),
        ("obsolete_statement", "REFRESH SCREEN."),
        ("unused_variables", "FORM f.\nDATA pos TYPE i VALUE 5.\nWRITE AT /pos sy-uname.\nENDFORM."),
        ("use_new", "CREATE OBJECT handler FOR TESTING."),
        ("use_new", "CREATE OBJECT node EXPORTING previous = node."),
        ("commented_code", "* Clear buffer.\nWRITE 1."),
        ("whitespace_end", amdp),
        ("sequential_blank", amdp),
        ("contains_tab", amdp),
    ];
    for (name, source) in cases {
        rule(name).fixes(&[(source, source)]);
    }
}

#[test]
fn a_release_that_nobody_named_gets_syntax_that_every_release_has() {
    rule("obsolete_statement").release(Release::default()).fixes(&[("ADD 1 TO n.", "n = n + 1.")]);
}

#[test]
fn a_variable_named_like_a_keyword_does_not_start_native_code() {
    for statement in ["exec( sql ).", "method-langu = me->language.", "method = name( language = sy-langu )."] {
        rule("structure").finds(&[(&format!("FORM f.\nIF a = 1.\n{statement}\nENDIF.\nENDFORM."), &[])]);
    }
}

#[test]
fn a_macro_that_opens_a_block_is_named_as_the_reason_that_blocks_go_unchecked() {
    rule("structure").finds(&[("REPORT z.\nDEFINE open.\nIF &1 = 1.\nEND-OF-DEFINITION.\nopen a.\nENDIF.", &[2])]);
}
