//! The rules about lines, white space, letter case and alignment.

mod support;

use support::rule;

const CLASS: &str = "zcl_a.clas.abap";

#[test]
fn line_rules_count_characters_and_spare_literals() {
    rule("line_length").options("{ length: 10 }").finds(&[("WRITE 'ü'.\nWRITE 'ab'.", &[2])]);
    rule("7bit_ascii").finds(&[("WRITE a.\n\" ä ö", &[2])]);
    rule("contains_tab").options("{ spaces: 2 }").fixes(&[("\tWRITE\t'a\tb'.\n", "  WRITE  'a\tb'.\n")]);
    rule("whitespace_end").fixes(&[("WRITE a.  \n \n", "WRITE a.\n\n")]);
    rule("final_newline").fixes(&[("WRITE a.\nWRITE b.", "WRITE a.\nWRITE b.\n")]);
    rule("sequential_blank")
        .options("{ lines: 2 }")
        .finds(&[("WRITE a.\n\nWRITE b.\n\n\n\nWRITE c.", &[5])])
        .fixes(&[("WRITE b.\n\n\n\nWRITE c.\n", "WRITE b.\n\nWRITE c.\n")]);
}

#[test]
fn keyword_case_tells_keywords_from_names() {
    rule("keyword_case")
        .finds(&[
            ("write:\n  a,\n  b.", &[1]),
            ("WRITE:\n  A,\n  B.", &[2, 3]),
            ("DATA data TYPE REF TO data.\nWRITE 'Text' ##needed. \" Text", &[]),
            ("CLASS LCL_A IMPLEMENTATION.\nENDCLASS.", &[]),
            ("DEFINE show.\n  write &1.\nEND-OF-DEFINITION.\nSHOW A.", &[]),
        ])
        .fixes(&[(
            "data DATA type I.\nwrite |A{ SY-subrc width = 2 }|.\n",
            "DATA data TYPE i.\nWRITE |A{ sy-subrc WIDTH = 2 }|.\n",
        )]);
    rule("keyword_case")
        .options("{ style: 'lower', ignoreKeywords: ['to'] }")
        .fixes(&[("MOVE A TO b.", "move a TO b.")]);
    rule("keyword_case")
        .options("{ style: 'derived' }")
        .finds(&[("write a.\nWRITE b.", &[2]), ("WRITE a.\nwrite b.", &[2])]);
}

#[test]
fn what_sap_generates_can_be_skipped() {
    let class = "class zcl_a definition public.\npublic section.\nendclass.\nclass zcl_a implementation.\n  method a.\n  ENDMETHOD.\nendclass.";
    let keyword_case = rule("keyword_case").file(CLASS);
    keyword_case.options("{ style: 'upper', ignoreGlobalClassDefinition: true }").finds(&[(class, &[4, 5, 7])]);
    keyword_case.options("{ style: 'upper', ignoreGlobalClassBoundaries: true }").finds(&[(class, &[2, 5])]);
    keyword_case.finds(&[("class zcx_a definition public inheriting from cx_static_check.\nendclass.", &[])]);
    rule("indentation")
        .file(CLASS)
        .finds(&[(class, &[2])])
        .options("{ ignoreGlobalClassDefinition: true }")
        .finds(&[(class, &[])]);
    rule("indentation").file(CLASS).options("{ globalClassSkipFirst: true }").finds(&[(class, &[5, 6])]);
}

#[test]
fn indentation_follows_blocks_and_branches() {
    let nested = "CASE a.\n  WHEN 1.\n    TRY.\n        WRITE a.\n      CATCH cx_root.\n        WRITE b.\n    ENDTRY.\nENDCASE.\n";
    rule("indentation")
        .finds(&[
            ("START-OF-SELECTION.\n  WRITE a.\nINCLUDE zforms.\nFORM a.\n  WRITE a. WRITE b.\nENDFORM.", &[]),
            ("IF a = 1.\n  WRITE a.\n  ELSE.\n* c\n  WRITE b.\nENDIF.", &[3]),
            ("IF a = 1.\nWRITE a.", &[]),
        ])
        .fixes(&[
            (&nested.replace("  ", ""), nested),
            ("DO.\nWRITE: a,\n* c\n       b.\nENDDO.\n", "DO.\n  WRITE: a,\n* c\n         b.\nENDDO.\n"),
            ("  a = b\n  * c.\n", "a = b\n  * c.\n"),
        ]);
    rule("indentation")
        .options("{ alignTryCatch: true }")
        .finds(&[("TRY.\n  WRITE a.\nCATCH cx_root.\n  WRITE b.\nENDTRY.", &[])]);
    let screen = "SELECTION-SCREEN BEGIN OF BLOCK a.\n  PARAMETERS b.\nSELECTION-SCREEN END OF BLOCK a.";
    rule("indentation")
        .finds(&[(screen, &[2])])
        .options("{ selectionScreenBlockIndentation: true }")
        .finds(&[(screen, &[])]);
    rule("start_at_tab").finds(&[(" WRITE: a,\n   b.\n \" c\nWRITE a. WRITE b.\n\tWRITE c.", &[1])]);
}

#[test]
fn later_lines_of_a_statement_are_indented() {
    rule("in_statement_indentation")
        .finds(&[("IF a = 1\n  AND b = 2.\nENDIF.", &[2]), ("WRITE\n  a.", &[]), ("add(\n  1\n).", &[3])])
        .fixes(&[("WRITE:\na,\nb.\n", "WRITE:\n  a,\n  b.\n")]);
}

