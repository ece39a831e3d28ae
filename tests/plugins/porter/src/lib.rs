//! A plugin that uses Git, and logs whatever it is given, so that a test can see a plugin's input.

use adtbox_sdk::serde_json::{Value, json};
use adtbox_sdk::{
    AdtPath, Output, Plugin, Request, Response, Result, Tool, action, adt, arguments, context, git, tools,
};

#[arguments]
#[derive(Debug)]
struct Given {
    action: String,
    url: Option<String>,
    repo_id: Option<String>,
    user: Option<String>,
    password: Option<String>,
    token: Option<String>,
    /// Used instead of `url` or `repoId`, or as the method and path of a request.
    instead: Option<String>,
}

fn body(answer: Result<Response>) -> Result<Value> {
    answer.map(|response| String::from_utf8_lossy(&response.body).into())
}

/// Do it, and give both the arguments and the answer.
#[action(names("check", "look", "pull", "unlink", "send", "relay"), effects(git, write))]
fn act(given: Given) -> Result<Output> {
    let subject = [&given.instead, &given.url, &given.repo_id].into_iter().flatten().next().map_or("", String::as_str);
    let answer = match given.action.as_str() {
        "check" => body(git::check(subject)),
        "look" => git::remote_info(subject).map(|info| json!(info)),
        // A second try must not reach SAP if the first may have.
        "pull" => body(git::pull(subject, None, None).or_else(|_| git::pull(subject, None, None))),
        "unlink" => body(git::unlink(subject)),
        "relay" => {
            tools::call("SAPGit", &json!({ "action": "external_info", "url": subject })).map(|it| it.text.into())
        }
        _ => {
            let (method, path) = subject.split_once(' ').unwrap_or_default();
            body(adt::send(Request::new(method, AdtPath::from_segments(path.split('/').map(String::from).collect()))))
        }
    };
    context::log(context::Level::Warn, &format!("porter got {given:?} and {answer:?}"));
    Output::json(&json!({ "logon": [given.user, given.password, given.token], "answer": answer? }))
}

/// Unlink, from an action that may only read.
#[action(effects(read))]
fn unlink_as_reader(given: Given) -> Result<Output> {
    act(Given { action: "unlink".to_owned(), ..given })
}

adtbox_sdk::export! {
    Plugin::new("porter", "Carries things to Git")
        .tools(&[Tool::new("Custom_Porter", "Use Git.", &[ACT, UNLINK_AS_READER])])
        .dependencies(&["SAPGit"])
}
