use adtbox_lint::Release;

use crate::support::rule;

#[test]
fn a_test_is_repeated_in_a_condition_or_across_branches() {
    rule("identical_conditions").finds(&[
        ("IF a = 1.\nELSEIF a = 2.\nELSEIF a  =  1.\nENDIF.", &[1]),
        ("CASE a.\nWHEN 1.\nWHEN 2 OR 1.\nENDCASE.", &[1]),
        ("CASE a. WHEN a. WHEN 'a'. WHEN 'A'. ENDCASE.", &[]),
        ("CHECK a = 1 AND b = 1 OR a = 1 AND c = 1.", &[]),
    ]);
}

#[test]
fn not_moves_into_the_comparison() {
    rule("prefer_is_not").finds(&[("CHECK NOT ready( ) AND NOT ( a = 1 OR b = 1 ).", &[])]).fixes(&[
        ("check not a is bound.", "check a is not bound."),
        ("CHECK NOT a IS NOT INITIAL.", "CHECK a IS INITIAL."),
        ("CHECK NOT a IN b AND NOT a BETWEEN 1 AND 2.", "CHECK a NOT IN b AND a NOT BETWEEN 1 AND 2."),
        ("CHECK NOT a > 1 OR NOT a CS 'x' OR NOT a NE 1.", "CHECK a <= 1 OR a NS 'x' OR a EQ 1."),
        ("CHECK NOT a O b.", "CHECK NOT a O b."),
        ("CHECK NOT: a = 1, b = 1.", "CHECK NOT: a = 1, b = 1."),
        ("CHECK: NOT a = 1, b = 1.", "CHECK: a <> 1, b = 1."),
    ]);
}

#[test]
fn an_operator_becomes_the_spelling_that_is_allowed() {
    rule("preferred_compare_operator").fixes(&[
        ("CHECK a ne 1 AND b >< 1 AND c GE 1.", "CHECK a <> 1 AND b <> 1 AND c >= 1."),
        ("DELETE FROM db WHERE a LT 1.", "DELETE FROM db WHERE a < 1."),
    ]);
    rule("preferred_compare_operator").options("{ badOperators: ['='] }").fixes(&[("CHECK a = 1.", "CHECK a EQ 1.")]);
    rule("preferred_compare_operator")
        .options("{ badOperators: ['=', 'EQ'] }")
        .fixes(&[("CHECK a = 1.", "CHECK a = 1.")]);
}

#[test]
fn parentheses_go_unless_they_group_or_are_required() {
    rule("many_parentheses")
        .finds(&[
            ("a = ( b ).\nCHECK ( a + 1 ) = 2.", &[1, 2]),
            ("CHECK ( a = 1 OR b = 1 ) AND c = 1.\nCHECK NOT ( a = 1 AND b = 1 ).\na = ( b + 1 ) * ( -1 ).", &[]),
            ("a = VALUE #( FOR b IN t WHERE ( c = 1 AND d = 1 ) ( b ) ).\na = FILTER #( t WHERE c = 1 ).", &[]),
        ])
        .fixes(&[
            ("CHECK ( ( a = 1 ) ).", "CHECK a = 1."),
            ("CHECK ( a = 1 AND b = 1 ) AND c = 1.", "CHECK a = 1 AND b = 1 AND c = 1."),
            ("CHECK NOT ( ( a = 1 OR b = 1 ) ).", "CHECK NOT ( a = 1 OR b = 1 )."),
            ("CHECK NOT ( NOT a = 1 ).", "CHECK NOT ( NOT a = 1 )."),
            ("a = ( b ).", "a = ( b )."),
        ]);
}

#[test]
fn the_more_complex_operand_comes_first() {
    let source = "CHECK 1 = a.\nCHECK a = lines( b ).\nCHECK a = b-c.\nCHECK 'x' CS a.\nCHECK 1 = 2.";
    rule("no_yoda_conditions").finds(&[(source, &[1, 2])]);
    rule("no_yoda_conditions").options("{ onlyConstants: true }").finds(&[(source, &[1])]);
}

#[test]
fn a_flag_takes_the_value_of_its_condition() {
    let negative = "IF a = 1 AND b = 1. c = abap_false. ELSE. C = abap_true. ENDIF.";
    rule("use_bool_expression").finds(&[("IF a = 1. b = abap_true. ELSE. c = abap_false. ENDIF.", &[])]).fixes(&[
        (negative, "c = xsdbool( NOT ( a = 1 AND b = 1 ) )."),
        ("c = COND #( WHEN a = 1 THEN abap_false ELSE abap_true ).", "c = xsdbool( a <> 1 )."),
        ("c = COND abap_bool( WHEN a = 1 THEN abap_true ).", "c = xsdbool( a = 1 )."),
        ("c = COND string( WHEN a = 1 THEN abap_true ).", "c = COND string( WHEN a = 1 THEN abap_true )."),
    ]);
    rule("use_bool_expression").release(Release::V702).finds(&[(negative, &[1])]).fixes(&[(negative, negative)]);
}

#[test]
fn boolc_stays_where_its_string_matters() {
    let text = "DATA a TYPE string. a = boolc( b = 1 ).";
    rule("prefer_xsdbool").finds(&[(text, &[1])]).fixes(&[(text, text)]).release(Release::V702).finds(&[(text, &[])]);
}

#[test]
fn a_read_that_needs_the_index_is_not_line_exists() {
    rule("use_line_exists").finds(&[
        ("READ TABLE t WITH KEY a = 1 TRANSPORTING NO FIELDS. IF sy-subrc = 0. DELETE t INDEX sy-tabix. ENDIF.", &[]),
        ("READ TABLE t WITH KEY a = 1 TRANSPORTING NO FIELDS BINARY SEARCH. CHECK sy-subrc = 0.", &[]),
    ]);
}
