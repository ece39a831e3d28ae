use crate::support::Env;

#[test]
fn the_tour_searches_and_reads_without_touching_the_configured_system() {
    let env = Env::new().with_plugin("unruly");
    env.line("demo tour").ok().says("\"objectName\":\"ZCL_DEMO_PRICING\"").says("CLASS zcl_demo_pricing DEFINITION");
    assert!(env.sap.requests().is_empty());
    let reply = env.mcp().call("Custom_Unruly", serde_json::json!({ "action": "read_many", "count": 3 }));
    assert_eq!(reply["structuredContent"]["read"], 3);
}
