//! Reading policy files, and asking what they decide.

use std::fs;

use super::common::*;
use crate::support::{Env, workspace};

#[test]
fn a_bad_file_stops_the_start_with_its_line_and_the_nearest_name() {
    let cases = [
        ("[plugin]", "line 1: unknown key `plugin`; did you mean `plugins`?"),
        ("[plugins]\ndisable = ['git']", "line 2: unknown key `disable`; did you mean `disabled`?"),
        ("[plugins]\nrequire_signature = true", "did you mean `require-signature`?"),
        (
            "[plugins]\ndisabled = [\n'git',\n'transports']",
            "line 4: unknown family `transports`; did you mean `transport`?",
        ),
        ("[plugins]\r\n\r\ndisabled = ['Git']", "line 3: unknown family `Git`; did you mean `git`?"),
        ("\u{feff}\n[plugins.wirte]\nenabled = false", "line 2: unknown family `wirte`; did you mean `write`?"),
        ("[plugins.Custom_Acme]", "line 1: `Custom_Acme` is no plugin's name"),
        ("[plugins.acme]\n\nmax-request = 1", "line 3: unknown key `max-request`; did you mean `max-requests`?"),
        ("[plugins.acme]\nmax-seconds = 0", "line 2: `max-seconds` must be a whole number from 1"),
        ("[plugins.acme]\nmax-seconds = -1", "line 2: `max-seconds` must be a whole number from 1"),
        ("[plugins.acme]\nenabled = 'false'", "line 2: `enabled` must be true or false"),
        ("[plugins.acme]\neffects = ['reed']", "line 2: unknown effect `reed`; did you mean `read`?"),
        ("[effects]\ndenied = ['exec']", "line 2: unknown effect `exec`; did you mean `execute`?"),
        ("[effects]\ndeny = ['sql']", "line 2: unknown key `deny`; did you mean `denied`?"),
        ("[effects]\ndenied = 'sql'", "line 2: `denied` must be an array of strings"),
        ("[effects]\ndenied = [1]", "line 2: `denied` must hold strings"),
        ("[[writes]]", "line 1: `writes` must be a table"),
        ("[writes]\npackages = ['Z*X']", "line 2: `Z*X` is not of the form"),
        ("[writes]\ntransports = []", "line 2: `transports` must not be empty"),
        ("[plugins]\nallowed = ['acme@sha256:12']", "line 2: the digest of `acme` must have 64 hex digits"),
        ("[plugins]\nrequire-signature = true", "line 2: `require-signature` needs `trusted-keys`"),
        ("[plugins]\ntrusted-keys = ['key']", "line 2: a trusted key is the second line"),
        ("version = 2", "line 1: this adtbox reads only `version = 1`"),
        ("[effects]\ndenied = []\ndenied = []", "line 3: duplicate key"),
        ("\n[plugins", "line 2: "),
        ("[\0p\0", "cannot be read as UTF-8"),
    ];
    let env = under_policy(Env::new(), "");
    let faults = cases.into_iter().filter_map(|(policy, words)| {
        let file = env.write("team.toml", policy);
        let run = env.line("policy check").exits(2).says(&file);
        (!run.stderr.contains(words)).then_some((words, run.stderr))
    });
    assert_eq!(faults.collect::<Vec<_>>(), []);
}

#[test]
fn with_a_bad_or_missing_file_only_help_and_the_version_work() {
    for env in [under_policy(Env::new(), "[plugin]"), Env::new().set("ADTBOX_POLICY", "team.toml")] {
        for line in ["serve", "tools", "read PROG ZHELLO", "plugin list"] {
            env.line(line).exits(2).says("team.toml");
        }
        env.call("SAPRead", hello()).exits(2).fails("CONFIG_ERROR", &["team.toml"]);
        env.line("--help").ok();
        env.line("version").ok();
        assert_eq!(env.sap.requests(), []);
    }
}

#[test]
fn check_and_explain_agree_with_the_call_and_name_the_deciding_layer() {
    let governed = |policy| under_policy(naming(&["unruly"]).writable(), policy);
    let cases = [
        (governed(""), None),
        (governed("").set("SAP_ALLOW_WRITES", "false"), Some("safety configuration")),
        (governed("").set("SAP_DENY_ACTIONS", "Custom_Unruly.rewrite"), Some("SAP_DENY_ACTIONS")),
        (governed("effects.denied = ['write']").set("SAP_ALLOW_WRITES", "false"), Some("the policy ")),
        (governed("plugins.unruly.effects = ['read']"), Some("[plugins.unruly] in the policy ")),
        (governed("plugins.allowed = []"), Some("whether plugin `unruly` may run")),
    ];
    for (env, layer) in cases {
        let exit = i32::from(layer.is_some());
        let checked = env.line("policy check Custom_Unruly rewrite").exits(exit);
        let explained = env.line("policy explain Custom_Unruly rewrite").exits(exit);
        let report = env.line("--json policy explain Custom_Unruly rewrite").exits(exit).json();
        assert_eq!(report["decisions"][0]["allowed"], layer.is_none());
        env.line("policy check").ok().says("team.toml").says("SAPRead.PROG");
        assert_eq!(env.sap.requests(), []);

        let called = env.call(UNRULY, rewrite_of("ZCL_SCRATCH")).exits(exit).json();
        if let Some(layer) = layer {
            assert!(report["decisions"][0]["decidedBy"].as_str().unwrap().starts_with(layer), "{report:#}");
            explained.says(&format!("decided by: {layer}"));
            checked.says(called["error"]["message"].as_str().unwrap());
        }
    }
}

#[test]
fn an_allowed_action_is_shown_with_what_still_bounds_it() {
    let policy = "plugins.disabled = ['write']\nwrites = { packages = ['Z*'], transports = ['DEVK9*'] }";
    let env = under_policy(Env::new().writable().set("SAP_ALLOW_PLUGIN_EXECUTE", "true"), policy);
    install(&env, "courier", &[]).ok();
    for command in ["check", "explain"] {
        env.line(&format!("policy {command} Custom_Courier send_as_writer"))
            .ok()
            .says("only packages [Z*] and only transports [DEVK9*]")
            .says("the family `write` and its routes are disabled")
            .says("allowPluginRawWrites=false");
        env.line(&format!("policy {command} Custom_Courier send"))
            .ok()
            .never_says("only")
            .never_says("not on every route");
        env.line(&format!("policy {command} Custom_Courier send_as_runner")).ok().never_says("only packages");
    }
}

#[test]
fn an_unknown_tool_or_action_is_never_reported_as_allowed() {
    let env = Env::new().writable();
    env.line("policy check SAPWrit").exits(2).says("did you mean SAPWrite?");
    for line in ["policy check SAPWrite updat", "policy explain SAPSearch delete"] {
        env.line(&format!("--json {line}")).fails("INVALID_ARGUMENT", &["use one of"]);
    }
}

#[test]
fn the_examples_in_the_reference_load() {
    let page = fs::read_to_string(workspace().join("docs/policy.md")).unwrap();
    let examples: Vec<_> = page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        under_policy(Env::new(), example).line("policy check").ok();
    }
}
