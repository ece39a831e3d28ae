use adtbox_lint::Release;

use crate::support::rule;

#[test]
fn host_variables_are_escaped_all_at_once_or_not_at_all() {
    let may_be_column = "DATA t TYPE tab. SELECT * FROM db INTO TABLE t WHERE a = b.";
    let needs_commas = "DATA t TYPE tab. SELECT * FROM db INTO TABLE t ORDER BY a b.";
    rule("sql_escape_host_variables")
        .finds(&[("SELECT a FROM db\nINTO TABLE t\nWHERE a = b\nAND c = d.\nDELETE FROM db WHERE a = 'b'.", &[2, 3])])
        .fixes(&[
            (
                "DATA: b TYPE i, c TYPE i. SELECT SINGLE x y FROM db INTO (b, c) WHERE z = sy-langu.",
                "DATA: b TYPE i, c TYPE i. SELECT SINGLE x, y FROM db INTO (@b, @c) WHERE z = @sy-langu.",
            ),
            (may_be_column, may_be_column),
            (needs_commas, needs_commas),
        ])
        .release(Release::V702)
        .finds(&[(may_be_column, &[])]);
}

#[test]
fn modify_is_sql_only_if_no_internal_table_can_have_the_name() {
    for name in ["sql_escape_host_variables", "check_subrc", "modify_only_own_db_tables"] {
        rule(name).finds(&[
            ("REPORT z. START-OF-SELECTION. MODIFY db FROM a.", &[1]),
            ("REPORT z. DATA db TYPE tab. START-OF-SELECTION. MODIFY db FROM a.", &[]),
            ("REPORT z. INCLUDE ztop. START-OF-SELECTION. MODIFY db FROM a.", &[]),
            ("MODIFY db FROM a.", &[]),
        ]);
    }
    rule("ambiguous_statement").finds(&[(
        "MODIFY a FROM b.\nINSERT a.\nMODIFY a FROM @b.\nMODIFY a FROM b INDEX 1.\nDELETE a FROM b + 1.\n\
         MODIFY <a> FROM b.",
        &[1, 2],
    )]);
}

#[test]
fn into_moves_last_if_the_statement_is_strict_already() {
    let classic = "SELECT a FROM db INTO TABLE t WHERE a = 1.";
    rule("strict_sql").finds(&[(classic, &[1]), ("SELECT a INTO TABLE @t FROM db.", &[])]).fixes(&[
        (
            "SELECT a\n  INTO TABLE @t\n  FROM db\n  WHERE a = @b.",
            "SELECT a\n  FROM db\n  WHERE a = @b\n  INTO TABLE @t.",
        ),
        (classic, classic),
    ]);
}

#[test]
fn order_is_not_needed_for_one_row_or_a_keyed_table() {
    rule("select_add_order_by").finds(&[
        ("SELECT SINGLE a FROM db INTO @b. SELECT MAX( a ) FROM db INTO @b.", &[]),
        (
            "TYPES keyed TYPE HASHED TABLE OF db WITH UNIQUE KEY a. DATA t TYPE keyed. SELECT * FROM db INTO TABLE @t.",
            &[],
        ),
        ("TYPES a TYPE b. TYPES b TYPE a. DATA t TYPE a. SELECT * FROM db INTO TABLE @t.", &[1]),
    ]);
}

#[test]
fn slow_access_is_found() {
    rule("select_performance").finds(&[(
        "SELECT a FROM db INTO @b. ENDSELECT.\nSELECT * FROM db INTO CORRESPONDING FIELDS OF TABLE @t PACKAGE \
         SIZE 9. ENDSELECT.",
        &[1],
    )]);
    rule("db_operation_in_loop").finds(&[(
        "DO.\nDO.\nDELETE FROM db.\nENDDO.\nDELETE FROM db.\nENDDO.\nSELECT a FROM db INTO @b. ENDSELECT.",
        &[3],
    )]);
}

#[test]
fn a_return_code_can_be_checked_in_several_ways() {
    rule("check_subrc").finds(&[
        ("ASSIGN (a) TO <b>.\nFIND a IN b.\nAUTHORITY-CHECK OBJECT 'A' ID 'B' DUMMY.\nWRITE 'sy-subrc'.", &[1, 2, 3]),
        ("ASSIGN a TO <b>. FIND a IN b MATCH COUNT c. SELECT COUNT(*) FROM db INTO @a.", &[]),
        ("IF a = 1. READ TABLE t INDEX 1 INTO a. ENDIF. \" next\nCHECK sy-subrc = 0.", &[]),
        ("READ TABLE t INDEX 1 ASSIGNING FIELD-SYMBOL(<a>). CHECK <a> IS ASSIGNED.", &[]),
        ("READ TABLE t INDEX 1 ASSIGNING <a>. CHECK <b> IS ASSIGNED.", &[1]),
        ("DELETE FROM db. WRITE sy-dbcnt. DELETE FROM db ##SUBRC_OK.", &[]),
        ("DELETE FROM db. \"#EC CI_NOWHERE \"#EC CI_SUBRC", &[]),
    ]);
}
