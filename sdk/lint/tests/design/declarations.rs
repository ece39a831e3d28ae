use crate::support::rule;

#[test]
fn a_late_declaration_moves_up_if_that_changes_no_name() {
    let form = |code| format!("FORM a.\n{code}\nENDFORM.");
    let hides_global = form("WRITE b.\nDATA b TYPE i.");
    let needs_inline = form("WRITE 1.\nDATA(b) = 1.\nDATA c LIKE b.");
    rule("definitions_top")
        .finds(&[
            (&form("DATA(b) = 1.\nDATA: BEGIN OF c,\nd TYPE i,\nEND OF c.\nDATA e TYPE i."), &[]),
            (&needs_inline, &[4]),
        ])
        .fixes(&[
            (
                &form("IF a = 1.\n  DATA b TYPE i.\n  DATA c LIKE b.\nENDIF."),
                &form("DATA b TYPE i.\nDATA c LIKE b.\nIF a = 1.\nENDIF."),
            ),
            (&hides_global, &hides_global),
            (&needs_inline, &needs_inline),
        ]);
}

#[test]
fn the_first_inline_declaration_of_an_optional_block_is_reported() {
    rule("no_inline_in_optional_branches").finds(&[
        ("IF a = 1.\nDATA(b) = 1.\nDATA(c) = 1.\nENDIF.\nLOOP AT t INTO DATA(d).\nENDLOOP.", &[2, 5]),
        ("TRY. DATA(b) = 1. CATCH cx INTO DATA(c). ENDTRY.", &[]),
    ]);
}

#[test]
fn types_must_be_complete() {
    rule("fully_type_itabs").finds(&[(
        "TYPES a TYPE STANDARD TABLE OF i.\nDATA b LIKE TABLE OF c.\nDATA d TYPE RANGE OF i.\n\
         DATA e TYPE TABLE FOR CREATE z.",
        &[1, 2],
    )]);
    rule("fully_type_constants").finds(&[("DATA a(2).", &[1])]).options("{}").finds(&[("DATA a(2).", &[])]);
    rule("type_form_parameters")
        .finds(&[("FORM a TABLES b STRUCTURE c\nUSING VALUE(d)\ne LIKE f.\nENDFORM.", &[1, 2])]);
    rule("begin_single_include").finds(&[("DATA BEGIN OF a OCCURS 0. INCLUDE TYPE b. DATA END OF a.", &[])]);
}
