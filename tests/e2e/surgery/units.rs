//! Forms and dialog modules.

use super::*;

const PROGRAM: (&str, &str) = ("PROG", "ZHELLO");
const SOURCE: &str = "REPORT zhello.
*& Form total
FORM total USING a TYPE i.
  WRITE 'ENDFORM.'.
ENDFORM. \" total

MODULE screen OUTPUT.
  CLEAR before.
ENDMODULE.
MODULE screen INPUT.
  CLEAR after.
ENDMODULE.";

#[test]
fn a_unit_is_replaced_without_doubling_its_heading() {
    let env = holding("PROG", "ZHELLO", SOURCE);
    write(
        &env,
        "edit_unit",
        PROGRAM,
        json!({ "unit": "TOTAL", "source": "*& Form total\r\nFORM total.\r\nENDFORM.\r\n" }),
    )
    .ok();
    let edited = SOURCE.replace(" USING a TYPE i.\n  WRITE 'ENDFORM.'.", ".");
    assert_eq!(received(&env), edited);
    let module = "MODULE screen INPUT.\n  CLEAR other.\nENDMODULE.";
    write(&env, "edit_unit", PROGRAM, json!({ "unit": "screen", "source": module })).ok();
    assert_eq!(received(&env), edited.replace("after", "other"));
}

#[test]
fn a_unit_is_appended_to_a_program_or_an_include() {
    let (env, form) = (writable(), "FORM added.\nENDFORM.");
    let includes = [("INCL", "ZDEMO_REPORT_TOP", None), ("INCL", "LZDEMO_UTILSTOP", Some("ZDEMO_UTILS"))];
    for (kind, name, group) in includes.into_iter().chain([("PROG", "ZHELLO", None)]) {
        let old = env.sap.source(kind, name, "main", Version::Active).unwrap();
        let arguments = json!({ "unit": "added", "source": form, "group": group, "transport": "DEVK900010" });
        write(&env, "add_unit", (kind, name), arguments).ok();
        assert_eq!(received(&env), format!("{}\n\n{form}\n", old.trim_end()));
    }
}

#[test]
fn a_unit_that_does_not_fit_is_refused() {
    let env = holding("PROG", "ZHELLO", SOURCE);
    let cases = [
        ("edit_unit", "nope", "FORM nope. ENDFORM.", "NOT_FOUND", "FORM total, MODULE OUTPUT screen"),
        ("edit_unit", "total", "MODULE total. ENDMODULE.", "NOT_FOUND", "MODULE total"),
        ("edit_unit", "total", "FORM sum. ENDFORM.", "INVALID_ARGUMENT", "not for total"),
        ("edit_unit", "total", "WRITE 1.", "INVALID_ARGUMENT", "ENDFORM"),
        ("add_unit", "a", "FORM a. ENDFORM. FORM b. ENDFORM.", "INVALID_ARGUMENT", "nothing else"),
        ("add_unit", "total", "form TOTAL. endform.", "CONFLICT", "edit_unit"),
    ];
    for (action, unit, source, code, text) in cases {
        write(&env, action, PROGRAM, json!({ "unit": unit, "source": source })).fails(code, &[text]);
    }
    for (source, text) in [("FORM open.\n  WRITE 1.", "no clear end"), ("REPORT zhello.\nWRITE 1", "no period")] {
        env.sap.set_source("PROG", "ZHELLO", "main", Version::Active, source);
        write(&env, "add_unit", PROGRAM, json!({ "unit": "a", "source": "FORM a. ENDFORM." }))
            .fails("INVALID_ARGUMENT", &[text]);
    }
    assert_untouched(&env);
}
