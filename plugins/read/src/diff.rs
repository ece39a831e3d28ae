//! The differences between two versions of one source.

use adtbox_sdk::reply::VersionFeed;
use adtbox_sdk::{
    AdtPath, Command, Error, Flag, ObjectRef, Output, Part, Request, Result, Tool, Verdict, action, adt, arguments,
    code, pretty_json,
};
use serde::Serialize;

use crate::patch::Patch;
use crate::source::{Format, SourceArguments, naming};
use crate::versions;

pub const TOOL: Tool = Tool::new("DiffCommand", "Compare versions.", &[JUDGE]).selector("type").command_only("SAPRead");

pub const COMMAND: Command = Command::new("diff", "DiffCommand", "Compare two versions of a source")
    .positionals(&["type", "name"])
    .flags(&[Flag::new("fail-on-diff", "check").sets("true").description("The same as --check.")]);

#[arguments]
#[derive(PartialEq)]
pub enum Form {
    Text,
    Json,
}

#[arguments]
pub struct DiffArguments {
    #[arg(rename = "type")]
    kind: String,
    /// The object's name.
    name: String,
    /// The old version: active, inactive, or the id or uri of a revision.
    #[arg(default = "active")]
    from: String,
    /// The new version, in the same forms.
    #[arg(default = "inactive")]
    to: String,
    /// What to call the old version.
    from_label: Option<String>,
    /// What to call the new version.
    to_label: Option<String>,
    /// The include of a class: definitions, implementations, macros or testclasses.
    include: Option<String>,
    /// The function group of a FUNC (searched for if omitted) or INCL.
    group: Option<String>,
    /// Exit 1 if there are differences.
    #[arg(default = false)]
    check: bool,
    /// `json` adds the counts as fields.
    #[arg(default = "text")]
    format: Form,
}

/// Differences fail only if asked to.
#[action(
    names("PROG", "INCL", "CLAS", "INTF", "FUGR", "FUNC", "DDLS", "DCLS", "DDLX", "BDEF", "SRVD", "TABL"),
    effects(read),
    idempotent
)]
fn judge(arguments: DiffArguments) -> Result<Output> {
    if arguments.include.is_some() && arguments.kind != "CLAS" {
        return Err(Error::new(code::USAGE_ERROR, "only a class has an --include"));
    }
    let diff = Diff::of(&arguments)?;
    let text = match arguments.format {
        Form::Text => diff.text().trim_end_matches('\n').to_owned(),
        Form::Json => pretty_json(&diff)?,
    };
    let verdict = if arguments.check && diff.has_differences { Verdict::Failed } else { Verdict::Passed };
    Output::text(text).with_verdict(verdict).with_data(&diff)
}

/// SAPRead's `action=diff`.
pub fn read(arguments: SourceArguments) -> Result<Output> {
    let SourceArguments { kind, name, from, to, from_label, to_label, include, group, format, .. } = arguments;
    let (from, to) = (from.unwrap_or_else(|| "active".into()), to.unwrap_or_else(|| "inactive".into()));
    let arguments =
        DiffArguments { kind, name, from, to, from_label, to_label, include, group, check: false, format: Form::Text };
    let diff = Diff::of(&arguments)?;
    if format == Format::Structured { Output::json(&diff) } else { Output::text(diff.text()).with_data(&diff) }
}

enum Version {
    Stored(&'static str),
    Revision(u32),
    Uri(AdtPath),
}

impl Version {
    fn parse(given: &str) -> Result<Self> {
        let given = given.trim();
        let stored = ["active", "inactive"].into_iter().find(|name| name.eq_ignore_ascii_case(given));
        let revision = given.parse().ok().filter(|_| !given.starts_with('+'));
        let named = stored.map(Self::Stored).or(revision.map(Self::Revision));
        named.map_or_else(|| versions::revision_path(given).map(Self::Uri), Ok).map_err(|error| {
            let hint = "a version is active, inactive, or the id or uri of a revision that type VERSIONS lists";
            if given.contains('/') { error } else { Error::invalid_argument(format!("`{given:.80}` is not a version")) }
                .with_hint(hint)
        })
    }

