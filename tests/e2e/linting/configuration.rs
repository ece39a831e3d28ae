//! Presets, releases and `abaplint.json`.

use serde_json::json;

use super::common::*;

const SHORT_LINES: &str = "{\n  // Ours are short.\n  \"rules\": { \"line_length\": { \"length\": 15 }, },\n}\n";

/// CLI-95
#[test]
fn the_grammar_follows_the_release_and_the_configuration_beats_it() {
    let env = with_files(&[("z.abap", MODERN), ("old.json", r#"{ "syntax": { "version": "v702" } }"#)]);
    env.line("lint z.abap").ok();
    env.line("lint z.abap --abap-release 7.40").ok();
    let env = env.set("SAP_ABAP_RELEASE", "731");
    env.line("lint z.abap").exits(1).says("[error] parser_error");
    env.line("lint z.abap --abap-release 758").ok();
    env.line("lint z.abap --abap-release 758 --abaplint-config old.json").exits(1);
    env.line("lint z.abap --abap-release newest").exits(2).says("SAP_ABAP_RELEASE").says("such as 758");
}

#[test]
fn the_cloud_preset_follows_the_system_type_or_the_flag() {
    let env = with_files(&[("z.abap", CLEAN)]);
    env.line("lint z.abap --preset cloud").exits(1).says("2:1 [error] parser_error");
    let env = env.set("SAP_SYSTEM_TYPE", "btp");
    env.line("lint z.abap").exits(1);
    env.line("lint z.abap --preset onprem").ok();
}

/// CLI-95
#[test]
fn the_file_overlays_the_preset_and_rules_overlay_the_file() {
    let env = with_files(&[("z.abap", UNTIDY), ("team.jsonc", SHORT_LINES)]).set("SAP_ABAPLINT_CONFIG", "team.jsonc");
    let mut issues = found(&env, "z.abap");
    issues.sort();
    assert_eq!(issues, ["z.abap:2 line_length", "z.abap:2 whitespace_end"]);
    assert_eq!(found(&env, r#"z.abap --rules {"line_length":false}"#), ["z.abap:2 whitespace_end"]);
    assert_eq!(found(&env, "z.abap --preset none"), ["z.abap:2 line_length"]);
    env.line(r#"lint z.abap --preset none --rules {"line_length":false}"#).exits(3).says("no rule");
    env.write("team.jsonc", format!("\u{feff}{}", SHORT_LINES.replace('\n', "\r\n")));
    assert_eq!(found(&env, "z.abap --preset none"), ["z.abap:2 line_length"]);
}

#[test]
fn a_configuration_that_cannot_be_used_exits_2_and_names_the_cause() {
    let cases = [
        ("{ rules: ", "not valid JSON5"),
        (r#"{ "rules": { "line_length": { "length": "long" } } }"#, "rules.line_length.length"),
        (r#"{ "syntax": { "version": "v9" } }"#, "syntax.version"),
    ];
    for (text, cause) in cases {
        let env = with_files(&[("z.abap", CLEAN), ("bad.json", text)]);
        env.line("lint z.abap --abaplint-config bad.json --json").exits(2).fails("CONFIG_ERROR", &["bad.json", cause]);
    }
    let env = with_files(&[("z.abap", CLEAN)]);
    env.line("lint z.abap --abaplint-config gone.json").exits(2).says("gone.json cannot be read");
    env.line(r#"lint z.abap --rules {"line_length":7}"#).exits(2).says("rules.line_length");
}

#[test]
fn the_configuration_is_no_way_to_hand_a_plugin_the_logon() {
    let env = with_files(&[("z.abap", CLEAN), (".env", "SAP_ABAPLINT_CONFIG=.env\nSAP_PASSWORD=hunter2\n")]);
    env.line("lint z.abap").exits(2).says("adtbox's own configuration").never_says("hunter2");
}

#[test]
fn a_rule_that_we_lack_is_named_on_stderr_and_in_every_report_for_programs() {
    let config =
        r#"{ "rules": { "made_up": true, "also_made_up": false, "line_length": { "length": 99, "odd": 1 } } }"#;
    let env = with_files(&[("z.abap", CLEAN), ("c.json", config)]).set("SAP_ABAPLINT_CONFIG", "c.json");
    let run = env.line("lint z.abap --fail-on info").ok().never_says("also_made_up");
    assert!(run.stderr.contains("did not run: made_up\n") && run.stderr.contains("option odd of line_length"));
    assert_eq!(env.line("lint z.abap --json").ok().json()["unsupportedRules"], json!(["made_up"]));
    assert_eq!(found(&env, "z.abap"), ["c.json:1 unsupported"; 2]);
    for format in ["json", "checkstyle", "sarif", "junit", "gitlab"] {
        let report = env.line(&format!("lint z.abap --fail-on info --format {format}")).ok().stdout;
        assert!(report.contains("made_up is not implemented"), "{report}");
    }
    env.line("lint z.abap --strict-config").exits(3).says("incomplete: the rule made_up");
}

#[test]
fn patterns_start_at_the_configuration_s_folder() {
    let config = json!({
        "global": { "files": "/src/**/*.*", "exclude": ["generated"] },
        "rules": { "whitespace_end": { "exclude": ["^/src/legacy"] } },
    });
    let sources = ["src/a", "src/generated", "src/legacy", "test/b", "../elsewhere/c"];
    let env = with_files(&[("repo/abaplint.json", &config.to_string())]);
    sources.iter().for_each(|name| _ = env.write(&format!("repo/{name}.prog.abap"), UNTIDY));
    env.line("lint repo").ok().says("repo/abaplint.json is not used; pass it as --abaplint-config");

    let env = env.set("SAP_ABAPLINT_CONFIG", "repo/abaplint.json");
    assert_eq!(found(&env, "repo"), ["repo/src/a.prog.abap:2 whitespace_end"]);
    assert_eq!(found(&env, env.path("repo/test/..").to_str().unwrap()).len(), 1);
    env.line("lint repo").says("leaves out 2 files");
    env.line("lint repo/test").exits(3).says("leaves out 1 file");
    assert_eq!(found(&env, "repo/test/b.prog.abap elsewhere").len(), 2);
}
