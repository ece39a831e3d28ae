use adtbox_lint::Release;

use crate::support::rule;

#[test]
fn every_obsolete_form_is_found() {
    let obsolete = [
        "REFRESH: a, b.",
        "COMPUTE a = 1.",
        "SUBTRACT 1 FROM a.",
        "CHECK a IS NOT REQUESTED.",
        "DATA a TYPE i OCCURS 0.",
        "SET EXTENDED CHECK OFF.",
        "DATA a TYPE TABLE OF i WITH HEADER LINE.",
        "FIELD-SYMBOLS <a> STRUCTURE b DEFAULT c.",
        "CLASS a DEFINITION LOAD.",
        "RANGES a FOR b.",
        "COMMUNICATION INIT ID a DESTINATION b.",
        "PACK a TO b.",
        "SELECT SINGLE * FROM db.",
        "FREE MEMORY.",
        "EXIT FROM SQL.",
        "SORT a BY <b>.",
        "CALL TRANSFORMATION id OBJECTS a = b SOURCE a = b RESULT XML c.",
        "FIND REGEX 'a' IN b.",
        "DELETE FROM db CLIENT SPECIFIED WHERE a = 1.",
        "FORM a DEFINITION.",
        "FORM a IMPLEMENTATION. ENDFORM.",
        "DATA: BEGIN OF COMMON PART a, b TYPE i, END OF COMMON PART.",
        "FIELD-GROUPS a.",
        "REPLACE a WITH b INTO c.",
        "LOOP. ENDLOOP.",
        "SORT.",
    ];
    for source in obsolete {
        rule("obsolete_statement").finds(&[(source, &[1])]).options("{ move: true }").finds(&[(source, &[])]);
    }
    rule("obsolete_statement")
        .finds(&[("MOVE EXACT a TO b. SELECT COUNT(*) FROM db. FREE MEMORY ID 'a'. move = 1.", &[])])
        .release(Release::V750)
        .finds(&[("FIND REGEX 'a' IN b. DELETE FROM db CLIENT SPECIFIED WHERE a = 1.", &[])]);
}

#[test]
fn obsolete_statements_are_rewritten_to_do_the_same() {
    rule("obsolete_statement").fixes(&[
        ("REFRESH: a, b[].", "CLEAR: a[], b[]."),
        ("REFRESH a FROM TABLE db.", "REFRESH a FROM TABLE db."),
        ("compute a = b + 1.", "a = b + 1."),
        ("COMPUTE EXACT a = b.", "COMPUTE EXACT a = b."),
        ("  MOVE: a TO b, \" first\n        c TO d.", "  b = a. \" first\n  d = c."),
        ("MOVE a TO: b, c.", "MOVE a TO: b, c."),
        ("MOVE a ?TO b.", "MOVE a ?TO b."),
        ("DIVIDE a BY 2.", "a /= 2."),
        ("ADD 1 TO: a, b.", "ADD 1 TO: a, b."),
        ("ADD a THEN b UNTIL c TO d.", "ADD a THEN b UNTIL c TO d."),
        ("TYPE-POOLS: abap, icon.\nWRITE 1.", "WRITE 1."),
        ("parameter a TYPE i.", "parameters a TYPE i."),
        ("REPLACE ALL OCCURENCES OF a IN b WITH c.", "REPLACE ALL OCCURRENCES OF a IN b WITH c."),
    ]);
    rule("obsolete_statement").release(Release::V750).fixes(&[("SUBTRACT b FROM a.", "a = a - b.")]);
    rule("obsolete_statement").file("zcl_a.clas.abap").fixes(&[("REFRESH a.", "CLEAR a.")]);
}

