use crate::support::rule;

#[test]
fn code_after_an_exit_is_unreachable_only_in_the_same_branch() {
    rule("unreachable_code").finds(&[
        ("DO.\nCONTINUE.\n\" why\nWRITE 1.\nWRITE 2.\nENDDO.", &[4]),
        ("RAISE EXCEPTION TYPE cx.\nIF a = 1.\nENDIF.", &[2]),
        ("SUBMIT zother.\nWRITE 1.", &[2]),
        ("IF a = 1.\nRETURN.\nELSE.\nEXIT.\nENDIF.\nWRITE 1.", &[]),
        ("RAISE RESUMABLE EXCEPTION TYPE cx.\nLEAVE TO LIST-PROCESSING.\nSUBMIT z AND RETURN.\nWRITE 1.", &[]),
        ("RETURN.\nFORM a.\nENDFORM.", &[]),
        ("START-OF-SELECTION.\nRETURN.\nINCLUDE zforms.\nEND-OF-SELECTION.\nWRITE 1.", &[]),
    ]);
}

#[test]
fn exit_and_check_become_return_in_procedures() {
    rule("exit_or_check")
        .finds(&[
            ("EXIT.\nCHECK a = 1.\ncheck( a ).", &[1, 2]),
            ("DO.\nIF a = 1.\nEXIT.\nENDIF.\nCHECK a = 1.\nENDDO.", &[]),
        ])
        .fixes(&[
            ("form a. exit. endform.", "form a. return. endform."),
            (
                "FORM a.\n  CHECK a = 1 OR b = 1.\nENDFORM.",
                "FORM a.\n  IF NOT ( a = 1 OR b = 1 ).\n    RETURN.\n  ENDIF.\nENDFORM.",
            ),
            ("FORM a.\nCHECK NOT ready( ).\nENDFORM.", "FORM a.\nIF ready( ).\n  RETURN.\nENDIF.\nENDFORM."),
            ("START-OF-SELECTION. EXIT.", "START-OF-SELECTION. EXIT."),
            ("FORM a. CHECK: a = 1, b = 1. ENDFORM.", "FORM a. CHECK: a = 1, b = 1. ENDFORM."),
        ]);
    rule("exit_or_check").options("{ allowCheck: true }").finds(&[("EXIT.\nCHECK a = 1.", &[1])]);
}

#[test]
fn a_last_return_is_unnecessary() {
    rule("unnecessary_return")
        .finds(&[
            ("FORM a.\nIF a = 1.\nRETURN.\nENDIF.\nENDFORM.", &[3]),
            ("FORM a.\nDO.\nRETURN.\nENDDO.\nENDFORM.", &[]),
            ("FORM a.\nRETURN. \" nothing to do\nENDFORM.", &[]),
            ("CLASS a IMPLEMENTATION. METHOD m. RETURN 1. ENDMETHOD. ENDCLASS.", &[]),
        ])
        .fixes(&[("FORM a.\n  WRITE 1.\n  RETURN.\nENDFORM.", "FORM a.\n  WRITE 1.\nENDFORM.")]);
    rule("unnecessary_return").options("{ allowEmpty: true }").finds(&[("FORM a. RETURN. ENDFORM.", &[])]);
}

#[test]
fn a_handler_may_turn_an_exception_into_a_dump() {
    rule("catch_and_raise").finds(&[("TRY. CATCH cx INTO e. RAISE SHORTDUMP e. ENDTRY.", &[])]);
}

#[test]
fn a_short_case_is_accepted_with_or_and_by_name() {
    rule("short_case").options("{ length: 2, allow: ['sy'] }").finds(&[
        ("CASE a. WHEN 1. WHEN OTHERS. ENDCASE.", &[1]),
        (
            "CASE a. WHEN 1 OR 2. ENDCASE.\nCASE sy-ucomm. WHEN 1. ENDCASE.\nCASE a. WHEN 1. WHEN 2. WHEN 3. ENDCASE.",
            &[],
        ),
    ]);
}

