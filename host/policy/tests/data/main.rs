//! What the gate sends for a query, and what the lists of data sources stop.

mod lists;
mod selects;
mod statements;

use adtbox_adt::Result;
use adtbox_policy::{
    Authority, DataRequest, Layer, Lineage, PackageAllowlist, Source, SourceList, SourceLists, Switches,
    TransportAllowlist,
};

fn open() -> Authority {
    listing(None, None)
}

fn blocking(names: &[&str]) -> Authority {
    listing(Some(names), None)
}

fn listing(blocked: Option<&[&str]>, allowed: Option<&[&str]>) -> Authority {
    let list = |names: &[&str]| SourceList::new("a setting".into(), names.iter().map(|it| (*it).to_owned()).collect());
    let switches = Switches { data_preview: true, free_sql: true, ..Switches::default() };
    let layer = Layer::server(switches, PackageAllowlist::all(), TransportAllowlist::default());
    Authority::new(layer.with_data_sources(SourceLists { blocked: blocked.map(list), allowed: allowed.map(list) }))
}

/// The body that reaches SAP if each source is a plain table.
fn sent(authority: &Authority, request: Result<DataRequest>) -> Result<String> {
    let request = request?;
    let lineage: Lineage = request.sources().iter().map(|name| (name.clone(), Source::default())).collect();
    authority.screen(&request, &lineage).map_err(|objection| objection.into_error("dsp_0"))?;
    Ok(String::from_utf8(authority.approve_data(&request, &lineage)?.request().body.clone()).unwrap())
}

fn sent_sql(authority: &Authority, statement: &str) -> Result<String> {
    sent(authority, DataRequest::sql(statement, 10))
}

/// Reads a body as SAP does: 255 characters of each line, without comments. Gives its code and its literals.
fn as_sap_reads(body: &str) -> (String, Vec<String>) {
    let (mut code, mut literals) = (String::new(), Vec::new());
    for line in body.lines().filter(|line| !line.starts_with('*')) {
        let line = String::from_utf16_lossy(&line.encode_utf16().take(255).collect::<Vec<_>>());
        let mut rest = line.chars().peekable();
        while let Some(first) = rest.next().filter(|c| *c != '"') {
            if !"'`".contains(first) {
                code.push(first);
                continue;
            }
            let next = || rest.next().filter(|c| *c != first || rest.next_if_eq(&first).is_some());
            literals.push(std::iter::from_fn(next).collect());
            code.push('?');
        }
        code.push(' ');
    }
    (code, literals)
}
