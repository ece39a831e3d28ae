//! Two components are one family, and their routes only read.

use serde_json::json;

use super::*;

const ORDER: &str = "ZCL_DEMO_ORDER";

#[test]
fn a_policy_for_the_family_read_binds_both_tools() {
    for policy in ["[plugins]\ndisabled = ['read']", "[plugins.read]\nenabled = false", "[plugins.read]\neffects = []"]
    {
        let env = under_policy(Env::new(), policy);
        context(&env, "deps", json!({ "type": "CLAS", "name": ORDER })).fails(DENIED, &["team.toml"]);
        navigate(&env, "references", json!({ "type": "CLAS", "name": ORDER })).fails(DENIED, &["team.toml"]);
        assert_eq!(env.sap.requests(), []);
        let tools = json!(env.mcp().tools());
        assert!(!column(&tools, "name").iter().any(|name| ["SAPNavigate", "SAPContext"].contains(name)));
    }
    let env = under_policy(Env::new(), "[plugins.read]\nmax-requests = 2");
    context(&env, "deps", json!({ "type": "CLAS", "name": ORDER })).fails("LIMIT_EXCEEDED", &[]);
}

#[test]
fn the_family_is_listed_once_with_all_of_its_tools() {
    let env = Env::new();
    let plugins = env.line("--json plugin list").ok().json();
    let names = column(&plugins["plugins"], "name");
    assert_eq!(names.iter().filter(|name| ["read", "context"].contains(name)).count(), 1, "{names:?}");
    env.line("plugin inspect read").ok().says("SAPSearch: object").says("SAPContext: deps");
}

#[test]
fn nothing_here_changes_the_system() {
    let env = Env::new().writable();
    let place = json!({ "type": "CLAS", "name": ORDER, "line": 8, "column": 37 });
    for action in ["definition", "references", "completion", "relations"] {
        navigate(&env, action, place.clone()).ok();
    }
    assert_eq!(env.sap.mutations(), []);
}
