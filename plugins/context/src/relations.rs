//! The network around an object, from SAP's Relation Explorer, one round trip for each level.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use adtbox_sdk::reply::navigation::{self, Network, RelatedObject};
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, adt, arguments, code, context};
use serde::Serialize;

use crate::diagram::{Diagram, Format};
use crate::fetch::tolerate;
use crate::limit;
use crate::target::{Target, not_found};

const MAX_EDGES: usize = 100;
const MAX_EXPANSIONS: usize = 8;
const MAX_PACKAGES: usize = 8;
const DEADLINE: Duration = Duration::from_secs(15);

#[arguments]
pub enum Direction {
    Outgoing,
    Incoming,
}

#[arguments]
pub struct RelationsArguments {
    #[arg(rename = "type")]
    kind: String,
    name: String,
    #[arg(default = "outgoing")]
    direction: Direction,
    /// 1 to 3.
    depth: Option<u32>,
    /// relations: 50, up to 100.
    max_results: Option<u32>,
    /// Go deeper only in these.
    expand_packages: Option<Vec<String>>,
    #[arg(default = "json")]
    format: Format,
}

#[derive(Serialize)]
struct Node {
    #[serde(flatten)]
    object: RelatedObject,
    level: usize,
}

/// From the user to what it uses, whichever way the walk went.
#[derive(PartialEq, Serialize)]
struct Edge {
    from: String,
    to: String,
    kind: &'static str,
}

