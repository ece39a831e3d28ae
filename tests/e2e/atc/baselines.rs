//! Only new findings fail a legacy package.

use std::fs;

use super::*;

const LEGACY: &str = "REPORT zhello.\nBREAK-POINT.\n";
const CHECK: &str = "atc DEVC $TMP --baseline atc.json";

fn with_baseline() -> Env {
    let env = Env::new();
    set_hello(&env, LEGACY);
    env.line("atc DEVC $TMP").exits(1);
    env.line("atc DEVC $TMP --write-baseline atc.json").ok().says("Wrote 2 finding(s) to atc.json");
    env
}

#[test]
fn accepted_findings_pass_when_their_lines_shift() {
    let env = with_baseline();
    set_hello(&env, "REPORT zhello.\n\n\" Moved and reformatted.\n    break-point.\n");
    env.line(CHECK).ok().says("0 finding(s), 2 object(s), complete=true, 2 in the baseline");
    env.line(&format!("{CHECK} --format annotated")).ok().says("ATC: no new findings (2 in the baseline)");
}

#[test]
fn a_new_finding_fails_and_is_the_only_one_in_every_report() {
    let env = with_baseline();
    set_hello(&env, "REPORT zhello.\nBREAK-POINT ID zdemo.\nBREAK-POINT.\n");
    let result = env.line(&format!("{CHECK} --format json")).exits(1).json();
    assert_eq!(json!([result["findingCount"], result["inBaseline"], result["findings"][0]["line"]]), json!([1, 2, 2]));
    let issues = env.line(&format!("{CHECK} --format gitlab")).exits(1).json();
    assert_eq!(json!([issues[0]["location"]["lines"]["begin"], issues[1]]), json!([2, null]));
    set_hello(&env, &format!("{LEGACY}BREAK-POINT.\n"));
    env.line(CHECK).exits(1).says("1 finding(s)");
}

#[test]
fn a_baseline_as_windows_saves_it_is_read_and_a_broken_one_is_named() {
    let env = with_baseline();
    let baseline = fs::read_to_string(env.path("atc.json")).unwrap();
    env.write("atc.json", format!("\u{feff}{}\r\n", baseline.replace('\n', "\r\n")));
    env.line(CHECK).ok();
    env.write("atc.json", &baseline[..40]);
    env.line(CHECK).exits(2).says("the baseline cannot be read").says("--write-baseline");
}

#[test]
fn an_incomplete_run_neither_passes_by_a_baseline_nor_replaces_it() {
    let env = with_baseline();
    let before = fs::read(env.path("atc.json")).unwrap();
    env.sap.inject(answer(STATUS, status("Aborted")));
    env.line(CHECK).exits(3);
    env.line("atc DEVC $TMP --write-baseline atc.json").exits(3);
    assert_eq!(fs::read(env.path("atc.json")).unwrap(), before);
}
