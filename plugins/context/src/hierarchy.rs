//! Inheritance and interfaces, from the table SEOMETAREL.

use std::collections::BTreeSet;

use adtbox_sdk::data::{MAX_ROWS, Query};
use adtbox_sdk::declare::effect;
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, arguments, code, context};
use serde::Serialize;

use crate::fetch::{self, Wanted};
use crate::target::not_found;

const TABLE: &str = "SEOMETAREL";
const IMPLEMENTS: &str = "1";
const INHERITS: &str = "2";

#[arguments]
pub struct HierarchyArguments {
    name: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hierarchy<'a> {
    class_name: &'a str,
    superclass: Option<&'a str>,
    interfaces: BTreeSet<&'a str>,
    subclasses: BTreeSet<String>,
}

/// a class's superclass, interfaces and subclasses. Needs data access.
#[action(effects(read), optional(data, sql), idempotent)]
pub fn hierarchy(arguments: HierarchyArguments) -> Result<Output> {
    let name = ObjectRef::checked_name(&arguments.name)?;
    let own = query()?.columns(["REFCLSNAME", "RELTYPE"]).equal("CLSNAME", &name).run(MAX_ROWS)?;
    let related = |kind| own.rows().filter(move |row| row.get("RELTYPE") == kind).map(|row| row.get("REFCLSNAME"));
    let (subclasses, note) = below(&name, INHERITS)?;
    // A mistyped name has no rows either.
    if own.is_empty() && subclasses.is_empty() {
        for source in fetch::sources(&[Wanted { name: name.clone(), types: Wanted::CLASS }])? {
            source.map_err(|error| if error.is_absent() { not_found(&format!("CLAS {name}")) } else { error })?;
        }
    }
    let (superclass, interfaces) = (related(INHERITS).next(), related(IMPLEMENTS).collect());
    Ok(Output::json(&Hierarchy { class_name: &name, superclass, interfaces, subclasses })?.with_notes(note))
}

/// The classes that implement an interface, with a remark if there may be more.
pub fn implementers(interface: &str) -> Result<(BTreeSet<String>, Option<String>)> {
    below(interface, IMPLEMENTS)
}

/// A class has rows for its active and its inactive version, hence the set.
fn below(name: &str, relation: &str) -> Result<(BTreeSet<String>, Option<String>)> {
    let table = query()?.columns(["CLSNAME"]).equal("REFCLSNAME", name).equal("RELTYPE", relation).run(MAX_ROWS)?;
    let cut = (table.len() >= MAX_ROWS as usize).then(|| format!("Only {MAX_ROWS} rows of {TABLE} were read."));
    Ok((table.rows().map(|row| row.get("CLSNAME").to_owned()).collect(), cut))
}

/// Asking first keeps a refusal that is to be expected out of the audit log.
fn query() -> Result<Query> {
    if context::may(effect::data) || context::may(effect::sql) {
        return Ok(Query::new(TABLE));
    }
    Err(Error::new(code::POLICY_DENIED, format!("reading the table {TABLE} needs the effect `data` or `sql`"))
        .with_hint(
            "set SAP_ALLOW_DATA_PREVIEW=true or SAP_ALLOW_FREE_SQL=true; policy and your scopes must allow it too",
        ))
}
