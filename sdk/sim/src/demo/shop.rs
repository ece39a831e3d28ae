//! The demo package that has an object of every type beyond plain source code. Its files are in `demo/shop/`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use crate::kinds::*;
use crate::repository::Extras;
use crate::xml::Element;

pub const PACKAGE: &str = "ZSHOP";

macro_rules! shop {
    ($file:literal) => {
        include_str!(concat!("../../demo/shop/", $file))
    };
}

/// Type, name, description and content.
#[rustfmt::skip]
const OBJECTS: &[(&ObjectType, &str, &str, &str)] = &[
    (&PROGRAM, "ZSHOP_LIST", "List shop orders", shop!("zshop_list.prog.abap")),
    (&CLASS, "ZSHOP_CL_CART", "Shopping cart", shop!("zshop_cl_cart.clas.abap")),
    (&DOMAIN, "ZSHOP_STATUS", "Status of a shop order", shop!("zshop_status.doma.xml")),
    (&DATA_ELEMENT, "ZSHOP_STATUS", "Status of a shop order", shop!("zshop_status.dtel.xml")),
    (&TABLE, "ZSHOP_ORDER", "Shop orders", shop!("zshop_order.tabl.asddls")),
    (&TABLE_TYPE, "ZSHOP_T_ORDER", "Shop orders", shop!("zshop_t_order.ttyp.xml")),
    (&LOCK_OBJECT, "EZSHOP_ORDER", "Lock on a shop order", shop!("ezshop_order.enqu.xml")),
    (&MESSAGE_CLASS, "ZSHOP_MSG", "Messages of the shop", shop!("zshop_msg.msag.xml")),
    (&DATA_DEFINITION, "ZSHOP_I_ORDER", "Shop order", shop!("zshop_i_order.ddls.asddls")),
    (&SERVICE_DEFINITION, "ZSHOP_UI_ORDER", "Shop service", shop!("zshop_ui_order.srvd.srvdsrv")),
    (&SERVICE_BINDING, "ZSHOP_UI_ORDER_O4", "Shop service for OData V4", shop!("zshop_ui_order_o4.srvb.xml")),
    (&SCALAR_FUNCTION, "ZSHOP_DOUBLE", "Twice a number", "define scalar function ZSHOP_DOUBLE\n  with parameters p : abap.int4\n  returns abap.int4\n"),
    (&CDS_TYPE, "ZSHOP_QUANTITY", "Quantity", "define type ZSHOP_QUANTITY : abap.int4\n"),
    (&STATIC_CACHE, "ZSHOP_STATIC", "Static cache of orders", "define static cache ZSHOP_STATIC on ZSHOP_I_ORDER {\n  OrderId\n}\n"),
    (&DYNAMIC_CACHE, "ZSHOP_DYNAMIC", "Dynamic cache of orders", "define dynamic cache ZSHOP_DYNAMIC on zshop_order {\n  status,\n  sum( quantity )\n}\n"),
];

/// Type, name and description. Their JSON holds only the header that all such types share.
const JSON_OBJECTS: &[(&ObjectType, &str, &str)] = &[
    (&EVENT_BINDING, "ZSHOP_ORDER_PAID", "Order was paid"),
    (&EVENT_OBJECT, "ZSHOP_EVENT", "Shop event"),
    (&EXTERNAL_SCHEMA, "ZSHOP_SCHEMA", "Schema of the warehouse"),
    (&CSN_MODEL, "ZSHOP_MODEL", "Model of the shop"),
    (&COMMUNICATION_TARGET, "ZSHOP_CARRIER", "Parcel carrier"),
    (&APP_DESCRIPTOR_ITEM, "ZSHOP_TILE", "Shop app"),
    (&LOG_OBJECT, "ZSHOP_LOG", "Log of the shop"),
    (&JOB_CATALOG_ENTRY, "ZSHOP_JOB", "Clear old carts"),
    (&JOB_TEMPLATE, "ZSHOP_JOB_NIGHTLY", "Clear old carts at night"),
];

/// Object, part and text elements.
const TEXTS: &[(&str, &str, &str)] = &[
    ("ZSHOP_CL_CART", "symbols", "@MaxLength:20\n001=pieces\n"),
    ("ZSHOP_LIST", "symbols", "@MaxLength:30\n001=Orders with status\n"),
    ("ZSHOP_LIST", "selections", "P_STATUS=Status\n"),
];

pub fn objects() -> Vec<(&'static ObjectType, &'static str, &'static str, String)> {
    let plain = OBJECTS.iter().map(|&(kind, name, description, text)| (kind, name, description, text.to_owned()));
    let json = JSON_OBJECTS.iter().map(|&(kind, name, description)| {
        let header = json!({ "description": description, "originalLanguage": "en" });
        (kind, name, description, format!("{:#}\n", json!({ "formatVersion": "1", "header": header })))
    });
    let documentation = (&DOCUMENTATION, "ZSHOP_I_ORDER", "Documentation for ZSHOP_I_ORDER", documentation());
    plain.chain(json).chain([documentation]).collect()
}

pub fn extras(object_type: &ObjectType, name: &str) -> Extras {
    let texts = TEXTS.iter().filter(|(owner, ..)| *owner == name);
    let is_released = *object_type == CLASS && name == "ZSHOP_CL_CART";
    Extras {
        texts: texts.map(|(_, part, text)| ((*part).to_owned(), (*text).to_owned())).collect(),
        api_states: is_released.then(|| ("C1".to_owned(), "RELEASED".to_owned())).into_iter().collect(),
        ..Extras::default()
    }
}

/// The view itself, a documented element and one that is not.
fn documentation() -> String {
    let (view, uri) = ("ZSHOP_I_ORDER", DATA_DEFINITION.uri(None, "ZSHOP_I_ORDER"));
    let reference = |element: &str, uri: &str, name: &str| {
        Element::new(element).attrs(&[("adtcore:uri", uri), ("adtcore:type", "DDLS/DF"), ("adtcore:name", name)])
    };
    let nodes = [
        (view, "An order of the **web shop**.", ""),
        ("IsDone", "Set once the parcel has left.", "Order is done"),
        ("Quantity", "", ""),
    ];
    let nodes = nodes.map(|(name, text, short_text)| {
        let (id, parent, obligation) = match name == view {
            true => (view.to_owned(), "", "forbidden"),
            false => (format!("{uri}/source/main#type=DDLS/DF;name={name}"), view, "optional"),
        };
        let short_text = Element::new("sktd:shortText").attr("sktd:text", BASE64_STANDARD.encode(short_text));
        Element::new("sktd:element")
            .attrs(&[("sktd:canHaveDocumentation", "true"), ("sktd:longTextObligation", "optional")])
            .leaf("sktd:id", &id)
            .leaf("sktd:text", BASE64_STANDARD.encode(text))
            .child(reference("adtcore:objectReference", if name == view { &uri } else { &id }, name))
            .leaf("sktd:parent", parent)
            .child(short_text.attr("sktd:obligation", obligation))
            .to_string()
    });
    reference("sktd:refObject", &uri, view).to_string() + &nodes.concat()
}
