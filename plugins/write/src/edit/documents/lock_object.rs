//! Lock objects, whose `source` is the JSON that a read gives.

use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Result, normalize_source};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Content, at, filled, flag, record, set_texts};
use crate::edit::fields::Fields;

const NAMESPACE: &str = "http://www.sap.com/adt/ddic/enqu";
const BLANK: &str = r#"<lockobject xmlns="http://www.sap.com/adt/ddic/enqu"><content>
  <allowRFC>false</allowRFC><primaryTable/><secondaryTables/><lockParameters/>
</content></lockobject>"#;
const EXAMPLE: &str = r#"give `source` as in {"primaryTable":{"tableName":"ZORDER","lockMode":"E"}}"#;
/// A read has these too.
const IGNORED: [&str; 5] = ["name", "description", "package", "version", "lockModules"];

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Definition {
    #[serde(rename = "allowRFC")]
    allow_rfc: Option<bool>,
    primary_table: Option<Table>,
    secondary_tables: Option<Vec<Table>>,
    lock_parameters: Option<Vec<Parameter>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Table {
    table_name: String,
    lock_mode: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Parameter {
    parameter_name: Option<String>,
    table_name: String,
    field_name: String,
    parameter_wanted: Option<bool>,
}

pub fn create(_: &ObjectRef, fields: &Fields) -> Result<Content> {
    let document = filled(BLANK, fields, |fields, document| apply(&definition(fields)?, document))?;
    if document.text_at("content/primaryTable/tableName").is_empty() {
        return Err(Error::invalid_argument("a lock object needs a primary table").with_hint(EXAMPLE));
    }
    Ok(Content { initial: Some(document), amendment: None })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    let (definition, old_tables) = (definition(fields)?, tables(document));
    apply(&definition, document)?;
    // On an update SAP derives missing parameters as unwanted, and the lock would then cover the whole table.
    if tables(document) != old_tables && definition.lock_parameters.is_none_or(|given| given.is_empty()) {
        return Err(Error::invalid_argument("other tables need other `lockParameters`")
            .with_hint("give one {tableName, fieldName} for each key field"));
    }
    Ok(())
}

fn definition(fields: &Fields) -> Result<Definition> {
    let Some(source) = &fields.source else { return Ok(Definition::default()) };
    let parsed = serde_json::from_str(&normalize_source(source)).and_then(|mut keys: Map<String, Value>| {
        keys.retain(|key, _| !IGNORED.contains(&key.as_str()));
        serde_json::from_value(keys.into())
    });
    parsed.map_err(|error| Error::invalid_argument(format!("`source` is no lock object: {error}")).with_hint(EXAMPLE))
}

fn apply(definition: &Definition, document: &mut Element) -> Result<()> {
    let content = at(document, "content")?;
    set_texts(content, [("allowRFC", flag(definition.allow_rfc))])?;
    if let Some(primary) = &definition.primary_table {
        *at(content, "primaryTable")? = table("primaryTable", primary)?;
    }
    if let Some(tables) = &definition.secondary_tables {
        let tables = tables.iter().map(|it| table("secondaryTable", it));
        at(content, "secondaryTables")?.children = tables.collect::<Result<_>>()?;
    }
    if let Some(parameters) = &definition.lock_parameters {
        at(content, "lockParameters")?.children = parameters.iter().map(parameter).collect::<Result<_>>()?;
    }
    Ok(())
}

fn tables(document: &Element) -> Vec<String> {
    let paths = ["content/primaryTable/tableName", "content/secondaryTables/secondaryTable/tableName"];
    paths.into_iter().flat_map(|path| document.select(path)).map(|name| name.text.clone()).collect()
}

fn table(role: &str, table: &Table) -> Result<Element> {
    let mode = table.lock_mode.as_deref().unwrap_or("E").trim().to_uppercase();
    if !matches!(&*mode, "E" | "S" | "X" | "") {
        return Err(Error::invalid_argument(format!("`lockMode` cannot be `{mode:.20}`"))
            .with_hint("use E, S or X, or \"\" for a table that only links others"));
    }
    Ok(record(NAMESPACE, role, [("tableName", ObjectRef::checked_name(&table.table_name)?), ("lockMode", mode)]))
}

fn parameter(parameter: &Parameter) -> Result<Element> {
    let values = [
        ("parameterWanted", parameter.parameter_wanted.unwrap_or(true).to_string()),
        ("parameterName", ObjectRef::checked_name(parameter.parameter_name.as_ref().unwrap_or(&parameter.field_name))?),
        ("tableName", ObjectRef::checked_name(&parameter.table_name)?),
        ("fieldName", ObjectRef::checked_name(&parameter.field_name)?),
    ];
    Ok(record(NAMESPACE, "lockParameter", values))
}
