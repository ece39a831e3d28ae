//! One decision on a query's sources, and its one event in the audit log.

use std::collections::BTreeSet;
use std::time::Instant;

use adtbox_adt::{Error, Result, code};
use adtbox_policy::{Authority, DataRequest, Lineage, Objection, SourceList};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::lineage::{Failure, Research};
use crate::Dispatcher;
use crate::audit::{Event, Level};
use crate::call::Call;

/// It never holds a statement or a row.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Decision<'a> {
    decision: &'a str,
    decision_id: &'a str,
    code: Option<&'a str>,
    executed: bool,
    direct_roots: &'a [String],
    matched_source: Option<&'a str>,
    source_path: Option<&'a [String]>,
    reason: Option<&'a str>,
    policy_fingerprint: String,
    metadata_requests: usize,
    graph_nodes: usize,
    duration_ms: u128,
}

impl Call {
    /// Gives the lineage that clears the request. Nothing is kept for the next one.
    pub(super) async fn decide(&self, request: &DataRequest) -> Result<Lineage> {
        let (started, mut research) = (Instant::now(), Research::default());
        let outcome = research.clear(self, request).await;
        let record = |objection: Option<&Objection>| self.record(request.sources(), &research, started, objection);
        match outcome {
            Ok(()) => {
                record(None);
                Ok(research.lineage)
            }
            Err(Failure::Objection(objection)) => {
                let id = record(Some(&objection));
                Err(objection.into_error(&id))
            }
            Err(Failure::Other(error)) => {
                let reason = format!("the look-up of metadata ended with {}", error.code);
                record(Some(&Objection::new(code::DATA_LINEAGE_UNRESOLVED, reason, Vec::new())));
                Err(error)
            }
        }
    }

    /// Where sources are listed, a statement that could never be sent is a decision too.
    pub(super) fn refuse_statement(&self, error: Error) -> Error {
        if !error.is(code::DATA_SQL_UNSUPPORTED) || !self.authority.lists_sources() {
            return error;
        }
        let objection = Objection::new(code::DATA_SQL_UNSUPPORTED, error.message, Vec::new());
        let id = self.record(&[], &Research::default(), Instant::now(), Some(&objection));
        Error { hint: error.hint, ..objection.into_error(&id) }
    }

    /// Gives the id by which a refusal is found in the log.
    fn record(&self, roots: &[String], research: &Research, started: Instant, objection: Option<&Objection>) -> String {
        let id = format!("dsp_{:016x}", getrandom::u64().unwrap_or_default());
        let decision = Decision {
            decision: if objection.is_some() { "deny" } else { "allow" },
            decision_id: &id,
            code: objection.map(|it| it.code),
            executed: objection.is_none(),
            direct_roots: roots,
            matched_source: objection.and_then(|it| it.matched.as_deref()),
            source_path: objection.map(|it| &it.path[..]).filter(|path| !path.is_empty()),
            reason: objection.map(|it| it.reason.as_str()),
            policy_fingerprint: fingerprint(&self.authority),
            metadata_requests: research.requests,
            graph_nodes: research.graph_nodes,
            duration_ms: started.elapsed().as_millis(),
        };
        let level = if objection.is_some() { Level::Warn } else { Level::Info };
        self.scope.audit.emit(level, &Event::DataSourcePolicyDecision(decision));
        id
    }
}

impl Dispatcher {
    /// For a server's log, which must not show the names. Nothing if no sources are listed.
    pub fn data_policy_summary(&self) -> Option<String> {
        let authority = self.authority(&self.registry(), None);
        let (blocked, allowed) = (blocked(&authority).len(), authority.allowed_sources().count());
        authority.lists_sources().then(|| {
            let fingerprint = fingerprint(&authority);
            format!(
                "data source policy: on, {blocked} blocked, {allowed} list(s) of allowed, fingerprint {fingerprint}"
            )
        })
    }
}

fn blocked(authority: &Authority) -> BTreeSet<&str> {
    authority.blocked_sources().flat_map(SourceList::names).collect()
}

/// The same for the same names, whatever their order.
fn fingerprint(authority: &Authority) -> String {
    let allowed = authority.allowed_sources().map(|list| list.names().collect::<BTreeSet<_>>());
    let lists = [blocked(authority)].into_iter().chain(allowed).map(|names| Vec::from_iter(names).join(","));
    format!("{:.16x}", Sha256::digest(lists.collect::<Vec<_>>().join(";")))
}
