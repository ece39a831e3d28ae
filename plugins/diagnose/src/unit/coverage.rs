//! Coverage totals, as results show them.

use adtbox_sdk::reply::unit::{Count, CoverageNode, Metrics};
use serde::Serialize;

const MAX_METHODS: usize = 50;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    #[serde(flatten)]
    pub shares: Shares,
    /// The worst first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub methods_below_full: Vec<Method>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unavailable {
    MeasurementNotReported,
    RequestFailed,
    NoValidMetrics,
}

#[derive(Debug, Serialize)]
pub struct Method {
    pub method: String,
    #[serde(flatten)]
    pub shares: Shares,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Shares {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement: Option<Share>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<Share>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub procedure: Option<Share>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Share {
    pub executed: u64,
    pub total: u64,
    pub percent: f64,
}

impl Share {
    fn of(Count { executed, total }: Count) -> Self {
        let rounded = (executed as f64 * 1e4 / total.max(1) as f64).round() / 100.0;
        Self { executed, total, percent: if executed < total { rounded.min(99.99) } else { rounded } }
    }

    /// By the exact counts, so that rounding passes no gate.
    pub fn reaches(&self, minimum: f64) -> bool {
        self.executed as f64 * 100.0 >= minimum * self.total as f64 - 1e-6
    }
}

impl Shares {
    fn of(Metrics { statement, branch, procedure }: Metrics) -> Self {
        Self { statement: statement.map(Share::of), branch: branch.map(Share::of), procedure: procedure.map(Share::of) }
    }

    pub fn named(&self) -> [(&'static str, Option<Share>); 3] {
        [("Statement", self.statement), ("Branch", self.branch), ("Procedure", self.procedure)]
    }
}

impl Coverage {
    /// Adds up the top nodes. A metric that one of them lacks is unknown for all.
    pub fn of(nodes: &[CoverageNode]) -> Result<Self, Unavailable> {
        let add = |a: Option<Count>, b: Option<Count>| Some(a? + b?);
        let total = nodes.iter().map(|node| node.metrics).reduce(|a, b| Metrics {
            statement: add(a.statement, b.statement),
            branch: add(a.branch, b.branch),
            procedure: add(a.procedure, b.procedure),
        });
        let total = total.filter(|total| *total != Metrics::default()).ok_or(Unavailable::NoValidMetrics)?;
        let mut methods = Vec::new();
        collect_below_full(nodes, &mut methods);
        methods.sort_by(|(a, _), (b, _)| a.percent.total_cmp(&b.percent).then(b.total.cmp(&a.total)));
        let methods_below_full = methods.into_iter().take(MAX_METHODS).map(|(_, method)| method).collect();
        Ok(Self { shares: Shares::of(total), methods_below_full })
    }
}

fn collect_below_full(nodes: &[CoverageNode], methods: &mut Vec<(Share, Method)>) {
    for node in nodes {
        let statement = node.metrics.statement.filter(|it| node.kind.starts_with("CLAS/OM") && it.executed < it.total);
        let method = || Method { method: node.name.clone(), shares: Shares::of(node.metrics) };
        methods.extend(statement.map(|count| (Share::of(count), method())));
        collect_below_full(&node.children, methods);
    }
}
