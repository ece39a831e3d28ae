//! The server-driven types, whose source is JSON or DDL text.

use super::table::{BEHAVIOR_DEFINITION, CDS, SERVICE_DEFINITION, adt_media};
use super::{Category, ObjectType};
use crate::Profile;
use crate::syntax::Grammar;
use crate::xml::namespace;

const OTHERS: Category = Category { tag: "others", label: "Others" };
const BLUES_V2: &[&str] = &[adt_media!("blues.v2")];
const AFTER_758: &[Profile] = &[Profile::S4758];

pub const EVENT_BINDING: ObjectType = ObjectType {
    id: "EVTB/EVB",
    kind: "EVTB",
    label: "Event Binding",
    collection: "businessservices/evtbevb",
    listing: Some(("evtbevb", "http://www.sap.com/wbobj/raps")),
    category: SERVICE_DEFINITION.category,
    links_name_object: true,
    grammar: Grammar::Json,
    shell: "{\n  \"formatVersion\": \"1\"\n}\n",
    ..BEHAVIOR_DEFINITION
};

pub const EVENT_OBJECT: ObjectType = ObjectType {
    id: "EVTO/EVO",
    kind: "EVTO",
    label: "Event Object",
    collection: "businessservices/evtoevo",
    listing: Some(("evtoevo", "http://www.sap.com/wbobj/raps")),
    media_types: BLUES_V2,
    absent_on: AFTER_758,
    ..EVENT_BINDING
};

pub const EXTERNAL_SCHEMA: ObjectType = ObjectType {
    id: "DESD/TYP",
    kind: "DESD",
    label: "Logical External Schema",
    collection: "ddic/desd",
    listing: Some(("desdtyp", "http://www.sap.com/wbobj/cds")),
    category: CDS,
    absent_on: AFTER_758,
    ..EVENT_BINDING
};

pub const CSN_MODEL: ObjectType = ObjectType {
    id: "CSNM/TYP",
    kind: "CSNM",
    label: "Core Schema Notation Model",
    collection: "csn/csnm",
    listing: Some(("csnmtyp", "http://www.sap.com/wbobj/csnmodel")),
    ..EXTERNAL_SCHEMA
};

pub const COMMUNICATION_TARGET: ObjectType = ObjectType {
    id: "COTA/TYP",
    kind: "COTA",
    label: "Communication Target",
    collection: "conn/commtargets",
    listing: Some(("cotatyp", "http://www.sap.com/wbobj/commtargetobjects")),
    category: OTHERS,
    ..EXTERNAL_SCHEMA
};

pub const APP_DESCRIPTOR_ITEM: ObjectType = ObjectType {
    id: "UIAD/TYP",
    kind: "UIAD",
    label: "Launchpad App Descriptor Item",
    collection: "fiori/uiad",
    listing: Some(("uiadtyp", "http://www.sap.com/wbobj/fiori")),
    media_types: BLUES_V2,
    ..COMMUNICATION_TARGET
};

pub const LOG_OBJECT: ObjectType = ObjectType {
    id: "APLO/TYP",
    kind: "APLO",
    label: "Application Log Object",
    collection: "applicationlog/objects",
    listing: Some(("aplotyp", "http://www.sap.com/wbobj/applicationlogobjects")),
    category: OTHERS,
    max_name_length: 20,
    ..EVENT_BINDING
};

pub const JOB_CATALOG_ENTRY: ObjectType = ObjectType {
    id: "SAJC",
    kind: "SAJC",
    label: "Application Job Catalog Entry",
    collection: "applicationjob/catalogs",
    listing: Some(("sajc", "http://www.sap.com/wbobj/applicationjobs")),
    category: OTHERS,
    media_types: BLUES_V2,
    ..EVENT_BINDING
};

pub const JOB_TEMPLATE: ObjectType = ObjectType {
    id: "SAJT",
    kind: "SAJT",
    label: "Application Job Template",
    collection: "applicationjob/templates",
    listing: Some(("sajt", "http://www.sap.com/wbobj/applicationjobs")),
    ..JOB_CATALOG_ENTRY
};

pub const SCALAR_FUNCTION: ObjectType = ObjectType {
    id: "DSFD/SCF",
    kind: "DSFD",
    label: "Scalar Function Definition",
    collection: "ddic/dsfd/sources",
    listing: Some(("dsfdscf", "http://www.sap.com/wbobj/dictionary")),
    category: CDS,
    grammar: Grammar::Cds,
    shell: "",
    ..EVENT_BINDING
};

pub const CDS_TYPE: ObjectType = ObjectType {
    id: "DRTY/STY",
    kind: "DRTY",
    label: "Type",
    collection: "ddic/drty/sources",
    listing: Some(("drtysty", "http://www.sap.com/wbobj/dictionary")),
    ..SCALAR_FUNCTION
};

pub const STATIC_CACHE: ObjectType = ObjectType {
    id: "DTSC/TYP",
    kind: "DTSC",
    label: "Static Cache",
    collection: "ddic/dtsc/sources",
    listing: Some(("dtscdf", "http://www.sap.com/wbobj/dictionary")),
    unadvertised_on: &[Profile::Btp],
    absent_on: AFTER_758,
    ..SCALAR_FUNCTION
};

pub const DYNAMIC_CACHE: ObjectType = ObjectType {
    id: "DTDC/DF",
    kind: "DTDC",
    label: "Dynamic Cache",
    collection: "ddic/dtdc/sources",
    listing: Some(("dtdcdf", "http://www.sap.com/wbobj/dictionary")),
    media_types: &[adt_media!("ddic.dtdc.v1")],
    namespace: namespace("dtdc", "http://www.sap.com/adt/ddic/dtdcsources"),
    root: "dtdcSource",
    ..SCALAR_FUNCTION
};
