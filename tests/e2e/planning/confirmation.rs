//! Policy can require that a person says yes.

use super::*;
use crate::support::Mcp;

const REFUSED: &str = "CONFIRMATION_REQUIRED";

fn careful() -> Env {
    under_policy(open(), "[effects]\nrequire-confirmation = [\"write\"]\n")
}

fn yes() -> Value {
    json!({ "action": "accept", "content": { "confirm": true } })
}

fn code(result: &Value) -> Option<&str> {
    result["structuredContent"]["error"]["code"].as_str()
}

fn asking_client(env: &Env) -> Mcp {
    Mcp::connect_with(env.spawn(&["serve"]), json!({ "elicitation": {} }))
}

/// Starts an update, and gives the id of the call and the question.
fn until_question(mcp: &mut Mcp) -> (u64, Value) {
    let call = mcp.start_call("SAPWrite", update(SCRATCH, NEW));
    (call, mcp.receive(|message| message["method"] == "elicitation/create"))
}

fn answer(mcp: &mut Mcp, question: &Value, answer: Value) {
    mcp.process.input(format!("{}\n", json!({ "jsonrpc": "2.0", "id": question["id"], "result": answer })));
}

#[test]
fn the_client_shows_the_diff_and_only_a_yes_writes() {
    let env = careful();
    let mut mcp = asking_client(&env);
    let unticked = json!({ "action": "accept", "content": { "confirm": false } });
    for no in [json!({ "action": "decline" }), json!({ "action": "cancel" }), json!({ "action": "accept" }), unticked] {
        let (call, question) = until_question(&mut mcp);
        answer(&mut mcp, &question, no);
        assert_eq!(code(&mcp.result(call)), Some(REFUSED));
    }
    let (call, question) = until_question(&mut mcp);
    let message = question["params"]["message"].as_str().unwrap();
    assert!(message.contains("Would update CLAS ZCL_SCRATCH") && message.contains("+* rewritten"), "{message}");
    // Nothing is locked while a person thinks.
    assert_eq!(env.sap.mutations(), []);
    answer(&mut mcp, &question, yes());
    assert_eq!(code(&mcp.result(call)), None);
    assert_eq!(draft(&env, SCRATCH).unwrap(), NEW);
}

#[test]
fn a_yes_does_not_cover_what_changed_while_the_question_was_open() {
    let env = careful();
    let mut mcp = asking_client(&env);
    let (call, question) = until_question(&mut mcp);
    edit(&env, SCRATCH, "* meanwhile\n");
    answer(&mut mcp, &question, yes());
    assert_eq!(code(&mcp.result(call)), Some(CONFLICT));
    assert_eq!(changes(&env), []);
}

#[test]
fn on_the_newest_protocol_the_answer_comes_with_the_repeated_call_to_any_server() {
    let env = careful();
    let call = |source: &str, answers: Option<&Value>| {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": { "name": "e2e", "version": "1" },
            "io.modelcontextprotocol/clientCapabilities": { "elicitation": { "form": {} } },
        });
        let mut params = json!({ "name": "SAPWrite", "arguments": update(SCRATCH, source), "_meta": meta });
        answers.into_iter().for_each(|answers| params["inputResponses"] = answers.clone());
        Mcp::unconnected(env.spawn(&["serve"])).request("tools/call", params)
    };
    let asked = call(NEW, None);
    let (key, question) = asked["inputRequests"].as_object().unwrap().iter().next().unwrap();
    assert!(question["params"]["message"].as_str().unwrap().contains("+* rewritten"));
    assert_eq!(call("* other\n", Some(&json!({ key: yes() })))["resultType"], "input_required");
    assert_eq!(code(&call(NEW, Some(&json!({ key: { "action": "decline" } })))), Some(REFUSED));
    assert_eq!(env.sap.mutations(), []);
    assert_eq!(code(&call(NEW, Some(&json!({ key: yes() })))), None);
    assert_eq!(draft(&env, SCRATCH).unwrap(), NEW);
}

#[test]
fn who_cannot_ask_is_refused_even_with_a_plan_or_the_flag() {
    let env = careful();
    let planned = with(update(SCRATCH, NEW), "planId", plan_of(&env, "SAPWrite", &update(SCRATCH, NEW)));
    assert_eq!(code(&env.mcp().call("SAPWrite", planned.clone())), Some(REFUSED));
    let mut piped = env.spawn_call("SAPWrite", planned);
    piped.input("y\n");
    piped.finish().exits(1).fails(REFUSED, &["team.toml", "no way to ask"]);
    env.line("--json git pull ZDEMO --transport DEVK900010 --yes").fails(REFUSED, &["--yes does not count"]);
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn what_cannot_be_previewed_is_not_put_to_a_person() {
    let env = careful().with_plugin("unruly");
    let lock = json!({ "action": "hold_lock", "class": SCRATCH, "source": NEW, "then": "return" });
    assert_eq!(code(&asking_client(&env).call("Custom_Unruly", lock)), Some(REFUSED));
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn a_terminal_shows_the_diff_and_asks() {
    let env = careful();
    env.write("update.json", update(SCRATCH, "* \u{1b}[2Jrewritten\n").to_string());
    let line = "call SAPWrite --json update.json";
    at_terminal(&env, line, "\n").exits(1).says("rewritten").says("Carry this out on").never_says("\u{1b}[2J");
    assert_eq!(env.sap.mutations(), []);
    at_terminal(&env, line, "y\n").ok();
    assert_eq!(changes(&env).len(), 1);
}