#[test]
fn avoided_statements_are_found() {
    let reads_count = "DESCRIBE TABLE t LINES a. WRITE sy-tfill.";
    rule("avoid_use").fixes(&[(reads_count, reads_count)]).finds(&[
        ("BREAK-POINT.\nBREAK me.\nBREAK-POINT ID group.", &[1, 2]),
        ("STATICS: BEGIN OF a,\nb TYPE i,\nEND OF a.", &[1]),
        (
            "DATA t TYPE TABLE OF i WITH DEFAULT KEY.\nEXPORT a = b TO MEMORY ID 'a'.\nTEST-SEAM a. END-TEST-SEAM.",
            &[1, 2, 3],
        ),
        ("DESCRIBE TABLE t LINES a KIND b.", &[]),
    ]);
}

#[test]
fn dangerous_statements_are_found() {
    rule("dangerous_statement").finds(&[
        (
            "CALL 'SYSTEM' ID 'a' FIELD b.\nINSERT REPORT a FROM b.\nDELETE DYNPRO a.\nDELETE FROM db WHERE (a).",
            &[1, 2, 3, 4],
        ),
        ("IMPORT DYNPRO a b c d ID e. SELECT * FROM ('DB') INTO TABLE t.", &[]),
        (
            "CLASS a IMPLEMENTATION. METHOD if_rap_query_provider~select. SELECT * FROM db WHERE (a) INTO TABLE @t. \
             ENDMETHOD. ENDCLASS.",
            &[],
        ),
    ]);
    rule("sy_modification").finds(&[("CLEAR sy-subrc.\nsy-tvar0 = a.\na = sy-subrc.", &[1])]);
}

#[test]
fn pragmas_are_forbidden_outside_the_skipped_definition() {
    rule("forbidden_pseudo_and_pragma")
        .options("{ pragmas: ['##NO_TEXT'], pseudo: ['#EC NOTEXT'], ignoreGlobalInterface: true }")
        .finds(&[
            ("WRITE 'a' ##no_text.\nWRITE 'a'. \"#ec notext", &[1, 2]),
            ("INTERFACE zif PUBLIC. CONSTANTS a TYPE c VALUE 'a' ##NO_TEXT. ENDINTERFACE.", &[]),
        ]);
}

#[test]
fn a_pragma_is_removed_only_where_it_excuses_nothing() {
    rule("unnecessary_pragma")
        .finds(&[
            ("TRY.\nCATCH a ##NO_HANDLER.\nWRITE 1.\nCATCH b ##NO_HANDLER.\nENDTRY.", &[2]),
            ("READ TABLE t INDEX 1 INTO a ##SUBRC_OK. CHECK sy-subrc = 0.\nCLEAR a ##NEEDED.", &[1, 2]),
            ("WRITE |{ a }| ##NO_TEXT. DATA(a) = 1 ##NEEDED. FORM a ##NEEDED. ENDFORM.", &[]),
        ])
        .fixes(&[("a = 1 ##NO_TEXT ##NEEDED.", "a = 1.")]);
}

#[test]
fn zeros_stay_where_they_identify_something() {
    rule("omit_preceding_zeros")
        .finds(&[("CALL SCREEN 0100. a = b+01(02). MESSAGE ID 'a' TYPE 'E' NUMBER 001. a = 0.", &[])])
        .fixes(&[("a = -001 + 00.", "a = -1 + 0."), ("LEAVE TO SCREEN 0100.", "LEAVE TO SCREEN 0100.")]);
}

#[test]
fn assignments_and_strings_are_checked() {
    rule("identical_move").finds(&[("a-b = A-B.\nMOVE a TO a.\na += a.", &[1, 2])]);
    rule("invalid_table_index").finds(&[("READ TABLE t INDEX 0 INTO a.\na = t[ row = 0 ].", &[1])]);
    rule("prefer_corresponding").finds(&[("MOVE-CORRESPONDING a TO b KEEPING TARGET LINES.", &[])]);
    rule("prefer_string_template").finds(&[("a = b && `c`.\na = b && c.", &[1])]);
    rule("reduce_string_templates")
        .finds(&[("a = |{ |b| }|.\na = |b| && c.\na = |{ 'b' WIDTH = 3 }{ 'c'(001) }| &&\nd.", &[1, 2])]);
}
