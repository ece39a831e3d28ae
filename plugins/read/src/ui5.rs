//! Deployed UI5 applications.

use adtbox_sdk::reply::ui5::{Application, Deployment, Stored};
use adtbox_sdk::{Error, ObjectRef, Output, Result, Route, action, adt, arguments};
use serde_json::json;

use crate::excerpt::Lines;
use crate::grep::{Block, Pattern};
use crate::source::about;

pub const ROUTES: &[Route] = &[Route::new("GET", Deployment::ROUTE).parameters(&["$format"])];

#[arguments]
pub struct FileArguments {
    name: Option<String>,
    include: Option<String>,
    grep: Option<String>,
    from_line: Option<u32>,
    to_line: Option<u32>,
}

/// UI5 apps; with a name, the folder or file at the path in `include`.
#[action(names("BSP"), effects(read), features("ui5"), idempotent)]
pub fn files(arguments: FileArguments) -> Result<Output> {
    let Some(name) = &arguments.name else {
        let applications = Application::parse_all(adt::send(Application::request())?);
        return Output::list("applications", &applications.map_err(|error| about("the BSP store", error))?);
    };
    let (application, path) = split(name.trim(), arguments.include.as_deref().unwrap_or_default().trim())?;
    let pattern = arguments.grep.as_deref().map(Pattern::new).transpose()?;
    let (request, label) = (Stored::request(&application, &path), format!("BSP {application}/{path}"));
    request.path.check().map_err(|why| Error::invalid_argument(format!("`{path:.200}` cannot be read: {why}")))?;
    let text = match Stored::parse(&application, adt::send(request)?).map_err(|error| about(&label, error))? {
        Stored::Folder(entries) => return Output::list("entries", &entries),
        Stored::File(bytes) => String::from_utf8(bytes).map_err(|_| {
            Error::invalid_argument(format!("{label} is not UTF-8 text")).with_hint("only text files can be read")
        })?,
    };
    let lines = Lines::new(arguments.from_line, arguments.to_line);
    match pattern {
        Some(pattern) => pattern.search(&[Block::plain(&text)], lines),
        None => lines.show(&text, json!({ "type": "BSP", "name": application, "path": format!("/{path}") })),
    }
}

/// The name may go on with a path, as in `/ACME/APP/view`.
fn split(name: &str, include: &str) -> Result<(String, String)> {
    let own_slashes = if name.starts_with('/') { 2 } else { 0 };
    let (application, path) = name.split_at(name.match_indices('/').nth(own_slashes).map_or(name.len(), |(at, _)| at));
    let steps = path.split('/').chain(include.split('/')).filter(|step| !step.is_empty());
    Ok((ObjectRef::checked_name(application)?, Vec::from_iter(steps).join("/")))
}

#[arguments]
pub struct DeploymentArguments {
    name: String,
}

/// a UI5 app's package and description.
#[action(names("BSP_DEPLOY"), effects(read), features("ui5repo"), idempotent)]
pub fn deployment(arguments: DeploymentArguments) -> Result<Output> {
    let name = ObjectRef::checked_name(&arguments.name)?;
    let found = Deployment::parse(adt::send(Deployment::request(&name))?);
    match found.map_err(|error| about(&format!("the deployment of {name}"), error))? {
        Some(deployment) => Output::json(&deployment),
        None => Output::text(format!("App \"{name}\" not found in ABAP Repository."))
            .with_data(&json!({ "name": name, "found": false })),
    }
}
