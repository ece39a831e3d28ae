//! The reads of gCTS, for one repository that never changes.

use serde_json::{Value, json};

use crate::http::{Reply, decode};
use crate::routes::Call;
use crate::{CLIENT, Profile, SYSTEM_ID};

const ROOT: &str = "/sap/bc/cts_abapvcs/";
const ID: &str = "finance";
const URL: &str = "https://git.example.com/demo/finance.git";
const COMMITS: [(&str, &str, &str); 2] = [
    ("8d1f0c6b52a7e94403bd7c1e5a9f26d08b3e7c41", "Round the tax for each item", "2025-02-12 09:00:00"),
    ("2b7a94e0c13d58f6a0e2d49b71c85f3a6d0e9b18", "Add value-added tax", "2025-01-13 09:00:00"),
];

/// Whether it is a request to gCTS that is not known to change nothing. Some GETs pull or push.
pub fn may_mutate(path: &str) -> bool {
    let is_read = |rest: &str| {
        let below_repository = rest.split('/').skip(2).collect::<Vec<_>>();
        matches!(below_repository[..], [] | ["config" | "branches" | "getCommit" | "getObjects"])
    };
    path.strip_prefix(ROOT).is_some_and(|rest| !is_read(rest))
}

pub fn read(call: &Call) -> Option<Reply> {
    let is_served = matches!(call.profile, Profile::S4758 | Profile::Abap816) && call.request.method == "GET";
    let rest = call.request.path.strip_prefix(ROOT).filter(|_| is_served)?;
    let segments: Vec<_> = rest.split('/').map(decode).collect();
    let reply = |document: Value| Reply::ok("application/json", document);
    let setting = |key, value| json!({ "key": key, "value": value, "category": "CONNECTION" });
    let config = json!([setting("CLIENT_VCS_CONNTYPE", "ssl"), setting("CLIENT_VCS_URI", URL)]);
    let repository = json!({
        "rid": ID, "name": ID, "role": "SOURCE", "type": "GIT", "vsid": "1GT", "status": "READY", "branch": "main",
        "url": URL, "config": config, "objects": 2, "currentCommit": COMMITS[0].0, "connection": "ssl",
    });
    let branch = |kind, reference| json!({ "name": "main", "type": kind, "isSymbolic": false, "isPeeled": false, "ref": reference });
    let object = |kind, name, text| json!({ "pgmid": "R3TR", "type": kind, "object": name, "description": text });
    let commit = |(id, message, date)| json!({ "id": id, "author": "Developer", "authorMail": "developer@example.com", "message": message, "date": date });
    Some(reply(match segments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["system"] => json!({ "result": { "sid": SYSTEM_ID, "workstate": "ready", "client": CLIENT } }),
        ["user"] => {
            let scopes = json!({ "system": [{ "scope": "repository", "level": "admin" }] });
            json!({ "user": { "user": call.caller.user, "scope": scopes } })
        }
        ["config"] => json!({ "config": [{ "ckey": "CLIENT_VCS_URI", "category": "CONNECTION" }] }),
        ["repository"] => json!({ "result": [repository] }),
        ["repository", id, ..] if id != ID => {
            return Some(reply(json!({ "exception": "No relation between system and repository" })).status(500));
        }
        ["repository", _] => json!({ "result": repository }),
        ["repository", _, "config"] => json!({ "config": config }),
        ["repository", _, "branches"] => {
            json!({ "branches": [branch("active", "refs/heads/main"), branch("remote", "refs/remotes/origin/main")] })
        }
        ["repository", _, "getCommit"] => json!({ "commits": COMMITS.map(commit) }),
        ["repository", _, "getObjects"] => {
            json!({ "objects": [object("DEVC", "ZFIN", "Finance"), object("CLAS", "ZCL_FIN_TAX", "Value-added tax")] })
        }
        _ => return None,
    }))
}
