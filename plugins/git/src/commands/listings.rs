//! The list of repositories, and the reads of gCTS.

use adtbox_report::{printable_line, table};
use adtbox_sdk::reply::git::gcts::Record;
use adtbox_sdk::{Output, Result, action, arguments};
use serde_json::Value;

use crate::backend::Backend::{self, Abapgit, Gcts};
use crate::backend::repositories;
use crate::gcts;

/// A heading, and the fields that can fill its column.
type Column = (&'static str, &'static [&'static str]);

fn cell(record: &Record, fields: &[&str]) -> String {
    match fields.iter().find_map(|field| record.get(*field)) {
        Some(Value::String(text)) => text.clone(),
        other => other.map(Value::to_string).unwrap_or_default(),
    }
}

fn show<const N: usize>(records: Vec<Record>, what: &str, columns: [Column; N]) -> Result<Output> {
    let rows = records.iter().map(|record| columns.map(|(_, fields)| cell(record, fields)));
    let text = if records.is_empty() { format!("gCTS lists no {what}.") } else { table(columns.map(|it| it.0), rows) };
    Output::text(text).with_data(&Gcts.answer(records))
}

#[arguments]
pub struct List {
    /// The default is gcts if the system has it.
    backend: Option<Backend>,
}

/// A line for each repository.
#[action(effects(read), features("abapgit", "gcts"), idempotent)]
pub fn list_repos(List { backend }: List) -> Result<Output> {
    if Backend::or_default(backend)? == Gcts {
        let columns: [Column; 4] =
            [("ID", &["rid"]), ("BRANCH", &["branch"]), ("STATUS", &["status"]), ("URL", &["url"])];
        let note = backend.is_none().then(|| "this is the list of gCTS; --backend abapgit gives abapGit's".to_owned());
        return Ok(show(gcts::repositories()?, "repositories", columns)?.with_notes(note));
    }
    let all = repositories()?;
    let rows = all.iter().cloned().map(|it| [it.key, it.package, it.branch_name, it.url]);
    let text = if all.is_empty() {
        "No package is linked.".to_owned()
    } else {
        table(["KEY", "PACKAGE", "BRANCH", "URL"], rows)
    };
    Output::text(text).with_data(&Abapgit.answer(all))
}

/// The user, and a line for each permission.
#[action(effects(read), features("gcts"), idempotent)]
pub fn whoami() -> Result<Output> {
    let document = Value::Object(gcts::user()?);
    let user = &document["user"];
    let scopes = user["scope"]["system"].as_array().into_iter().flatten().filter_map(Value::as_object);
    let scopes = table(["SCOPE", "LEVEL"], scopes.map(|scope| [cell(scope, &["scope"]), cell(scope, &["level"])]));
    let name = printable_line(user["user"].as_str().unwrap_or("gCTS names no user."));
    Output::text(format!("{name}\n\n{scopes}")).with_data(&Gcts.answer(&document))
}

#[arguments]
pub struct Config {
    /// A gCTS repository's id.
    repo: Option<String>,
}

/// A line for each setting.
#[action(effects(read), features("gcts"), idempotent)]
pub fn config(Config { repo }: Config) -> Result<Output> {
    let columns: [Column; 3] = [("KEY", &["key", "ckey"]), ("VALUE", &["value"]), ("CATEGORY", &["category"])];
    show(gcts::config(repo.as_deref())?, "settings", columns)
}

#[arguments]
pub struct Repo {
    /// A gCTS repository's id.
    repo: String,
}

/// A line for each branch.
#[action(effects(read), features("gcts"), idempotent)]
pub fn branches(Repo { repo }: Repo) -> Result<Output> {
    show(gcts::branches(&repo)?, "branches", [("NAME", &["name"]), ("TYPE", &["type"]), ("REF", &["ref"])])
}

/// A line for each object.
#[action(effects(read), features("gcts"), idempotent)]
pub fn objects(Repo { repo }: Repo) -> Result<Output> {
    let columns: [Column; 3] = [("TYPE", &["type"]), ("NAME", &["object"]), ("DESCRIPTION", &["description"])];
    show(gcts::objects(&repo)?, "objects", columns)
}

#[arguments]
pub struct History {
    /// A gCTS repository's id.
    repo: String,
    /// How many commits to show.
    #[arg(default = 20, min = 1)]
    limit: u32,
}

/// A line for each commit.
#[action(effects(read), features("gcts"), idempotent)]
pub fn history(History { repo, limit }: History) -> Result<Output> {
    let columns: [Column; 4] =
        [("COMMIT", &["id"]), ("DATE", &["date"]), ("AUTHOR", &["author"]), ("MESSAGE", &["message"])];
    show(gcts::history(&repo, limit)?, "commits", columns)
}
