use adtbox_abap::ErrorKind::{self, *};
use adtbox_abap::{Options, Release, parse};

use crate::{errors, errors_in};

/// Each error's kind, line and certainty.
fn found(source: &str) -> Vec<(ErrorKind, u32, bool)> {
    errors(source).iter().map(|error| (error.kind, error.span.start.line, error.certain)).collect()
}

#[test]
fn mistakes_that_every_system_rejects_are_certain() {
    for (source, kind, line) in [
        ("a = 1.\nb = 2", MissingPeriod, 2),
        ("a = 'text.\n.", UnclosedLiteral, 1),
        ("a = |{ b |c|.", Unbalanced, 1),
        ("a = f( 1.", Unbalanced, 1),
        ("SELECT-OPTIONS a FOR (b.", Unbalanced, 1),
        ("FORM f.\nIF a = 1.\nENDFORM.", UnclosedBlock, 2),
        ("REPORT z.\nDO.", UnclosedBlock, 2),
        ("REPORT z. DEFINE a.\nDEFINE b. END-OF-DEFINITION.", UnclosedBlock, 1),
        ("FORM f.\nFORM g.\nENDFORM.", UnclosedBlock, 1),
        ("FORM f.\nENDLOOP.\nENDFORM.", Misplaced, 2),
        ("FORM f. IF a = 1. ELSE.\nELSEIF a = 2. ENDIF. ENDFORM.", Misplaced, 2),
        ("CLASS a DEFINITION. PUBLIC SECTION.\nb = 1.\nc = 1. ENDCLASS.", Misplaced, 2),
        ("CLASS a IMPLEMENTATION.\nb = 1. ENDCLASS.", Misplaced, 2),
        ("METHOD a.\nMETHODS b. ENDMETHOD.", Misplaced, 2),
    ] {
        assert_eq!(found(source), [(kind, line, true)], "{source}");
    }
}

#[test]
fn what_a_newer_grammar_or_another_file_could_explain_is_not_certain() {
    for (source, kind) in [
        ("READ TABLE a INTO b SOME NEW ADDITION.", UnknownStatement),
        ("CLASS-DATA a TYPO i.", UnknownStatement),
        ("IF a=b. ENDIF.", UnknownStatement),
        ("a = f( b).", UnknownStatement),
        ("SELECT a FRM t INTO TABLE b.", UnknownStatement),
        ("* comment\rhidden", LineEndings),
        ("CHAIN.", UnknownStatement),
        ("rp-provide-from-last p0001 space a b.", PossibleMacro),
        ("close_call a ).", Unbalanced),
        ("IF a = 1.", UnclosedBlock),
        ("FORM f. INCLUDE zopens. ENDIF. ENDFORM.", Misplaced),
        ("FORM f. SELECT * FROM t INTO a. ENDFORM.", UnclosedBlock),
    ] {
        assert_eq!(found(source), [(kind, 1, false)], "{source}");
    }
}

#[test]
fn doubt_in_one_procedure_does_not_spread_to_the_next() {
    let source = "FORM f. start_loop. ENDLOOP. ENDFORM.\nFORM g. ENDLOOP. ENDFORM.";
    assert_eq!(found(source), [(PossibleMacro, 1, false), (Misplaced, 1, false), (Misplaced, 2, true)]);
}

#[test]
fn an_unknown_statement_keeps_its_block() {
    for source in [
        "FORM f. IF a ? b. ELSE. ENDIF. ENDFORM.",
        "FORM f. SELECT ? FROM t INTO a. ENDSELECT. ENDFORM.",
        "DATA: BEGIN OF a ?, b, END OF a.",
        "CLASS a IMPLEMENTATION ?. METHOD b. ENDMETHOD. ENDCLASS.",
    ] {
        assert_eq!(found(source), [(UnknownStatement, 1, false)], "{source}");
    }
}

#[test]
fn unusual_but_valid_structures_pass() {
    for source in [
        "DEFINE open. IF &1 = 1. END-OF-DEFINITION. FORM f. open a. ENDIF. ENDFORM.",
        "CLASS a DEFINITION. PUBLIC SECTION. SET EXTENDED CHECK OFF. \
         ENHANCEMENT 1 z. METHODS b. ENDENHANCEMENT. ENDCLASS.",
        "PROTECTED SECTION. METHODS a.",
        "ON CHANGE OF a. ELSE. ENDON.",
        "",
    ] {
        assert_eq!(errors(source), [], "{source}");
    }
}

#[test]
fn the_caller_can_name_macros() {
    let options = Options { macros: vec!["Add-Line".into()], ..Options::default() };
    assert_eq!(parse("add-line 'a'.", &options).errors(), []);
}

#[test]
fn messages_point_at_the_mistake() {
    for (source, message) in [
        ("DATA a TYPE i\nDATA b TYPE i.", "unknown statement: a period may be missing at the end of line 1"),
        ("\nPERFORM f USING a\nENDIF.", "unknown statement: a period may be missing at the end of line 2"),
        ("APPEND a\nTOO b.", "unknown statement: did not expect `TOO` in line 2"),
        ("a = b +.", "unknown statement: it ends too early"),
        ("DAAT a TYPE i.", "`DAAT` is neither a statement nor a macro that this file defines"),
        ("WHILE a = 1.", "WHILE has no ENDWHILE"),
        ("when 1.", "WHEN has no CASE"),
    ] {
        assert_eq!(errors(source)[0].message, message);
    }
}

#[test]
fn newer_syntax_names_its_first_release() {
    use Release::*;
    for (source, before, first) in [
        ("a = |b|.", V700, V702),
        ("DATA(a) = NEW b( ).", V702, V740Sp02),
        ("SELECT SINGLE a, b FROM t INTO @c.", V740Sp02, V740Sp05),
        ("CHECK is_ready( ).", V740Sp05, V740Sp08),
        ("CHECK a IS INSTANCE OF b.", V740Sp08, V750),
        ("a += 1.", V753, V754),
        ("ASSIGN a TO <b> ELSE UNASSIGN.", V756, V757),
        ("RETURN a.", V757, V758),
    ] {
        let errors = errors_in(before, source);
        assert_eq!(errors.iter().map(|it| (it.kind, it.certain)).collect::<Vec<_>>(), [(NeedsRelease(first), false)]);
        assert_eq!(errors_in(first, source), []);
        assert_eq!(errors_in(Cloud, source), []);
    }
}

#[test]
fn cloud_refuses_classic_statements() {
    for source in
        ["WRITE a.", "CALL SCREEN 100.", "DATA a LIKE b OCCURS 0.", "DEFINE a. &1 = 1. END-OF-DEFINITION. a b."]
    {
        let errors = errors_in(Release::Cloud, source);
        assert_eq!(
            errors.iter().map(|it| (it.kind, it.certain)).collect::<Vec<_>>(),
            [(NotInCloud, false)],
            "{source}"
        );
    }
}
