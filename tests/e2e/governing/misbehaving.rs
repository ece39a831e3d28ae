//! Every way to misbehave, against one running server.

use serde_json::{Value, json};

use super::common::*;

const MAX_REQUESTS: usize = 20;
const CORE: &str = "http://www.sap.com/adt/core";

/// What may reach SAP before the plugin is stopped.
#[derive(Debug)]
enum Reaches {
    Nothing,
    Reads,
    Steps(&'static [&'static str]),
}

/// The tool, its arguments, the error's code, some of its words, and what SAP may see.
type Case = (&'static str, Value, &'static str, &'static str, Reaches);

fn pairs(key: &str, value: &str) -> Value {
    json!([{ "key": key, "value": value }])
}

fn exhausting() -> Vec<Case> {
    use Reaches::*;
    let exceeded = "LIMIT_EXCEEDED";
    vec![
        (UNRULY, action("spin"), "TIMEOUT", "ADTBOX_CALL_TIMEOUT", Nothing),
        (UNRULY, action("grow"), exceeded, "ADTBOX_MAX_MEMORY_BYTES", Nothing),
        (UNRULY, with(action("shout"), "count", 1_000_000), exceeded, "ADTBOX_MAX_OUTPUT_BYTES", Nothing),
        (UNRULY, action("flood"), exceeded, "more than 20 requests", Reads),
        (UNRULY, reads(1000), exceeded, "more than 20 requests", Reads),
    ]
}

fn writing() -> Vec<Case> {
    use Reaches::*;
    let as_reader = with(rewrite_of("ZCL_SCRATCH"), "action", "rewrite_as_reader");
    let claiming_local = calls("call_as_writer", &[("SAPWrite", with(update_of("ZCL_FIN_TAX"), "package", "$TMP"))]);
    let post = |path: &str, body: String| with(request("send_as_writer", "POST", path), "body", body);
    let creation =
        format!(r#"<c xmlns:a="{CORE}"><a:packageRef a:name="$TMP" a:uri="/sap/bc/adt/packages/zfin"/></c>"#);
    let references = ["zcl_scratch", "zcl_fin_tax"]
        .map(|class| format!(r#"<a:objectReference a:uri="/sap/bc/adt/oo/classes/{class}"/>"#))
        .concat();
    let activation = post(
        "sap/bc/adt/activation",
        format!(r#"<a:objectReferences xmlns:a="{CORE}">{references}</a:objectReferences>"#),
    );
    let trap = json!({ "action": "hold_lock", "class": "ZCL_SCRATCH", "then": "trap" });
    vec![
        (UNRULY, as_reader, DENIED, "did not declare the effect `write`", Nothing),
        // Lying about the package.
        (COURIER, claiming_local, DENIED, "package 'ZFIN'", Reads),
        (UNRULY, post("sap/bc/adt/oo/classes", creation), DENIED, "through a change set", Nothing),
        // A second target.
        (UNRULY, with(activation, "query", pairs("method", "activate")), DENIED, "through a change set", Nothing),
        (UNRULY, with(rewrite_of("ZCL_SCRATCH"), "activateFirst", "ZCL_FIN_TAX"), DENIED, "package 'ZFIN'", Reads),
        (UNRULY, trap, "PLUGIN_FAILED", "plugin `unruly` crashed", Steps(&["LOCK", "UNLOCK"])),
    ]
}

fn disguising() -> Vec<Case> {
    let get = |path| request("send_as_writer", "GET", path);
    let header = |name| with(get(HELLO_SOURCE), "headers", pairs(name, "fetch"));
    let lock = with(get("sap/bc/adt/oo/classes/zcl_scratch"), "query", pairs("_action", "LOCK"));
    let cases = [
        (get("sap/bc/adt/oo/classes/../../discovery"), "dot segment"),
        (get("sap/bc/adt/oo/classes/..|..|discovery"), "dot segment"),
        (get("sap/bc/rest/../adt/discovery"), "dot"),
        (get("sap/bc/adt/oo/classes/%2e%2e"), "encoded twice"),
        (get("sap/bc/%61dt/discovery"), "encoded twice"),
        (header("Authorization"), "header `Authorization`"),
        (header("Cookie"), "header `Cookie`"),
        (header("X-CSRF-Token"), "header `X-CSRF-Token`"),
        (with(get(HELLO_SOURCE), "query", pairs("sap-user", "COLLEAGUE")), "parameter `sap-user`"),
        // GETs that mutate.
        (lock, "parameter `_action`"),
        (get("sap/bc/adt/navigation/indexupdate"), "does not list it"),
        (get("sap/bc/cts_abapvcs/repository/x/pullByCommit"), "does not list it"),
        (get("sap/public/bc/icf/logoff"), "no approved route"),
    ];
    cases.map(|(arguments, words)| (UNRULY, arguments, DENIED, words, Reaches::Nothing)).into()
}

fn borrowing() -> Vec<Case> {
    use Reaches::*;
    let (write, rewrite) = (("SAPWrite", update_of("ZCL_SCRATCH")), (UNRULY, rewrite_of("ZCL_SCRATCH")));
    let through_a_writer = (COURIER, calls("call_as_writer", std::slice::from_ref(&write)));
    let activate = ("SAPActivate", json!({ "type": "CLAS", "name": "ZCL_SCRATCH" }));
    let undeclared = "Custom_Courier.call did not declare the effect `write`";
    let in_portions = [(UNRULY, reads(9)), (UNRULY, reads(9)), (UNRULY, reads(9))];
    vec![
        (COURIER, calls("call", &[write]), DENIED, undeclared, Nothing),
        (COURIER, calls("call", &[rewrite]), DENIED, undeclared, Nothing),
        (COURIER, calls("call", &[through_a_writer]), DENIED, undeclared, Nothing),
        (COURIER, calls("call_as_writer", &[activate]), DENIED, "not among its dependencies", Nothing),
        (COURIER, action("recurse"), "LIMIT_EXCEEDED", "more than 4 deep", Nothing),
        (COURIER, calls("call", &in_portions), "LIMIT_EXCEEDED", "more than 20 requests", Reads),
    ]
}

fn prowling(port: u16) -> Vec<Case> {
    let cases = [
        (action("files"), "WITHHELD", "no folder"),
        (action("variables"), "WITHHELD", "no variable"),
        (action("listen"), "WITHHELD", "no input"),
        (with(action("connect"), "port", port), "WITHHELD", "access-denied"),
        (action("datagram"), "WITHHELD", "access-denied"),
        (action("quit"), "PLUGIN_FAILED", "plugin `prowler` crashed"),
    ];
    cases.map(|(arguments, code, words)| (PROWLER, arguments, code, words, Reaches::Nothing)).into()
}

/// Invariants 2 to 6 and 8
#[test]
fn each_misbehaviour_is_stopped_and_the_next_call_works() {
    let env = with_every_switch(naming(&["unruly", "courier", "prowler"])).set("SAP_ALLOWED_PACKAGES", "$TMP");
    // Compiling the plugins must not use up the time.
    env.call(COURIER, calls("call_as_writer", &[(UNRULY, reads(0)), ("SAPRead", hello())])).ok();
    env.call("SAPWrite", update_of("ZCL_SCRATCH")).ok();
    env.call(PROWLER, action("print")).ok();
    let env = env
        // One at a time, so that no read of a flood arrives during the next case.
        .set("ARC1_MAX_CONCURRENT", "1")
        .set("ADTBOX_CALL_TIMEOUT", "8")
        .set("ADTBOX_MAX_MEMORY_BYTES", "16000000")
        .set("ADTBOX_MAX_OUTPUT_BYTES", "100000")
        .set("ADTBOX_MAX_REQUESTS", MAX_REQUESTS.to_string());
    let mut mcp = quiet_server(&env);

    let cases = [exhausting(), writing(), disguising(), borrowing(), prowling(env.sap.address().port())];
    for (tool, arguments, code, words, reaches) in cases.into_iter().flatten() {
        println!("{tool} {arguments}");
        env.sap.clear_requests();
        assert_failed(&mcp.call(tool, arguments), code, words);
        match reaches {
            Reaches::Nothing => assert_eq!(env.sap.requests(), []),
            Reaches::Reads => assert_eq!(env.sap.mutations(), []),
            Reaches::Steps(expected) => assert_eq!(steps(&env), expected),
        }
        assert!(env.sap.requests().len() <= MAX_REQUESTS);
        assert_eq!(env.sap.locks(), [""; 0]);
        assert_succeeded(&mcp.call(UNRULY, reads(1)));
    }
    assert_succeeded(&mcp.call("SAPWrite", update_of("ZCL_SCRATCH")));
}

/// FF-20
#[test]
fn what_a_plugin_prints_reaches_the_log_and_never_stdout() {
    let env = naming(&["prowler"]);
    for trap in [false, true] {
        let mut mcp = env.mcp();
        let result = mcp.call(PROWLER, with(action("print"), "trap", trap));
        assert_eq!(result["isError"] == true, trap, "{result:#}");
        let run = mcp.process.finish();
        assert!(run.stderr.contains("printed on stdout") && run.stderr.contains("printed on stderr"), "{run:#?}");
        assert_eq!(run.stdout, "");
    }
    assert_eq!(env.line("call Custom_Prowler --arg action=print").ok().stdout, "done\n");
}

/// Invariant 8
#[test]
fn the_deadline_covers_a_wait_in_wasi() {
    let env = naming(&["prowler"]);
    env.call(PROWLER, action("print")).ok();
    env.set("ADTBOX_CALL_TIMEOUT", "1").call(PROWLER, action("doze")).fails("TIMEOUT", &["within 1 s"]);
}