    fn request(&self, object: &ObjectRef, part: Part, history: Option<&VersionFeed>) -> Result<Request> {
        let path = match self {
            Self::Stored(version) => return Ok(object.source_request(part).query("version", version)),
            Self::Uri(path) => own_link(object, path)?,
            Self::Revision(number) => revision_link(object, *number, history)?,
        };
        Ok(Request::get(path).accept("text/plain"))
    }
}

/// Another object's source would be shown under this one's name, and past a deny rule for its type.
fn own_link(object: &ObjectRef, path: &AdtPath) -> Result<AdtPath> {
    let owner = ObjectRef::owning(&path.to_string());
    let is_own = owner.is_some_and(|it| (it.kind().code, it.name()) == (object.kind().code, object.name()));
    is_own.then(|| path.clone()).ok_or_else(|| Error::invalid_argument(format!("`{path}` is no version of {object}")))
}

fn revision_link(object: &ObjectRef, number: u32, history: Option<&VersionFeed>) -> Result<AdtPath> {
    let revisions = || history.into_iter().flat_map(|feed| &feed.revisions);
    match revisions().filter(|revision| revision.id.parse() == Ok(number)).collect::<Vec<_>>()[..] {
        [] => {
            let ids: Vec<_> = revisions().map(|revision| revision.id.as_str()).collect();
            let hint = if ids.is_empty() { "it has none".to_owned() } else { format!("it has {}", ids.join(", ")) };
            Err(Error::new(code::NOT_FOUND, format!("{object} has no revision {number:05}")).with_hint(hint))
        }
        [revision] => versions::revision_path(&revision.uri).map_err(Error::invalid_response),
        _ => Err(Error::invalid_response(format!("it lists revision {number:05} more than once"))),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Diff<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    name: String,
    from: &'a str,
    to: &'a str,
    from_label: String,
    to_label: String,
    identical: bool,
    has_differences: bool,
    added: usize,
    removed: usize,
    diff: String,
}

impl<'a> Diff<'a> {
    fn of(arguments: &'a DiffArguments) -> Result<Self> {
        let DiffArguments { kind, from, to, .. } = arguments;
        let [old, new] = sources(arguments).map_err(|error| match &*error.code {
            code::SAP_INVALID_RESPONSE => Error { code: code::CHECK_INCOMPLETE.into(), ..error },
            _ => error,
        })?;
        // A line break in a label would pose as a line of the patch.
        let label = |label: &Option<String>, version| label.as_ref().unwrap_or(version).replace(char::is_control, " ");
        let (from_label, to_label) = (label(&arguments.from_label, from), label(&arguments.to_label, to));
        let (name, identical) = (ObjectRef::checked_name(&arguments.name)?, old == new);
        let titles = [&from_label, &to_label].map(|label| format!("{name} ({label})"));
        let Patch { text: diff, added, removed } = Patch::between([&old, &new], [&titles[0], &titles[1]]);
        Ok(Self {
            kind,
            name,
            from,
            to,
            from_label,
            to_label,
            identical,
            has_differences: !identical,
            added,
            removed,
            diff,
        })
    }

    fn text(&self) -> String {
        let Self { kind, name, from_label, to_label, added, removed, diff, .. } = self;
        if self.identical {
            return format!("No differences between {from_label} and {to_label} for {kind} {name}.");
        }
        format!("Diff {kind} {name}: {from_label} → {to_label}  (+{added} -{removed})\n\n{diff}")
    }
}

fn sources(DiffArguments { kind, name, from, to, include, group, .. }: &DiffArguments) -> Result<[String; 2]> {
    let versions = [Version::parse(from)?, Version::parse(to)?];
    let part = include.as_deref().filter(|_| kind == "CLAS").map_or(Ok(Part::Main), Part::parse)?;
    match read_both(&adt::locate(kind, name, group.as_deref())?, part, &versions) {
        // Structures have an endpoint of their own, which on 7.50 serves the tables too.
        Err(table) if kind == "TABL" && table.is_absent() => {
            read_both(&ObjectRef::new("TABL/DS", name, None)?, part, &versions)
                .map_err(|structure| if structure.is_absent() && table.is(code::NOT_FOUND) { table } else { structure })
        }
        sources => sources,
    }
}

fn read_both(object: &ObjectRef, part: Part, [from, to]: &[Version; 2]) -> Result<[String; 2]> {
    let needs_history = [from, to].iter().any(|version| matches!(version, Version::Revision(_)));
    let history = needs_history.then(|| versions::history(object, part)).transpose()?;
    let requests = [from.request(object, part, history.as_ref())?, to.request(object, part, history.as_ref())?];
    let [old, new] = adt::send_each(requests).map(|reply| match reply?.ok() {
        Ok(reply) if reply.status == 200 => reply.source(),
        Ok(reply) => Err(Error::invalid_response(format!("it has the status {} and no source", reply.status))),
        Err(error) if error.is_absent() && part != Part::Main => {
            Err(Error { message: format!("the {} include of {object} was not found. {error}", part.as_str()), ..error })
        }
        Err(error) => Err(naming(object, error)),
    });
    let (old, new) = (old?, new?);
    // Only an include can be empty, and two replies that were emptied on the way must not pass as equal.
    if old.is_empty() && new.is_empty() && part == Part::Main && object.kind().code != "INCL" {
        return Err(Error::invalid_response(format!("both versions of {object} are empty")));
    }
    Ok([old, new])
}
