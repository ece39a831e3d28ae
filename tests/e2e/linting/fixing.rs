//! `adtbox lint --fix`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use super::common::*;

#[test]
fn files_are_fixed_once_and_keep_their_line_ends_and_bom() {
    let windows = |source: &str| format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let env = with_files(&[("src/a.abap", UNTIDY), ("src/b.abap", &windows(UNTIDY)), ("src/c.abap", CLEAN)]);
    let inodes = || ["a", "b", "c"].map(|name| fs::metadata(env.path(&format!("src/{name}.abap"))).unwrap().ino());
    let before = inodes();
    env.line("lint src --fail-on warning").exits(1);
    assert_eq!(content(&env, "src/a.abap"), UNTIDY);

    env.line("lint src --fix --fail-on warning").ok().says("fixed 2 issues in 2 files").says("No issues found.");
    assert_eq!([content(&env, "src/a.abap"), content(&env, "src/b.abap")], [TIDIED.to_owned(), windows(TIDIED)]);
    let after = inodes();
    assert!(before[0] != after[0], "the file is replaced whole, not written in place");
    assert_eq!(before[2], after[2]);

    assert_eq!(env.line("lint src --fix --json").ok().json()["appliedFixes"], 0);
    assert_eq!(inodes(), after);
    assert_eq!(fs::read_dir(env.path("src")).unwrap().count(), 3);
}

#[test]
fn what_has_no_fix_remains_and_decides_the_exit() {
    let env = with_files(&[("z.abap", "REPORT z.  \nWRITE 'hello.\n")]);
    env.line("lint z.abap --fix").exits(1).says("[error] parser_error").never_says("whitespace_end");
    assert_eq!(content(&env, "z.abap"), "REPORT z.\nWRITE 'hello.\n");
}

#[test]
fn a_named_link_and_the_permissions_stay() {
    let env = with_files(&[("real.abap", UNTIDY)]);
    fs::set_permissions(env.path("real.abap"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.abap", env.path("link.abap")).unwrap();
    env.line("lint link.abap --fix").ok();
    assert!(env.path("link.abap").is_symlink());
    assert_eq!(content(&env, "real.abap"), TIDIED);
    assert_eq!(fs::metadata(env.path("real.abap")).unwrap().mode() & 0o777, 0o640);
}

#[test]
fn a_file_that_cannot_be_written_is_named_and_is_no_pass() {
    let env = with_files(&[("src/a.abap", UNTIDY), ("src/b.abap", UNTIDY)]);
    fs::set_permissions(env.path("src/a.abap"), Permissions::from_mode(0o444)).unwrap();
    env.line("lint src --fix").exits(3).says("src/a.abap cannot be written: it is read-only");
    assert_eq!([content(&env, "src/a.abap"), content(&env, "src/b.abap")], [UNTIDY, TIDIED]);
}

#[test]
fn the_standard_input_is_fixed_to_stdout() {
    let env = with_files(&[("z.abap", UNTIDY)]);
    let crlf = |source: &str| source.replace('\n', "\r\n");
    assert_eq!(piped(&env, "lint - --fix", crlf(UNTIDY)).ok().stdout, crlf(TIDIED));
    assert_eq!(piped(&env, "lint - --fix", BROKEN).exits(1).says("[error] parser_error").stdout, BROKEN);
    piped(&env, "lint - z.abap --fix", UNTIDY).exits(2).says("no other path");
    assert_eq!(content(&env, "z.abap"), UNTIDY);
}

#[test]
fn nothing_is_written_when_the_command_is_refused() {
    let env = with_files(&[("z.abap", UNTIDY)]);
    for rest in [
        "--fix --dry-run",
        "--fix missing.abap",
        "--fix --baseline gone.json",
        "--fix --report-file no/r",
        "--fix=false",
    ] {
        env.line(&format!("lint z.abap {rest}"));
        assert_eq!(content(&env, "z.abap"), UNTIDY, "{rest}");
    }
}

#[test]
fn a_named_file_of_another_language_is_not_fixed() {
    let env = with_files(&[("Makefile", "all:\n\techo hi...\n")]);
    env.line("lint Makefile --fix").exits(3).says("neither .abap nor .asddls");
    assert_eq!(content(&env, "Makefile"), "all:\n\techo hi...\n");
}
