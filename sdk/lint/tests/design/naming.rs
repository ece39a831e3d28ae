use crate::support::rule;

#[test]
fn local_names_are_checked_but_not_components_or_globals() {
    rule("local_variable_names").finds(&[(
        "DATA a TYPE i.\nFORM f.\nDATA: BEGIN OF b,\nc TYPE i,\nEND OF b.\nDATA(d) = 1.\n\
         ASSIGN a TO FIELD-SYMBOL(<e>).\n\
         CONSTANTS lv_g TYPE i VALUE 1.\nDATA LV_H TYPE i.\nENDFORM.",
        &[3, 6, 7, 8],
    )]);
}

#[test]
fn a_pattern_can_forbid_and_names_can_be_excused() {
    rule("local_variable_names")
        .options("{ expectedData: '^x', patternKind: 'forbidden', ignoreNames: ['XA'], ignorePatterns: ['^xb'] }")
        .finds(&[("FORM f.\nDATA: xa,\nxb1,\nxc,\ny.\nENDFORM.", &[4])]);
}

#[test]
fn attributes_of_local_classes_are_checked_on_request() {
    let class = "CLASS a DEFINITION. PRIVATE SECTION.\nDATA gv_b TYPE i.\nCLASS-DATA gv_c TYPE i.\nENDCLASS.";
    rule("class_attribute_names").finds(&[(class, &[])]);
    rule("class_attribute_names").options("{ instance: '^m', statics: '^g' }").finds(&[(class, &[2])]);
}

#[test]
fn parameters_are_named_by_direction_except_in_handlers() {
    rule("method_parameter_names").finds(&[(
        "INTERFACE i. METHODS a IMPORTING !iv_b TYPE i\nEXPORTING iv_c TYPE i\nRETURNING VALUE(rv_d) TYPE i.\n\
         METHODS e FOR EVENT f OF g IMPORTING sender. ENDINTERFACE.",
        &[2],
    )]);
}

#[test]
fn classes_types_and_screen_elements_have_their_patterns() {
    rule("local_class_naming").finds(&[(
        "CLASS lcl_a DEFINITION FOR TESTING. ENDCLASS.\nCLASS lcl_b DEFINITION INHERITING FROM zcx_c. ENDCLASS.\n\
         CLASS zcl_d DEFINITION PUBLIC. ENDCLASS.\nCLASS e DEFINITION CREATE PUBLIC. ENDCLASS.",
        &[1, 2, 4],
    )]);
    rule("types_naming").finds(&[("TYPES: BEGIN OF a,\nb TYPE i,\nEND OF a.", &[1])]);
    rule("selection_screen_naming").finds(&[(
        "SELECT-OPTIONS a FOR b.\nSELECTION-SCREEN COMMENT 1(10) c.\nSELECTION-SCREEN COMMENT 1(10) TEXT-001.",
        &[1, 2],
    )]);
}

#[test]
fn forbidden_names_are_not_sought_in_keywords_or_text() {
    rule("forbidden_identifier")
        .options("{ check: ['^write$'] }")
        .finds(&[("WRITE 'write'. \" write\na-write = 1.", &[2])]);
    rule("no_prefixes").finds(&[(
        "INTERFACE i. METHODS a IMPORTING is_open TYPE abap_bool\nis_row TYPE scarr.\nTYPES ty_b TYPE i. ENDINTERFACE.",
        &[2, 3],
    )]);
}
