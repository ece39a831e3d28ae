//! A coverage measurement, as a tree of totals and statement by statement.

use super::{element, link_below, object_sets};
use crate::xml::{Element, ns};
use crate::{AdtPath, Error, ObjectRef, Request, Response, Result};

const NAMESPACE: &str = "http://www.sap.com/adt/cov";
const XML: &str = "application/xml";

#[derive(Debug)]
pub struct CoverageTree {
    /// Each repeats the totals of all below it.
    pub nodes: Vec<CoverageNode>,
    /// Asks for the [`StatementHit`]s, if SAP links to any.
    pub statements: Option<Request>,
}

#[derive(Debug)]
pub struct CoverageNode {
    pub name: String,
    /// Such as `CLAS/OM`, which 7.50 extends by the visibility.
    pub kind: String,
    pub metrics: Metrics,
    pub children: Vec<CoverageNode>,
}

/// A metric is absent if SAP left it out or its numbers make no sense.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Metrics {
    pub statement: Option<Count>,
    pub branch: Option<Count>,
    pub procedure: Option<Count>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub executed: u64,
    pub total: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub struct StatementHit {
    /// The source, without a fragment.
    pub uri: String,
    pub line: u32,
    /// At least this often.
    pub hits: u64,
    /// Each condition has two branches.
    pub branches: Count,
}

impl CoverageTree {
    pub fn request(measurement: &AdtPath, objects: &[ObjectRef]) -> Request {
        let body = Element::new(NAMESPACE, "query").with_children([object_sets(objects)]);
        Request::post(measurement.clone()).accept(XML).body(XML, body.to_xml())
    }

    pub fn parse(response: Response) -> Result<Self> {
        let root = response.xml()?.expecting(NAMESPACE, "result")?;
        let bulk =
            link(&root, "/bulkstatements").and_then(|it| link_below(it, &["runtime/traces/coverage/results"]).ok());
        let mut wanted = Vec::new();
        collect_statement_links(&root, &mut wanted);
        let statements = bulk.filter(|_| !wanted.is_empty()).map(|path| {
            let body = Element::new(NAMESPACE, "statementsBulkRequest").with_children(wanted);
            Request::post(path).body(XML, body.to_xml())
        });
        Ok(Self { nodes: nodes_of(&root), statements })
    }
}

fn link<'a>(parent: &'a Element, relation_end: &str) -> Option<&'a str> {
    parent.children("link").find(|link| link.plain("rel").ends_with(relation_end)).map(|link| link.plain("href"))
}

fn collect_statement_links(parent: &Element, requests: &mut Vec<Element>) {
    for node in parent.select("nodes/node") {
        requests.extend(link(node, "/statements").map(|href| element(ns::NONE, "statementsRequest", &[("get", href)])));
        collect_statement_links(node, requests);
    }
}

fn nodes_of(parent: &Element) -> Vec<CoverageNode> {
    let node = |node: &Element| {
        let about = |name| node.child("objectReference").map_or("", |reference| reference.core(name)).to_owned();
        let count = |metric| {
            let found = node.select("coverages/coverage").into_iter().find(|it| it.plain("type") == metric)?;
            let [executed, total] = ["executed", "total"].map(|name| found.plain(name).parse::<u32>().ok());
            Some(Count { executed: executed?.into(), total: total?.into() }).filter(|it| it.executed <= it.total)
        };
        CoverageNode {
            name: about("name"),
            kind: about("type"),
            metrics: Metrics { statement: count("statement"), branch: count("branch"), procedure: count("procedure") },
            children: nodes_of(node),
        }
    };
    parent.select("nodes/node").into_iter().map(node).collect()
}

impl StatementHit {
    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let root = response.xml()?.expecting(NAMESPACE, "statementsBulkResponse")?;
        let hits = root.select("statementsResponse/statement").into_iter().map(Self::of);
        hits.collect::<Option<_>>().ok_or_else(|| Error::invalid_response("a statement lacks its place or its count"))
    }

    fn of(statement: &Element) -> Option<Self> {
        // SAP writes `>= 3` where it knows no exact count.
        let times =
            |element: &Element, name| element.plain(name).trim_start_matches(['>', '=', ' ']).parse::<u64>().ok();
        let (uri, position) = statement.child("objectReference")?.core("uri").split_once("#start=")?;
        let outcomes =
            statement.children("branch").flat_map(|it| ["executedTrue", "executedFalse"].map(|name| times(it, name)));
        let branches =
            outcomes.flatten().fold(Count::default(), |sum, times| sum + Count { executed: times.min(1), total: 1 });
        Some(Self {
            uri: uri.to_owned(),
            line: position.split([',', ';']).next()?.parse().ok()?,
            hits: times(statement, "executed")?,
            branches,
        })
    }
}

impl std::ops::Add for Count {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { executed: self.executed + other.executed, total: self.total + other.total }
    }
}