#[test]
fn spaces_around_punctuation() {
    rule("colon_missing_space").finds(&[("WRITE:\"c\n  'a:b'.", &[])]).fixes(&[("WRITE:a.", "WRITE: a.")]);
    rule("space_before_colon").finds(&[("WRITE\n  : 'a : b'.", &[])]).fixes(&[("WRITE  : a.", "WRITE: a.")]);
    rule("space_before_dot")
        .finds(&[("WRITE a\n  .", &[])])
        .fixes(&[("WRITE: a , b ##NEEDED  .", "WRITE: a, b ##NEEDED.")]);
    rule("space_before_dot")
        .file(CLASS)
        .finds(&[("CLASS zcl_a DEFINITION PUBLIC .\nENDCLASS.\nCLASS zcl_a IMPLEMENTATION .\nENDCLASS.", &[3])]);
    rule("double_space")
        .finds(&[("DATA a   TYPE i.\na   = 1.\nadd( EXPORTING  a = 1 ).\nadd(  \" c\n  1 ).", &[])])
        .fixes(&[("IF  a =   add(  1  ) AND  b = 'c  d'.\nENDIF.\n", "IF a = add( 1 ) AND b = 'c  d'.\nENDIF.\n")]);
    rule("double_space").options("{ endParen: true }").finds(&[("CLEAR  a.\nadd(  1 ).\nadd( 1  ).", &[3])]);
}

#[test]
fn line_breaks_keep_comments() {
    rule("max_one_statement")
        .finds(&[("WRITE: a, b.\nWRITE a. \" c", &[])])
        .fixes(&[("  IF a = 1. WRITE a. ENDIF. \" c\n", "  IF a = 1.\n  WRITE a.\n  ENDIF. \" c\n")]);
    rule("line_only_punc").fixes(&[
        ("add( a = 1 \" c\n  ).\n", "add( a = 1 ). \" c\n"),
        ("WRITE a\n* c\n  . \" d\n", "WRITE a.\n* c\n  \" d\n"),
    ]);
    let chain = "WRITE: a,\n\n  b\n\n\n* c\n  TO c.\n\nWRITE d.\n";
    rule("empty_line_in_statement")
        .finds(&[(chain, &[3, 6])])
        .fixes(&[(chain, "WRITE: a,\n  b\n* c\n  TO c.\n\nWRITE d.\n")]);
    rule("empty_line_in_statement").options("{ allowChained: true }").finds(&[(chain, &[6])]);
}

#[test]
fn methods_are_set_apart() {
    let class = "CLASS a IMPLEMENTATION.\nMETHOD a.\nENDMETHOD.\nMETHOD b.\nENDMETHOD.\n\nMETHOD c.\nENDMETHOD.\n\n\n\nMETHOD d.\nENDMETHOD.\nENDCLASS.";
    rule("newline_between_methods")
        .finds(&[(class, &[3, 8])])
        .options("{ count: 3, logic: 'exact' }")
        .finds(&[(class, &[3, 5])]);
}

#[test]
fn parameters_take_a_line_each() {
    rule("line_break_multiple_parameters")
        .finds(&[(
            "a = NEW #( b = 1 c = 2 ).\na = VALUE #( b = 1 c = 2 ).\nCALL FUNCTION 'A' EXPORTING b = 1 c = 2.",
            &[1],
        )])
        .options("{ count: 2 }")
        .finds(&[("add( a = 1 b = 2 ).\nadd( a = 1 b = 2 c = 3 ).", &[2])]);
    rule("keep_single_parameter_on_one_line")
        .finds(&[("add(\n  VALUE #( a = 1\n           b = 2 ) ).\nadd(\n  a = 1\n  b = 2 ).", &[])])
        .fixes(&[
            ("add(\n  EXPORTING\n    a = 1 ).\n", "add( EXPORTING a = 1 ).\n"),
            ("add( \" c\n  1 ).\n", "add( \" c\n  1 ).\n"),
        ])
        .options("{ length: 20 }")
        .finds(&[("add(\n  a ).\nadd(\n  a_name_that_is_too_long ).", &[1])]);
}

#[test]
fn columns_line_up_after_the_longest_name() {
    rule("align_parameters").finds(&[("add( a = 1 bb = 2\n  ccc = 3 ).", &[])]).fixes(&[
        (
            "CALL FUNCTION 'A'\n  EXPORTING\n    a = 1\n  EXCEPTIONS\n    OTHERS  = 2.\n",
            "CALL FUNCTION 'A'\n  EXPORTING\n    a      = 1\n  EXCEPTIONS\n    OTHERS = 2.\n",
        ),
        ("a = VALUE #( ( b = 1\n               cc = 2 ) ).\n", "a = VALUE #( ( b  = 1\n               cc = 2 ) ).\n"),
    ]);
    rule("align_type_expressions").fixes(&[(
        "INTERFACE a.\n  METHODS b\n    IMPORTING c TYPE i\n    RETURNING VALUE(d) TYPE i.\nENDINTERFACE.\n",
        "INTERFACE a.\n  METHODS b\n    IMPORTING c        TYPE i\n    RETURNING VALUE(d) TYPE i.\nENDINTERFACE.\n",
    )]);
    rule("align_pseudo_comments").fixes(&[("WRITE a. \"#EC CI_SUBRC", &format!("{:58}\"#EC CI_SUBRC", "WRITE a."))]);
}

#[test]
fn a_long_statement_is_fixed_in_one_run() {
    let sum = |operator: &str| format!("a = 1{}.", format!("\n  {operator}1").repeat(500));
    rule("double_space").fixes(&[(&sum("+  "), &sum("+ "))]);
}
