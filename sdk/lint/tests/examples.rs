//! Holds every rule to what its entry in the table says.

mod support;

use adtbox_lint::{Config, Preset, Rule, fix, lint, rules};

fn config(rule: &Rule) -> Config {
    support::rule(rule.name).options(rule.example_options).release(rule.example_release).config()
}

fn offenders(is_wrong: impl Fn(&Rule) -> bool) -> Vec<&'static str> {
    rules().filter(|rule| is_wrong(rule)).map(|rule| rule.name).collect()
}

#[test]
fn a_rule_reports_its_bad_example() {
    assert_eq!(offenders(|rule| lint(rule.example_file, rule.bad, &config(rule)).unwrap().is_empty()), [""; 0]);
}

#[test]
fn a_good_example_parses_and_passes() {
    let is_wrong = |rule: &Rule| {
        let mut config = config(rule);
        let parsers = serde_json::json!({ "parser_error": true, "structure": true, "cds_parser_error": true });
        config.overlay_rules(&parsers).unwrap();
        rule.good.is_empty() || !lint(rule.example_file, rule.good, &config).unwrap().is_empty()
    };
    assert_eq!(offenders(is_wrong), [""; 0]);
}

#[test]
fn a_rule_fixes_its_bad_example_if_it_says_so() {
    let is_wrong = |rule: &Rule| {
        let offers = lint(rule.example_file, rule.bad, &config(rule)).unwrap().iter().any(|issue| issue.fix.is_some());
        let mends = fix(rule.example_file, rule.bad, &config(rule)).unwrap().remaining.is_empty();
        offers != rule.fixes || mends != rule.fixes
    };
    assert_eq!(offenders(is_wrong), [""; 0]);
}

#[test]
fn a_rule_has_its_own_name_and_is_described() {
    let is_wrong = |rule: &Rule| {
        rules().filter(|other| other.name == rule.name).count() > 1
            || rule.summary.is_empty()
            || rule.summary.ends_with('.')
            || !rule.explanation.ends_with('.')
            || rule.options.iter().any(|option| option.summary.is_empty())
    };
    assert_eq!(offenders(is_wrong), [""; 0]);
}

#[test]
fn a_preset_switches_on_what_the_table_says() {
    for preset in [Preset::OnPremise, Preset::Cloud] {
        let config = Config::preset(preset);
        assert_eq!(offenders(|rule| config.severity(rule.name) != rule.severity_in(preset)), [""; 0]);
    }
}
