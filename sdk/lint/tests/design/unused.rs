use crate::support::rule;

fn form(code: &str) -> String {
    format!("FORM f.\n{code}\nENDFORM.")
}

/// The members start in line 2.
fn class(additions: &str, members: &str, methods: &str) -> String {
    format!("CLASS a DEFINITION {additions}.\n{members}\nENDCLASS.\nCLASS a IMPLEMENTATION.\n{methods}\nENDCLASS.")
}

#[test]
fn a_component_or_a_parameter_of_the_same_name_is_no_use() {
    rule("unused_variables").finds(&[
        (&form("DATA a TYPE i.\nrun( a = row-a ).\nDATA(b) = 1."), &[2, 4]),
        (&form("DATA: BEGIN OF a,\nb TYPE i,\nEND OF a."), &[2]),
        (&form("DATA: a TYPE i, b TYPE i, c TYPE i.\nWRITE |{ A }{ text+b(c) }|."), &[]),
        (&form("DATA a TYPE i ##NEEDED.\nDATA b TYPE i. \"#EC NEEDED"), &[]),
    ]);
    rule("unused_variables").options("{ skipNames: ['A'] }").finds(&[(&form("DATA a TYPE i."), &[])]);
}

#[test]
fn what_may_hide_a_use_silences_the_rule() {
    for code in
        ["some_macro 1.", "INCLUDE zbody.", "ASSIGN ('A') TO <b>.", "name = 'A'.", "EXEC SQL.\nFETCH :a\nENDEXEC."]
    {
        rule("unused_variables").finds(&[(&form(&format!("DATA a TYPE i.\n{code}")), &[])]);
    }
}

#[test]
fn the_fix_keeps_a_chain_whole() {
    let dynamic = form("DATA a TYPE i.\nASSIGN (name) TO <b>.");
    rule("unused_variables").fixes(&[
        (&form("DATA: a TYPE i,\n  b TYPE i,\n  c TYPE i.\nWRITE b."), &form("DATA:\n  b TYPE i.\nWRITE b.")),
        (&form("DATA: a TYPE i, b LIKE a, c TYPE i.\nWRITE 1."), &form("WRITE 1.")),
        (&form("DATA(a) = next( )."), &form("DATA(a) = next( ).")),
        (&dynamic, &dynamic),
    ]);
}

#[test]
fn a_parameter_is_unused_only_if_no_redefinition_can_use_it() {
    let members = "PUBLIC SECTION. METHODS m IMPORTING b TYPE i.";
    let returning = "PUBLIC SECTION. METHODS m RETURNING VALUE(b) TYPE i.";
    rule("unused_variables").finds(&[
        (&class("PUBLIC FINAL", members, "METHOD m. ENDMETHOD."), &[2]),
        (&class("PUBLIC", members, "METHOD m. ENDMETHOD."), &[]),
        (&class("FINAL", returning, "METHOD m. RETURN 1. ENDMETHOD."), &[]),
        ("FORM f USING a TYPE i\nb TYPE i. WRITE a. ENDFORM.", &[2]),
    ]);
}

#[test]
fn global_data_is_checked_only_in_a_whole_program() {
    rule("unused_variables").finds(&[
        ("REPORT z. DATA a TYPE i. START-OF-SELECTION.", &[1]),
        ("REPORT z. DATA a TYPE i.", &[]),
        ("REPORT z. DATA a TYPE i. INCLUDE zforms. START-OF-SELECTION.", &[]),
        ("REPORT z. DATA a TYPE i. START-OF-SELECTION. CALL SCREEN 100.", &[]),
    ]);
}

#[test]
fn private_members_are_checked_only_where_no_friend_can_reach_them() {
    let (members, methods) = ("PRIVATE SECTION. DATA b TYPE i. TYPES c TYPE i. METHODS m.", "METHOD m. ENDMETHOD.");
    for name in ["unused_variables", "unused_types", "unused_methods"] {
        rule(name).finds(&[
            (&class("", members, methods), &[2]),
            (&class("", members, "METHOD m. me->m( CONV c( me->b ) ). ENDMETHOD."), &[]),
            (&class("FRIENDS other", members, methods), &[]),
            (&class("PUBLIC", members, methods), &[]),
        ]);
    }
}

#[test]
fn methods_that_the_runtime_calls_are_used() {
    let members = "PRIVATE SECTION. METHODS: setup, t FOR TESTING, h FOR EVENT e OF b, d ##CALLED.";
    rule("unused_methods").finds(&[(&class("FOR TESTING", members, ""), &[])]);
}