/// A node that was not expanded, though no limit of size or time was reached.
#[derive(Serialize)]
struct Boundary {
    uri: String,
    reason: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Limits {
    nodes: usize,
    depth: usize,
    edges: usize,
    expansions: usize,
    deadline_ms: u128,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Walk {
    direction: navigation::Direction,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    expanded: Vec<String>,
    /// The nodes that a limit or a failure kept from being expanded.
    pending: Vec<String>,
    scope_boundaries: Vec<Boundary>,
    truncation_reasons: BTreeSet<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    limits: Limits,
    #[serde(skip)]
    lookups: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Relations<'a> {
    root: &'a str,
    #[serde(flatten)]
    walk: &'a Walk,
    /// SAP's network lacks dynamic calls and more, so an empty one proves nothing.
    coverage: &'static str,
    summary: Summary,
    truncated: bool,
    observed_at: String,
    metrics: Metrics,
}

#[derive(Serialize)]
struct Summary {
    nodes: usize,
    edges: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Metrics {
    lookups: usize,
    elapsed_ms: u128,
}

/// a graph of what an object uses, or (incoming) is used by.
#[action(effects(read), idempotent)]
pub fn relations(arguments: RelationsArguments) -> Result<Output> {
    let RelationsArguments { kind, name, direction, depth, max_results, expand_packages, format } = arguments;
    let packages = expand_packages.iter().flatten().filter(|name| !name.trim().is_empty());
    let packages = packages.map(|name| ObjectRef::checked_name(name)).collect::<Result<Vec<_>>>()?;
    if packages.len() > MAX_PACKAGES {
        return Err(Error::invalid_argument(format!("`expandPackages` takes at most {MAX_PACKAGES} packages")));
    }
    let direction = match direction {
        Direction::Outgoing => navigation::Direction::Outgoing,
        Direction::Incoming => navigation::Direction::Incoming,
    };
    let started = context::now();
    context::limit_time(DEADLINE);
    let Target { kind, name, uri } = Target::named(Some(&kind), &name)?;
    let network = Network::parse(adt::send(Network::request(&uri, direction))?, &uri, direction);
    let network = network.map_err(|error| match &*error.code {
        code::NOT_FOUND => not_found(&format!("{kind} {name}")),
        code::CAPABILITY_NOT_AVAILABLE => error.with_hint("use the action `references`, or SAPContext"),
        _ => error,
    })?;

    let mut walk = Walk::around(network, direction, limit(max_results, 50, 100), limit(depth, 1, 3));
    (1..=walk.limits.depth).try_for_each(|level| walk.expand(level, &packages))?;
    let elapsed = context::now().duration_since(started).unwrap_or_default();
    let relations = Relations {
        root: &walk.nodes[0].object.uri,
        walk: &walk,
        coverage: "unknown",
        summary: Summary { nodes: walk.nodes.len(), edges: walk.edges.len() },
        truncated: !walk.truncation_reasons.is_empty(),
        observed_at: humantime::format_rfc3339_millis(started).to_string(),
        metrics: Metrics { lookups: walk.lookups, elapsed_ms: elapsed.as_millis() },
    };
    format.output(&relations, || walk.diagram())
}

impl Walk {
    fn around(network: Network, direction: navigation::Direction, nodes: usize, depth: usize) -> Self {
        let mut walk = Self {
            direction,
            nodes: vec![Node { object: network.center.clone(), level: 0 }],
            edges: Vec::new(),
            expanded: Vec::new(),
            pending: Vec::new(),
            scope_boundaries: Vec::new(),
            truncation_reasons: BTreeSet::new(),
            warnings: Vec::new(),
            limits: Limits {
                nodes,
                depth,
                edges: MAX_EDGES,
                expansions: MAX_EXPANSIONS,
                deadline_ms: DEADLINE.as_millis(),
            },
            lookups: 1,
        };
        walk.add(&network.center.uri, network.neighbours, 1);
        walk
    }

    fn expand(&mut self, level: usize, packages: &[String]) -> Result<()> {
        let mut uris = Vec::new();
        for Node { object, .. } in self.nodes.iter().filter(|node| node.level == level) {
            let uri = object.uri.clone();
            let reason = match () {
                () if level == self.limits.depth => "depth",
                // A part of an object, such as an entity in its data definition.
                () if uri.contains('#') => "type",
                () if !packages.is_empty() && !packages.contains(&object.package) => "package",
                () => {
                    uris.push(uri);
                    continue;
                }
            };
            self.scope_boundaries.push(Boundary { uri, reason });
        }
        for uri in uris.split_off(uris.len().min(MAX_EXPANSIONS - self.lookups)) {
            self.postpone(uri, "expansions");
        }
        self.lookups += uris.len();
        let replies = adt::send_all(uris.iter().map(|uri| Network::request(uri, self.direction)));
        for (uri, reply) in uris.into_iter().zip(replies) {
            match tolerate(reply.and_then(|reply| Network::parse(reply, &uri, self.direction)))? {
                Ok(network) => self.add(&uri, network.neighbours, level + 1),
                Err(error) => match &*error.code {
                    code::NOT_FOUND => self.scope_boundaries.push(Boundary { uri, reason: "missing" }),
                    code::CAPABILITY_NOT_AVAILABLE => self.scope_boundaries.push(Boundary { uri, reason: "type" }),
                    code::TIMEOUT => self.postpone(uri, "deadline"),
                    _ => {
                        self.warnings.push(format!("{uri} could not be expanded: {error}"));
                        self.postpone(uri, "errors");
                    }
                },
            }
        }
        Ok(())
    }

    fn postpone(&mut self, uri: String, reason: &'static str) {
        self.pending.push(uri);
        self.truncation_reasons.insert(reason);
    }

    /// The limits are spent on the root's own package first.
    fn add(&mut self, center: &str, mut neighbours: Vec<RelatedObject>, level: usize) {
        self.expanded.push(center.to_owned());
        let home = &self.nodes[0].object.package;
        neighbours.sort_by(|a, b| (a.package != *home, &a.uri).cmp(&(b.package != *home, &b.uri)));
        for object in neighbours {
            let (from, to) = match self.direction {
                navigation::Direction::Outgoing => (center, &*object.uri),
                navigation::Direction::Incoming => (&*object.uri, center),
            };
            let edge = Edge { from: from.to_owned(), to: to.to_owned(), kind: "uses" };
            let is_new = self.nodes.iter().all(|node| node.object.uri != object.uri);
            if self.edges.contains(&edge) {
                continue;
            } else if is_new && self.nodes.len() >= self.limits.nodes {
                self.truncation_reasons.insert("nodes");
            } else if self.edges.len() >= MAX_EDGES {
                self.truncation_reasons.insert("edges");
            } else {
                self.edges.push(edge);
                self.nodes.extend(is_new.then_some(Node { object, level }));
            }
        }
    }

    fn diagram(&self) -> Diagram {
        let mut diagram = Diagram::default();
        let objects = self.nodes.iter().map(|node| &node.object);
        let index: HashMap<_, _> = objects.map(|it| (&it.uri, diagram.node(&it.name, &it.kind))).collect();
        self.edges.iter().for_each(|edge| diagram.arrow(index[&edge.from], index[&edge.to]));
        let reasons: Vec<_> = self.truncation_reasons.iter().copied().collect();
        diagram.gaps.extend((!reasons.is_empty()).then(|| format!("The graph is cut short: {}.", reasons.join(", "))));
        diagram.gaps.extend(self.warnings.iter().cloned());
        diagram
    }
}
