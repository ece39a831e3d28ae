//! Reads configurations as abaplint's users write them.

mod support;

use adtbox_lint::{Config, Error, Preset, Release, Severity, Unsupported, lint};
use serde_json::json;

fn config(text: &str) -> Config {
    Config::from_file(text).unwrap()
}

fn found(config: &Config, path: &str, source: &str) -> Vec<(&'static str, Severity)> {
    lint(path, source, config).unwrap().iter().map(|issue| (issue.rule, issue.severity)).collect()
}

#[test]
fn a_file_may_have_comments_a_bom_and_crlf() {
    let text =
        "{\n  // why\n  \"rules\": {\n    /* how */ \"whitespace_end\": { \"severity\": \"Warning\" },\n  },\n}\n";
    for text in [text.to_owned(), support::as_saved_on_windows(text)] {
        assert_eq!(found(&config(&text), "z.prog.abap", "WRITE a. \n"), [("whitespace_end", Severity::Warning)]);
    }
}

#[test]
fn what_has_no_effect_is_named() {
    let config = config(
        "{ global: { skipGeneratedProxyClasses: true, skipIncludesWithoutMain: false },
           rules: { check_syntax: true, unknown_types: false, contains_tab: { width: 2 }, line_length: {} } }",
    );
    assert_eq!(
        config.unsupported(),
        [
            Unsupported::Setting("global.skipGeneratedProxyClasses".into()),
            Unsupported::Rule("check_syntax".into()),
            Unsupported::Option { rule: "contains_tab".into(), option: "width".into() },
            Unsupported::Idle("line_length".into()),
        ]
    );
}

#[test]
fn a_mistake_is_refused_with_its_place() {
    for (text, place) in [
        ("", "the configuration is not valid JSON5"),
        ("[]", "the configuration must be an object"),
        ("{ rules: [] }", "rules must be an object"),
        ("{ rules: { line_length: 80 } }", "rules.line_length must be true, false or an object"),
        ("{ rules: { line_length: { length: '80' } } }", "rules.line_length.length must be a whole number"),
        ("{ rules: { contains_tab: { severity: 'Fatal' } } }", "rules.contains_tab.severity must be Error, Warning"),
        ("{ rules: { keyword_case: { style: 'camel' } } }", "rules.keyword_case.style must be one of upper"),
        ("{ global: { exclude: ['('] } }", "global.exclude holds the pattern `(`"),
        ("{ global: { files: '/src/{a' } }", "global.files holds `/src/{a`"),
        ("{ syntax: { version: 'seven' } }", "syntax.version must be one of v700"),
    ] {
        let message = Config::from_file(text).unwrap_err().to_string();
        assert!(message.starts_with(place), "{text}: {message}");
    }
}

#[test]
fn a_deeply_nested_file_is_refused() {
    let text = format!("{{ rules: {}{} }}", "[".repeat(200_000), "]".repeat(200_000));
    assert!(matches!(Config::from_file(&text), Err(Error::Config(_))));
}

#[test]
fn the_release_is_a_name_or_an_object() {
    for (version, release) in [
        ("'v750'", Release::V750),
        ("'Cloud'", Release::Cloud),
        ("'v731'", Release::V702),
        ("{ release: 'Newest', language: 'Normal' }", Release::default()),
        ("{ release: 'Newest', language: 'Cloud' }", Release::Cloud),
    ] {
        assert_eq!(config(&format!("{{ syntax: {{ version: {version} }} }}")).release(), release, "{version}");
    }
}

#[test]
fn files_and_exclude_select_paths() {
    let config = config("{ global: { files: '/{src,test/src}/**/*.*', exclude: ['/generated/'] } }");
    let paths = [
        "src/z.prog.abap",
        "./test/src/a/z.prog.abap",
        "src\\a\\z.prog.abap",
        "deps/z.prog.abap",
        "src/Generated/z.prog.abap",
    ];
    assert_eq!(paths.map(|path| config.selects(path)), [true, true, true, false, false]);
}

#[test]
fn a_rule_skips_the_files_that_it_excludes() {
    let config = config("{ rules: { whitespace_end: { exclude: ['/json/'] }, contains_tab: true } }");
    assert_eq!(found(&config, "src/z.prog.abap", "\tWRITE a. ").len(), 2);
    assert_eq!(found(&config, "src/json/z.prog.abap", "\tWRITE a. "), [("contains_tab", Severity::Error)]);
}

#[test]
fn rules_overlay_the_file_and_the_file_the_preset() {
    let mut config = Config::preset(Preset::OnPremise);
    config
        .overlay_file("{ rules: { whitespace_end: false, contains_tab: { severity: 'Info' }, check_ddic: true } }")
        .unwrap();
    config.overlay_rules(&json!({ "contains_tab": true, "keyword_case": true, "check_ddic": false })).unwrap();
    let severities =
        ["whitespace_end", "contains_tab", "keyword_case", "sequential_blank"].map(|rule| config.severity(rule));
    assert_eq!(severities, [None, Some(Severity::Info), Some(Severity::Error), Some(Severity::Warning)]);
    assert_eq!(config.unsupported(), []);
}

#[test]
fn structure_follows_parser_error_unless_it_is_set() {
    for (rules, severity) in [
        ("parser_error: true", Some(Severity::Error)),
        ("parser_error: { severity: 'Warning' }", Some(Severity::Warning)),
        ("structure: false, parser_error: true", None),
    ] {
        assert_eq!(config(&format!("{{ rules: {{ {rules} }} }}")).severity("structure"), severity, "{rules}");
    }
}

#[test]
fn the_limit_of_issues_does_not_limit_fixing() {
    let (config, source) = (config("{ rules: { keyword_case: true } }"), "write a.\n".repeat(30));
    assert_eq!(lint("z.prog.abap", &source, &config).unwrap().len(), 10);
    assert_eq!(adtbox_lint::fix("z.prog.abap", &source, &config).unwrap().source, source.replace("write", "WRITE"));
}

#[test]
fn a_file_that_cannot_be_checked_is_an_error() {
    let config = Config::preset(Preset::OnPremise);
    assert!(matches!(lint("notes.txt", "", &config), Err(Error::FileType(_))));
    assert!(matches!(lint("z.prog.abap", &"IF a = 1.\n".repeat(1000), &config), Err(Error::Limit(_))));
}
