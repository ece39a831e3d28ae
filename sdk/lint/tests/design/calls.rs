use adtbox_lint::Release;

use crate::support::rule;

#[test]
fn static_calls_lose_call_method() {
    rule("functional_writing").finds(&[("CALL METHOD a->(b). CALL METHOD (a)=>b. CALL METHOD OF a 'b'.", &[])]).fixes(
        &[
            ("CALL METHOD a->b.", "a->b( )."),
            ("CALL METHOD a=>b( c = 1 ).", "a=>b( c = 1 )."),
            (
                "CALL METHOD b\n  EXPORTING\n    c = 1 \" why\n  EXCEPTIONS\n    OTHERS = 1.",
                "b(\n  EXPORTING\n    c = 1 \" why\n  EXCEPTIONS\n    OTHERS = 1 ).",
            ),
            ("CALL METHOD: a, b.", "CALL METHOD: a, b."),
        ],
    );
}

#[test]
fn exporting_and_receiving_stay_beside_exceptions() {
    rule("exporting")
        .finds(&[("a( EXPORTING b = 1 EXCEPTIONS OTHERS = 1 ). CALL METHOD a EXPORTING b = 1.", &[])])
        .fixes(&[("a(\n  EXPORTING\n    b = c( EXPORTING d = 1 ) ).", "a(\n    b = c( d = 1 ) ).")]);
    rule("omit_receiving").finds(&[("a( RECEIVING b = c EXCEPTIONS OTHERS = 1 ).", &[])]);
}

#[test]
fn new_replaces_create_object_where_the_order_cannot_matter() {
    let singleton = "CLASS a DEFINITION. PUBLIC SECTION. CLASS-DATA it TYPE REF TO a. ENDCLASS. CREATE OBJECT it.";
    rule("use_new")
        .finds(&[(
            "CREATE OBJECT a TYPE (b). CREATE OBJECT a EXCEPTIONS OTHERS = 1. CREATE OBJECT a AREA HANDLE b.",
            &[],
        )])
        .fixes(&[
            ("create object a type b.", "a = new b( )."),
            ("CREATE OBJECT a\n  EXPORTING\n    b = 1.", "a = NEW #(\n    b = 1 )."),
            ("CREATE OBJECT a EXPORTING parent = me.", "CREATE OBJECT a EXPORTING parent = me."),
            (singleton, singleton),
        ])
        .release(Release::V702)
        .finds(&[("CREATE OBJECT a.", &[])]);
}

#[test]
fn an_exception_with_a_message_keeps_type() {
    rule("prefer_raise_exception_new")
        .finds(&[("RAISE EXCEPTION TYPE cx MESSAGE e001(a). RAISE EXCEPTION TYPE cx USING MESSAGE.", &[])])
        .fixes(&[("RAISE EXCEPTION TYPE cx.", "RAISE EXCEPTION NEW cx( ).")])
        .release(Release::V750)
        .finds(&[("RAISE EXCEPTION TYPE cx.", &[])]);
}

#[test]
fn a_prefix_stays_where_a_local_name_could_hide_the_member() {
    let method = |code| format!("CLASS a IMPLEMENTATION. METHOD m. {code} ENDMETHOD. ENDCLASS.");
    let attribute = method("me->log->add( a=>level ).");
    rule("prefix_is_current_class").finds(&[(&attribute, &[1]), (&method("me->b = b."), &[])]).fixes(&[
        (&attribute, &attribute),
        (
            "INTERFACE a. TYPES b TYPE i. DATA c TYPE a=>b. ENDINTERFACE.",
            "INTERFACE a. TYPES b TYPE i. DATA c TYPE b. ENDINTERFACE.",
        ),
    ]);
}

#[test]
fn calls_that_leave_the_program_are_checked() {
    rule("rfc_error_handling").finds(&[(
        "CALL FUNCTION 'A' DESTINATION b EXCEPTIONS OTHERS = 1.\nCALL FUNCTION 'A' STARTING NEW TASK 'a' \
         DESTINATION IN GROUP DEFAULT EXCEPTIONS system_failure = 1 communication_failure = 2.\nCALL FUNCTION 'A'.",
        &[1, 2],
    )]);
    rule("no_external_form_calls").finds(&[("PERFORM a(zother).\nPERFORM a USING b(2).", &[1])]);
    rule("call_transaction_authority_check").finds(&[("CALL TRANSACTION 'A' WITHOUT AUTHORITY-CHECK.", &[1])]);
    rule("function_module_recommendations").finds(&[("CALL FUNCTION `gui_upload`.\nCALL FUNCTION round.", &[1])]);
}
