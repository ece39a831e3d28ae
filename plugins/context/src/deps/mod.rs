//! The public parts of all that an object uses. Its own sources take one round trip, and so does each
//! level of dependencies, as far as `ARC1_MAX_CONCURRENT` allows.

mod names;
mod own;
mod public;
mod report;

use std::collections::HashSet;

use adtbox_abap::cds::{self, Relation};
use adtbox_abap::{Options, parse};
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, arguments, normalize_source};

use self::names::Names;
use self::report::Report;
use crate::fetch::{self, Source, Wanted};
use crate::limit;
use crate::target::Kind;

#[arguments]
pub struct DepsArguments {
    #[arg(rename = "type")]
    kind: Kind,
    name: String,
    /// Use this instead of the saved source.
    source: Option<String>,
    /// Of a FUNC.
    group: Option<String>,
    /// For each level: 20, up to 100.
    max_deps: Option<u32>,
    /// 1 to 3.
    depth: Option<u32>,
    /// Start with its documentation.
    #[arg(default = true)]
    include_ktd: bool,
}

struct Dependency {
    wanted: Wanted,
    /// How a view uses it.
    role: &'static str,
}

/// the public part of each class, interface and function module that it uses, or a DDLS's sources.
#[action(effects(read), idempotent)]
pub fn deps(arguments: DepsArguments) -> Result<Output> {
    let DepsArguments { kind, name, source, group, max_deps, depth, include_ktd } = arguments;
    if kind == Kind::Table {
        return Err(Error::invalid_argument("`deps` is not for TABL").with_hint("use the action `structure`"));
    }
    let name = ObjectRef::checked_name(&name)?;
    let mut report = Report { is_cds: kind == Kind::View, ..Report::default() };
    let sources = match source {
        Some(source) => vec![("the source".to_owned(), normalize_source(&source))],
        None => own::read(kind, &name, group.as_deref(), include_ktd, &mut report)?,
    };
    let mut level = if report.is_cds {
        sources.iter().flat_map(|(label, text)| used_by_view(label, text, &mut report)).collect()
    } else {
        let names = own::names(sources, &mut report)?;
        report.types.extend(names.types().cloned());
        used_by_code(&names)
    };

    // A function module may have the name of a class.
    let mut seen = HashSet::from([(name.clone(), kind == Kind::Function)]);
    let (max_deps, depth) = (limit(max_deps, 20, 100), limit(depth, 1, 3));
    for reached in 1..=depth {
        level.retain(|it| seen.insert((it.wanted.name.clone(), it.wanted.types == Wanted::FUNCTION)));
        if !report.is_cds {
            level.sort_by_cached_key(|it| (!it.wanted.name.starts_with(['Z', 'Y']), it.wanted.name.clone()));
        }
        report.over_limit.extend(level.drain(max_deps.min(level.len())..).map(|it| it.wanted.name));
        level = resolve(level, reached < depth, &mut report)?;
    }
    Ok(Output::text(report.text(&name)))
}

/// Reads one level into the report, and gives the next.
fn resolve(level: Vec<Dependency>, goes_deeper: bool, report: &mut Report) -> Result<Vec<Dependency>> {
    let wanted: Vec<_> = level.iter().map(|it| it.wanted.clone()).collect();
    let mut next = Vec::new();
    for (Dependency { wanted: Wanted { name, .. }, role }, source) in level.into_iter().zip(fetch::sources(&wanted)?) {
        match source {
            Err(error) => report.failed.push((name, error.message)),
            Ok(Source { object, text }) if report.is_cds => {
                let is_view = object.kind().code == "DDLS";
                if is_view && goes_deeper {
                    next.extend(used_by_view(&name, &text, report));
                }
                report.resolved.push((format!("{name} ({}, {role})", if is_view { "ddls" } else { "table" }), text));
            }
            Ok(Source { object, text }) => {
                let (file, kind) = (parse(&text, &Options::default()), object.kind().code);
                if goes_deeper {
                    let mut names = Names::default();
                    report.doubts.extend(names.collect(&file).map(|error| unparsed(&name, &error)));
                    next.extend(used_by_code(&names));
                }
                let Some(public) = public::public_part(&file, kind) else {
                    report.failed.push((name, "its source holds no definition that the parser can read".to_owned()));
                    continue;
                };
                let methods = if public.methods == 0 { String::new() } else { format!(", {} methods", public.methods) };
                report.resolved.push((format!("{name} ({}{methods})", kind.to_lowercase()), public.text));
            }
        }
    }
    Ok(next)
}

fn used_by_code(names: &Names) -> Vec<Dependency> {
    names.wanted().map(|wanted| Dependency { wanted, role: "" }).collect()
}

fn used_by_view(label: &str, source: &str, report: &mut Report) -> Vec<Dependency> {
    let definition = cds::parse(source);
    report.doubts.extend(definition.errors.first().map(|error| unparsed(label, error)));
    let dependencies = definition.dependencies.into_iter().map(|dependency| {
        let mut before = source.get(..dependency.span.bytes().start).unwrap_or_default().split_whitespace();
        let role = match dependency.relation {
            Relation::Association => "association",
            Relation::Composition => "composition",
            Relation::Extends => "extended",
            _ if before.next_back().is_some_and(|word| word.eq_ignore_ascii_case("on")) => "projection_base",
            _ => "data_source",
        };
        Dependency { wanted: Wanted { name: dependency.name.to_uppercase(), types: Wanted::DATA_SOURCE }, role }
    });
    dependencies.collect()
}

fn unparsed(label: &str, error: &adtbox_abap::Error) -> String {
    let line = error.span.start.line;
    format!("Line {line} of {label} could not be parsed, so a dependency may be missing: {:.200}", error.message)
}