#[test]
fn each_kind_of_empty_block_has_its_option() {
    rule("empty_structure").finds(&[
        ("IF a = 1.\n\" nothing\nELSEIF a = 2.\nWRITE 1.\nELSE.\nENDIF.", &[1, 5]),
        ("CASE a.\nENDCASE.\nCASE a.\nWHEN 1.\nENDCASE.", &[1, 4]),
        ("LOOP AT t INTO a. ENDLOOP.\nDO. ENDDO.\nTRY. CATCH cx. ENDTRY.", &[1, 2, 3]),
        ("LOOP AT t INTO a WHERE b = 1. ENDLOOP. CHECK sy-subrc = 0.", &[]),
    ]);
    rule("empty_structure")
        .options("{ catch: true }")
        .finds(&[("TRY.\nCATCH a.\nCATCH b ##NO_HANDLER.\nCATCH c. \"#EC NO_HANDLER\nENDTRY.", &[2])]);
    rule("empty_event").finds(&[("INITIALIZATION.\nDATA a TYPE i.\nGET spfli.", &[1])]);
}

#[test]
fn nested_ifs_are_merged_with_their_meaning() {
    rule("if_in_if").finds(&[("IF a = 1. IF b = 1. ELSE. ENDIF. ENDIF.", &[])]).fixes(&[
        (
            "IF a = 1 OR b = 1.\nIF c = 1 OR d = 1.\nWRITE 1.\nENDIF.\nENDIF.",
            "IF ( a = 1 OR b = 1 ) AND ( c = 1 OR d = 1 ).\nWRITE 1.\nENDIF.",
        ),
        (
            "IF a = 1.\nELSE.\nIF b = 1.\nWRITE 1.\nELSE.\nWRITE 2.\nENDIF.\nENDIF.",
            "IF a = 1.\nELSEIF b = 1.\nWRITE 1.\nELSE.\nWRITE 2.\nENDIF.",
        ),
        ("IF a = 1. \" why\nIF b = 1.\nENDIF.\nENDIF.", "IF a = 1. \" why\nIF b = 1.\nENDIF.\nENDIF."),
    ]);
}

#[test]
fn shared_code_counts_only_if_every_branch_has_it() {
    rule("identical_contents").finds(&[
        ("IF a = 1. DO. b = 1. ENDDO. ELSE. DO. b = 1. ENDDO. ENDIF.", &[1]),
        ("IF a = 1. DO. b = 1. ENDDO. ELSE. DO. b = 2. ENDDO. ENDIF.", &[]),
        ("IF a = 1. b = 1. ELSEIF a = 2. b = 2. ELSE. b = 1. ENDIF.", &[]),
        ("IF a = 1. b = 1. ELSEIF a = 2. b = 1. ENDIF.", &[]),
    ]);
}

#[test]
fn size_limits_are_exact() {
    rule("method_length").options("{ statements: 2, errorWhenEmpty: true, checkForms: true }").finds(&[
        ("FORM a. WRITE: 1, 2. \" two\nENDFORM.\nFORM b. WRITE: 1, 2, 3. ENDFORM.\nFORM c. ENDFORM.", &[3, 4]),
        ("CLASS a DEFINITION ABSTRACT. ENDCLASS. CLASS a IMPLEMENTATION. METHOD m. ENDMETHOD. ENDCLASS.", &[]),
        ("FUNCTION z. ENDFUNCTION.", &[]),
    ]);
    rule("cyclomatic_complexity").options("{ max: 2 }").finds(&[(
        "CLASS a IMPLEMENTATION.\nMETHOD m. IF a = 1. ELSEIF a = 2. ELSE. ENDIF. ENDMETHOD.\n\
         METHOD n. TRY. CATCH cx. ASSERT a = 1. CLEANUP. ENDTRY. ENDMETHOD.\nENDCLASS.",
        &[3],
    )]);
    rule("nesting")
        .options("{ depth: 2 }")
        .finds(&[("DO.\nDO.\nENDDO.\nENDDO.", &[]), ("DO.\nTRY.\nDO.\nENDDO.\nDO.\nENDDO.\nENDTRY.\nENDDO.", &[3])]);
}

#[test]
fn rules_about_blocks_are_silent_while_one_is_not_closed() {
    for name in ["empty_structure", "unreachable_code", "method_length", "exit_or_check", "unused_variables"] {
        rule(name).finds(&[("FORM a.\nDATA b TYPE i.\nEXIT.\nIF a = 1.\nENDFORM.", &[])]);
    }
}
