//! What a CDS view is built on, and what a change to it would reach.

mod downstream;
mod siblings;

use std::collections::BTreeSet;

use adtbox_abap::cds::{self, Relation};
use adtbox_sdk::reply::SearchHit;
use adtbox_sdk::reply::navigation::Usage;
use adtbox_sdk::{ObjectRef, Output, Part, Response, Result, action, adt, arguments};
use serde::Serialize;

use self::downstream::Downstream;
use self::siblings::{Analysis, Siblings};
use crate::diagram::{Diagram, Format};
use crate::fetch::tolerate;
use crate::limit;
use crate::target::{Kind, naming};

#[arguments]
pub struct ImpactArguments {
    #[arg(rename = "type")]
    kind: Option<Kind>,
    name: String,
    /// impact: 50 of each kind.
    max_results: Option<u32>,
    #[arg(default = false)]
    include_indirect: bool,
    /// Compare metadata extensions with like-named views.
    #[arg(default = true)]
    sibling_check: bool,
    /// 4, up to 10.
    sibling_max_candidates: Option<u32>,
    /// For impact.
    #[arg(default = "json")]
    format: Format,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Named {
    name: String,
}

#[derive(Default, Serialize)]
struct Upstream {
    tables: BTreeSet<Named>,
    views: BTreeSet<Named>,
    associations: BTreeSet<Named>,
    compositions: BTreeSet<Named>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    upstream_count: usize,
    downstream_total: usize,
    downstream_direct: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Impact<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    upstream: Upstream,
    downstream: Downstream,
    summary: Summary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    truncated_buckets: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    consistency_hints: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sibling_extension_analysis: Option<Analysis>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

/// what a DDLS reads, and the views, RAP objects and code that a change would reach.
#[action(effects(read), idempotent)]
pub fn impact(arguments: ImpactArguments) -> Result<Output> {
    Kind::View.expect(arguments.kind, "impact")?;
    let view = ObjectRef::new("DDLS", &arguments.name, None)?;
    let [source, users] = adt::send_each([view.source_request(Part::Main), Usage::request(&view.path().to_string())]);
    let source = source.and_then(Response::source).map_err(|error| naming(&view, error))?;
    let mut downstream = Downstream::of(Usage::parse_all(users?)?, arguments.include_indirect);

    let mut warnings = Vec::new();
    let upstream = Upstream::of(&source, &mut warnings)?;
    let siblings = Siblings {
        view: &view,
        own_extensions: downstream.metadata_extensions(),
        max_candidates: limit(arguments.sibling_max_candidates, 4, 10),
        include_indirect: arguments.include_indirect,
    };
    let analysis = if arguments.sibling_check { siblings.compare(&mut warnings)? } else { None };

    let most = limit(arguments.max_results, 50, 1000);
    let truncated_buckets = downstream.truncate(most);
    let impact = Impact {
        name: view.name(),
        kind: "DDLS",
        summary: Summary {
            upstream_count: upstream.all().count(),
            downstream_total: downstream.summary.total,
            downstream_direct: downstream.summary.direct,
        },
        upstream,
        downstream,
        hint: (!truncated_buckets.is_empty()).then(|| {
            format!("Only {most} are shown of: {}. maxResults can be up to 1000.", truncated_buckets.join(", "))
        }),
        truncated_buckets,
        consistency_hints: analysis.iter().filter_map(Analysis::finding).collect(),
        sibling_extension_analysis: analysis,
        warnings,
    };
    arguments.format.output(&impact, || impact.diagram())
}

impl Upstream {
    /// No name tells a table from a view, so SAP's search is asked.
    fn of(source: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let definition = cds::parse(source);
        let doubt = |line| format!("Line {line} could not be parsed, so `upstream` may lack something.");
        warnings.extend(definition.errors.first().map(|error| doubt(error.span.start.line)));
        let (mut upstream, mut data_sources) = (Self::default(), BTreeSet::new());
        for dependency in definition.dependencies {
            let list = match dependency.relation {
                Relation::Association => &mut upstream.associations,
                Relation::Composition => &mut upstream.compositions,
                _ => &mut data_sources,
            };
            list.insert(Named { name: dependency.name.to_uppercase() });
        }
        let replies = adt::send_all(data_sources.iter().map(|it| SearchHit::request(&it.name, 100)));
        for (named, reply) in data_sources.into_iter().zip(replies) {
            let (name, hits) = (&named.name, tolerate(reply.and_then(SearchHit::parse_all))?);
            let mut exact = hits.iter().flatten().filter(|hit| hit.object_name.eq_ignore_ascii_case(name)).peekable();
            if exact.peek().is_none() {
                let why = hits.as_ref().err().map_or("the search does not find it", |error| &error.message);
                warnings.push(format!("{name} is listed as a view, but may be a table: {why}"));
            }
            let is_table = exact.any(|hit| hit.object_type.starts_with("TABL"));
            if is_table { &mut upstream.tables } else { &mut upstream.views }.insert(named);
        }
        Ok(upstream)
    }

    fn all(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let lists = [
            (&self.tables, "table"),
            (&self.views, "view"),
            (&self.associations, "association"),
            (&self.compositions, "composition"),
        ];
        lists.into_iter().flat_map(|(list, role)| list.iter().map(move |it| (it.name.as_str(), role)))
    }
}

impl Impact<'_> {
    fn diagram(&self) -> Diagram {
        let mut diagram = Diagram::default();
        let view = diagram.node(self.name, "DDLS/DF");
        for (name, role) in self.upstream.all() {
            let used = diagram.node(name, role);
            diagram.arrow(view, used);
        }
        for user in self.downstream.all() {
            let user = diagram.node(&user.name, &user.kind);
            diagram.arrow(user, view);
        }
        diagram.gaps = self.hint.iter().chain(&self.consistency_hints).chain(&self.warnings).cloned().collect();
        diagram
    }
}
