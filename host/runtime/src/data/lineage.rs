//! Asks SAP what lies behind the names in a query, a level at a time, until the gate has its answer.

use adtbox_adt::reply::data::{GraphNode, NodeKind, Row, Table};
use adtbox_adt::{Error, code};
use adtbox_policy::{Catalog, DataRequest, Lineage, Objection, Source, SourceList};
use futures_util::future::join_all;

use crate::call::Call;

const MAX_LEVELS: usize = 16;

#[derive(Default)]
pub(super) struct Research {
    pub lineage: Lineage,
    pub requests: usize,
    pub graph_nodes: usize,
}

pub(super) enum Failure {
    Objection(Objection),
    /// Such as a failed logon, which keeps its own code.
    Other(Error),
}

impl Research {
    pub async fn clear(&mut self, call: &Call, request: &DataRequest) -> Result<(), Failure> {
        for _ in 0..MAX_LEVELS {
            let unexplained = call.authority.screen(request, &self.lineage).map_err(Failure::Objection)?;
            if unexplained.is_empty() {
                return Ok(());
            }
            self.explain(call, unexplained).await?;
        }
        let reason = format!("replacement objects are nested more than {MAX_LEVELS} deep");
        Err(Failure::Objection(Objection::new(code::DATA_LINEAGE_UNRESOLVED, reason, Vec::new())))
    }

    async fn explain(&mut self, call: &Call, mut names: Vec<String>) -> Result<(), Failure> {
        let tables = self.catalog(call, Catalog::Tables, &names).await?;
        names.retain(|name| {
            let table = only_row(&tables, "TABNAME", name).and_then(stored_table);
            table.map(|table| self.lineage.insert(name.clone(), table)).is_none()
        });
        if names.is_empty() {
            return Ok(());
        }
        let entities = self.catalog(call, Catalog::CdsSources, &names).await?;
        let mut views = Vec::new();
        for name in names {
            match only_row(&entities, "OBJECTNAME", &name) {
                Some(row) => views.push((name, row.get("DDLNAME").trim())),
                None if only_row(&tables, "TABNAME", &name).is_some() => {
                    self.doubt(&name, "is a classic view or a structure, whose tables are not known");
                }
                None => self.doubt(&name, "is not an active table or CDS entity"),
            }
        }
        self.requests += views.len();
        let graphs = join_all(views.iter().map(|(_, source)| call.look_up(GraphNode::request(source)))).await;
        for ((name, source), reply) in views.into_iter().zip(graphs) {
            let root =
                reply.and_then(GraphNode::parse).map_err(|error| failure(error, "the dependency graph", &name))?;
            if !root.names.contains(&name) {
                self.doubt(&name, "is not the root of the dependency graph that SAP gives for it");
            }
            self.add_view(&name, &root);
            self.source(&name).aliases.insert(source.to_owned());
        }
        Ok(())
    }

    /// Its tables stay unexplained, since each may have a replacement object.
    fn add_view(&mut self, name: &str, node: &GraphNode) {
        self.graph_nodes += 1;
        match &node.kind {
            NodeKind::View if node.children.is_empty() => self.doubt(name, "is a view for which SAP names no source"),
            NodeKind::View => {}
            NodeKind::Table => self.doubt(name, "is both a table and a view in SAP's metadata"),
            NodeKind::Absent => self.doubt(name, "is not in the database"),
            NodeKind::Other(kind) => {
                self.doubt(name, &format!("is of the kind `{kind:.40}`, whose sources are not known"))
            }
        }
        self.source(name).aliases.extend(node.names.iter().cloned());
        for child in &node.children {
            match child.names.first().filter(|_| child.names.iter().all(|name| SourceList::entry(name).is_ok())) {
                None => self.doubt(name, "reads a source without a valid name"),
                Some(_) if child.kind == NodeKind::Table && child.children.is_empty() => {
                    self.graph_nodes += 1;
                    self.source(name).reads.extend(child.names.iter().cloned());
                }
                Some(view) => {
                    self.source(name).reads.insert(view.clone());
                    self.add_view(view, child);
                }
            }
        }
    }

    fn source(&mut self, name: &str) -> &mut Source {
        self.lineage.entry(name.to_owned()).or_default()
    }

    fn doubt(&mut self, name: &str, why: &str) {
        self.source(name).doubt = Some(why.to_owned());
    }

    /// The blocklist binds these reads too.
    async fn catalog(&mut self, call: &Call, catalog: Catalog, names: &[String]) -> Result<Table, Failure> {
        let request = DataRequest::catalog(&call.authority, catalog, names).map_err(Failure::Other)?;
        call.authority.screen(&request, &self.lineage).map_err(|mut objection| {
            objection.reason.push_str(", and it is needed to find what a query reads");
            Failure::Objection(objection)
        })?;
        self.requests += 1;
        let read = async {
            call.count_request()?;
            let approved = call.authority.approve_data(&request, &Lineage::new())?;
            request.table(call.send_within_budget(&approved).await?)
        };
        let mut error = match read.await {
            Ok(table) => return Ok(table),
            Err(error) => error,
        };
        // The ABAP Environment shows none of SAP's own tables, to anybody.
        if error.is(code::SAP_HTTP_ERROR) && call.is_cloud().await == Ok(true) {
            error.code = code::CAPABILITY_NOT_AVAILABLE.into();
        }
        Err(failure(error, &request.sources().concat(), names.first().map_or("", String::as_str)))
    }
}

fn only_row<'a>(table: &'a Table, key: &str, name: &str) -> Option<Row<'a>> {
    let mut rows = table.rows().filter(|row| row.get(key).trim() == name);
    rows.next().filter(|_| rows.next().is_none())
}

/// Nothing for a view or a structure.
fn stored_table(row: Row) -> Option<Source> {
    let value = |column| Some(row.get(column).trim().to_owned()).filter(|value| !value.is_empty());
    let container = value("SQLTAB");
    let doubt = match row.get("TABCLASS").trim() {
        "TRANSP" | "POOL" | "CLUSTER" if row.cells().all(|(column, _)| column.name != "VIEWREF") => {
            Some("may have a replacement object")
        }
        "TRANSP" => value("VIEWREF_ERR").map(|_| "has a replacement object with an error"),
        "POOL" | "CLUSTER" => container.is_none().then_some("lies in a pool or cluster that SAP does not name"),
        _ => return None,
    };
    Some(Source {
        aliases: container.into_iter().collect(),
        reads: value("VIEWREF").into_iter().collect(),
        doubt: doubt.map(String::from),
    })
}

/// SAP's own words stay out, since they could tell of tables that the caller may not see.
fn failure(error: Error, what: &str, name: &str) -> Failure {
    let (code, outcome) = match &*error.code {
        code::CAPABILITY_NOT_AVAILABLE => (code::DATA_POLICY_UNAVAILABLE, "does not offer"),
        code::SAP_HTTP_ERROR | code::NOT_FOUND => (code::DATA_LINEAGE_UNRESOLVED, "did not let this user read"),
        code::SAP_INVALID_RESPONSE => (code::DATA_LINEAGE_UNRESOLVED, "gave no readable reply for"),
        _ => return Failure::Other(error),
    };
    let reason = format!("SAP {outcome} {what}, which tells what a query reads");
    Failure::Objection(Objection::new(code, reason, vec![name.to_owned()]))
}
