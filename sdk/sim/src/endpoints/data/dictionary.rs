//! What lies behind a name: the tables DD02L and DDLDEPENDENCY, and the dependency graph of a CDS view.

use std::collections::{BTreeMap, BTreeSet};

use super::tables::{self, Table};
use crate::Profile;
use crate::http::Reply;
use crate::refusal::Refusal;
use crate::repository::MAIN;
use crate::routes::{Call, Outcome};
use crate::xml::{CORE, Element, SOURCE};

const MODEL: &str = "application/vnd.sap.adt.ddl.SQLDependencyModel.v3+xml";
const ELEMENT_INFO: &str = "application/vnd.sap.adt.elementinfo+xml";
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug)]
pub enum DataSource {
    /// A table whose replacement object has this SQL view.
    ReplacedBy(String),
    /// A table that lies in this cluster.
    InCluster(String),
    ClassicView,
    CdsView {
        sql_view: Option<String>,
        reads: Vec<String>,
    },
    TableFunction,
}

/// The scripted ones, and the repository's active CDS views with the names after `from` and `join`.
fn sources(call: &Call) -> BTreeMap<String, DataSource> {
    let definitions = call.repository.objects.values().filter(|object| object.object_type.kind == "DDLS");
    let views = definitions.filter_map(|object| {
        let text = object.parts.get(MAIN)?.active.as_ref()?.text.to_uppercase();
        let words: Vec<_> = text.split([' ', '\n', '{']).filter(|word| !word.is_empty()).collect();
        let reads = words.windows(2).filter(|pair| ["FROM", "JOIN"].contains(&pair[0])).map(|pair| pair[1].to_owned());
        Some((object.name.clone(), DataSource::CdsView { sql_view: None, reads: reads.collect() }))
    });
    views.chain(call.states.data.sources.clone()).collect()
}

pub fn tables(call: &Call) -> Table {
    let sources = sources(call);
    let scripted = call.states.data.tables.keys().chain(sources.keys()).map(String::as_str);
    let names: BTreeSet<_> = tables::ALL.iter().map(|(name, _)| *name).chain(scripted).collect();
    let rows = names.into_iter().filter_map(|name| {
        Some(match sources.get(name) {
            None => [name, "A", "TRANSP", "", ""],
            Some(DataSource::ReplacedBy(view)) => [name, "A", "TRANSP", "", view],
            Some(DataSource::InCluster(cluster)) => [name, "A", "CLUSTER", cluster, ""],
            Some(DataSource::ClassicView) => [name, "A", "VIEW", "", ""],
            Some(DataSource::CdsView { sql_view, .. }) => [sql_view.as_deref()?, "A", "VIEW", "", ""],
            Some(DataSource::TableFunction) => return None,
        })
    });
    Table::new("TABNAME,AS4LOCAL,TABCLASS,SQLTAB,VIEWREF,VIEWREF_ERR", rows)
}

pub fn cds_sources(call: &Call) -> Table {
    let (sources, mut rows) = (sources(call), Vec::new());
    for (name, source) in &sources {
        if matches!(source, DataSource::CdsView { .. } | DataSource::TableFunction) {
            rows.push([name.as_str(), name, "A", "STOB"]);
        }
        if let DataSource::CdsView { sql_view: Some(view), .. } = source {
            rows.push([name.as_str(), view, "A", "VIEW"]);
        }
    }
    Table::new("DDLNAME,OBJECTNAME,STATE,OBJECTTYPE", rows)
}

pub fn graph(call: &mut Call, _: &[&str]) -> Outcome {
    let offers: &[_] = if call.profile == Profile::Nw750 { &[ELEMENT_INFO] } else { &[MODEL] };
    let media_type = call.request.negotiate(offers)?;
    let (name, sources) = (call.request.required("ddlsourceName")?.to_uppercase(), sources(call));
    if !sources.contains_key(&name) {
        return Err(Refusal::ObjectAbsent(name));
    }
    Ok(Reply::xml(media_type, &node(&name, &sources, call.profile, 0).declare(&[SOURCE, CORE])))
}

fn node(name: &str, sources: &BTreeMap<String, DataSource>, profile: Profile, depth: usize) -> Element {
    let (kind, entity, node_name, reads) = match sources.get(name) {
        Some(DataSource::CdsView { sql_view: Some(view), reads }) => ("CDS_VIEW", name, view.as_str(), &reads[..]),
        Some(DataSource::CdsView { reads, .. }) => ("CDS_VIEW_ENTITY", name, name, &reads[..]),
        Some(DataSource::TableFunction) => ("CDS_TABLE_FUNCTION", name, name, &[][..]),
        _ => ("TABLE", "", name, &[][..]),
    };
    let exists = (profile != Profile::Nw750).then_some(("DB_EXISTS", "X"));
    let properties = [("TYPE", kind), ("ENTITY_NAME", entity), ("NODE_NAME", node_name)].into_iter().chain(exists);
    let entries =
        properties.map(|(key, value)| Element::new("abapsource:entry").attr("abapsource:key", key).text(value));
    Element::new("abapsource:elementInfo")
        .attr("adtcore:type", if entity.is_empty() { "TABL/DT" } else { "DDLS/DF" })
        .attr("adtcore:name", name)
        .child(Element::new("abapsource:properties").children(entries))
        .children(reads.iter().filter(|_| depth < MAX_DEPTH).map(|read| node(read, sources, profile, depth + 1)))
}
