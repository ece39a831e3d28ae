//! What could not be linted is never green.

use std::fs::File;

use super::common::*;

const LATIN_1: &[u8] = b"REPORT z.\nWRITE 'Gr\xf6\xdfe'.\n";

/// CLI-205
#[test]
fn a_file_that_cannot_be_read_exits_2_with_no_report() {
    let env = with_files(&[("clean.abap", CLEAN)]);
    let run = env.line("lint clean.abap missing.abap --fail-on none").exits(2).says("missing.abap cannot be read");
    assert_eq!(run.stdout, "");
}

#[test]
fn no_file_to_lint_exits_3() {
    let env = with_files(&[("src/readme.md", "text"), ("src/.z.abap", CLEAN)]);
    env.line("lint src --fail-on none --json")
        .exits(3)
        .fails("CHECK_INCOMPLETE", &["no file to lint in src", "*.abap"]);
}

/// CLI-94
#[test]
fn a_lone_file_that_cannot_be_judged_exits_3_with_no_report() {
    let utf_16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let nested = format!("REPORT z.\n{}", "DO.\n".repeat(5000));
    let cases = [
        ("z.abap", LATIN_1, "line 2 is not UTF-8"),
        ("z.abap", &utf_16, "line 1 is not UTF-8"),
        ("z.abap", b"* note\rWRITE 'open.\r", "CR alone"),
        ("z.abap", nested.as_bytes(), "exceeds the limit of 100"),
        ("z.bdef.asbdef", b"managed;\ndefine behavior for Z {}\n", "it is a behavior definition"),
    ];
    for (name, bytes, cause) in cases {
        let env = offline();
        env.write(name, bytes);
        let run = env.line(&format!("lint {name} --fail-on none --report-file report.txt")).exits(3);
        run.says(&format!("{name} was not linted")).says(cause);
        assert!(!env.path("report.txt").exists());
    }
}

#[test]
fn a_file_over_the_size_limit_is_refused() {
    let env = offline();
    for (megabytes, cause) in [(17, "exceeds the limit of 16777216 bytes"), (33, "larger than 32 MiB")] {
        File::create(env.path("z.prog.abap")).unwrap().set_len(megabytes << 20).unwrap();
        env.line("lint z.prog.abap").exits(3).says("z.prog.abap").says(cause);
    }
}

#[test]
fn one_bad_file_among_many_is_an_error_in_every_format_and_the_rest_is_reported() {
    let env = with_files(&[("src/a.abap", UNTIDY)]);
    env.write("src/b.abap", LATIN_1);
    for format in ["text", "annotated", "json", "checkstyle", "sarif", "junit", "gitlab"] {
        let report = env.line(&format!("lint src --fail-on none --format {format}")).exits(3).stdout;
        assert!(report.contains("src/b.abap was not linted: line 2") && report.contains("whitespace_end"), "{report}");
    }
    let issues = env.line("lint src --format json").says("note: incomplete: src/b.abap").json();
    assert_eq!(places(&issues), ["src/a.abap:2 whitespace_end", "src/b.abap:1 incomplete"]);
    assert_eq!(env.line("lint src --json").json()["verdict"], "incomplete");
}

#[test]
fn a_file_that_needs_too_much_memory_is_named_and_the_others_are_linted() {
    let env = offline().set("ADTBOX_MAX_MEMORY_BYTES", "12000000");
    (0..6).for_each(|number| _ = env.write(&format!("src/z{number}.abap"), UNTIDY));
    let huge = "WRITE 'hello'.\n".repeat(300_000);
    env.write("src/z3.abap", &huge);
    let data = env.line("lint src --json").exits(3).json();
    assert_eq!((&data["files"], places(&data["issues"]).len()), (&5.into(), 5));
    let gap = data["incomplete"][0].as_str().unwrap();
    assert!(gap.starts_with("src/z3.abap was not linted") && gap.contains("ADTBOX_MAX_MEMORY_BYTES"), "{gap}");
    piped(&env, "lint -", &huge).exits(3).says("ADTBOX_MAX_MEMORY_BYTES");
}

#[test]
fn a_file_of_100_000_lines_fits_the_default_limits() {
    let source = format!("REPORT zlong.\n{}WRITE 'last'. \n", "WRITE 'hello'.\n".repeat(100_000));
    let env = with_files(&[("src/a.abap", &source), ("src/b.abap", CLEAN)]);
    assert!(found(&env, "src").contains(&"src/a.abap:100002 whitespace_end".to_owned()));
}
