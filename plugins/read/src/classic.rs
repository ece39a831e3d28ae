//! What ADT has no editor for: classic views, transactions, BOR object types and variants.

use adtbox_sdk::data::Query;
use adtbox_sdk::declare::effect;
use adtbox_sdk::reply::document::GuiObject;
use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Output, Part, Request, Result, action, adt, arguments, code, context, system};
use serde_json::json;

use crate::excerpt::Lines;
use crate::grep::{Block, Pattern};
use crate::source::{about, naming};

const MAX_METHODS: u32 = 1000;

/// The checked name, on a system that can have such objects.
fn on_premise(kind: &str, name: &str, instead: &str) -> Result<String> {
    let name = ObjectRef::checked_name(name)?;
    // A system that will not say what it is may still have the object.
    if system::is_cloud().unwrap_or(false) {
        let message = format!("{kind} {name} cannot be read on this system: ABAP Cloud has no such objects");
        return Err(Error::new(code::CAPABILITY_NOT_AVAILABLE, message).with_hint(instead));
    }
    Ok(name)
}

#[arguments]
pub struct ViewArguments {
    name: String,
    grep: Option<String>,
}

/// a classic view's properties; ADT has no more.
#[action(names("VIEW"), effects(read), idempotent)]
pub fn view(arguments: ViewArguments) -> Result<Output> {
    let name = on_premise("VIEW", &arguments.name, "read a CDS view with type DDLS")?;
    let read = || {
        let xml = adt::send(GuiObject::View.request(&name))?.text()?;
        let header = GuiObject::header(&Element::parse(&xml).map_err(Error::invalid_response)?)?;
        match &arguments.grep {
            Some(pattern) => Pattern::new(pattern)?.search(&[Block::plain(&xml)], Lines::new(None, None)),
            None => Output::text(xml).with_data(&header),
        }
    };
    read().map_err(|error| about(&format!("VIEW {name}"), error))
}

#[arguments]
pub struct Named {
    name: String,
}

/// a transaction; its program needs data access.
#[action(names("TRAN"), effects(read), optional(data, sql), idempotent)]
pub fn transaction(arguments: Named) -> Result<Output> {
    let name = on_premise("TRAN", &arguments.name, "find apps and services with a search")?;
    let header = adt::send(GuiObject::Transaction.request(&name))?.xml().and_then(|root| GuiObject::header(&root));
    let header = header.map_err(|error| about(&format!("TRAN {name}"), error))?;
    let mut result =
        json!({ "code": header.name, "description": header.description, "program": "", "package": header.package });
    match program_of(&name) {
        Ok(program) => result["program"] = program.into(),
        Err(why) => {
            result["warning"] = format!("The program is unknown, because table TSTC cannot be read: {why}").into()
        }
    }
    Output::json(&result)
}

fn program_of(transaction: &str) -> Result<String, String> {
    if ![effect::data, effect::sql].into_iter().any(context::may) {
        return Err("it needs SAP_ALLOW_DATA_PREVIEW and the scope `data`".to_owned());
    }
    let table = Query::new("TSTC").columns(["TCODE", "PGMNA"]).equal("TCODE", transaction).run(1);
    let table = table.map_err(|error| format!("{} ({})", error.message, error.code))?;
    Ok(table.rows().next().map(|row| row.get("PGMNA").trim().to_owned()).unwrap_or_default())
}

#[arguments]
pub struct BusinessObjectArguments {
    name: String,
    method: Option<String>,
    from_line: Option<u32>,
    to_line: Option<u32>,
}

/// a BOR type's methods, or with `method` its program; needs data access.
#[action(names("SOBJ"), effects(read), optional(data, sql), idempotent)]
pub fn business_object(arguments: BusinessObjectArguments) -> Result<Output> {
    let name = on_premise("SOBJ", &arguments.name, "read a behavior definition with type BDEF")?;
    let query = Query::new("SWOTLV").equal("LOBJTYPE", &name);
    let Some(method) = arguments.method.as_deref().map(ObjectRef::checked_name).transpose()? else {
        let table = query.columns(["VERB", "PROGNAME", "FORMNAME", "DESCRIPT"]).run(MAX_METHODS)?;
        if table.rows().next().is_none() {
            return Err(Error::new(code::NOT_FOUND, format!("SOBJ {name} was not found, or has no methods")));
        }
        let is_full = table.rows().count() == MAX_METHODS as usize;
        return Ok(
            Output::json(&table)?.with_notes(is_full.then(|| format!("Only the first {MAX_METHODS} are listed.")))
        );
    };
    let table = query.columns(["PROGNAME", "FORMNAME"]).equal("VERB", &method).run(1)?;
    let row = table.rows().next().filter(|row| !row.get("PROGNAME").trim().is_empty()).ok_or_else(|| {
        Error::new(code::NOT_FOUND, format!("SOBJ {name} has no program for a method {method}"))
            .with_hint("leave out `method` to list them")
    })?;
    let (program, form) = (ObjectRef::new("PROG", row.get("PROGNAME"), None)?, row.get("FORMNAME").trim());
    let source = adt::send(program.source_request(Part::Main))?.source().map_err(|error| naming(&program, error))?;
    let text = format!("=== BOR {name}.{method} (program: {}, form: {form}) ===\n{source}", program.name());
    let data = json!({ "type": "SOBJ", "name": name, "method": method, "program": program.name(), "form": form });
    Lines::new(arguments.from_line, arguments.to_line).show(&text, data)
}

/// a program's variants, as SAP sends them.
#[action(names("VARIANTS"), effects(read), idempotent)]
pub fn variants(arguments: Named) -> Result<Output> {
    let program =
        ObjectRef::new("PROG", &on_premise("VARIANTS", &arguments.name, "see job templates, type SAJT")?, None)?;
    let body = adt::send(Request::get(program.path().join("variants")))?.text();
    let body = body.map_err(|error| about(&format!("the list of variants of {program}"), error))?;
    Output::text(&body).with_data(&json!({ "name": program.name(), "body": body }))
}
