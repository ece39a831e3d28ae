//! The table of object types. A new source-based type needs only an entry here.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Profile;
use crate::http::{ADT_ROOT, segment, upper_segment};
use crate::repository::{Key, Object};
use crate::syntax::Grammar;
use crate::xml::{Namespace, namespace};

pub const PACKAGE_KIND: &str = "DEVC";
pub const PACKAGE_TYPE: &str = "DEVC/K";

pub struct ObjectType {
    /// ADT's name for the type.
    pub id: &'static str,
    /// Types of one kind share their names.
    pub kind: &'static str,
    pub label: &'static str,
    /// The folder in the package tree.
    pub category: Category,
    /// The path below the ADT root. A star stands for the function group.
    pub collection: &'static str,
    /// The term and scheme under which discovery lists the collection.
    pub listing: Option<(&'static str, &'static str)>,
    /// Releases whose discovery names no media type for the collection.
    pub unadvertised_on: &'static [Profile],
    /// What current releases serve.
    pub media_types: &'static [&'static str],
    /// What 7.50 serves, if it has the collection at all.
    pub media_type_750: Option<&'static str>,
    pub namespace: Namespace,
    pub root: &'static str,
    /// Attributes of the metadata's root that never vary here.
    pub attributes: &'static [(&'static str, &'static str)],
    /// Whether links start with `./name/`, and so resolve as relative URIs do, or with `source/`.
    pub links_name_object: bool,
    pub max_name_length: usize,
    pub grammar: Grammar,
    /// The source of a new object, with `{name}` for its name.
    pub shell: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Category {
    pub tag: &'static str,
    pub label: &'static str,
}

const SOURCE_LIBRARY: Category = Category { tag: "source_library", label: "Source Code Library" };
const DICTIONARY: Category = Category { tag: "dictionary", label: "Dictionary" };
const CDS: Category = Category { tag: "core_data_services", label: "Core Data Services" };
const BLUE: Namespace = namespace("blue", "http://www.sap.com/wbobj/blue");

macro_rules! adt_media {
    ($name:literal) => {
        concat!("application/vnd.sap.adt.", $name, "+xml")
    };
}

pub static ALL: [&ObjectType; 14] = [
    &PROGRAM,
    &INCLUDE,
    &CLASS,
    &INTERFACE,
    &FUNCTION_GROUP,
    &FUNCTION_MODULE,
    &FUNCTION_INCLUDE,
    &DATA_DEFINITION,
    &ACCESS_CONTROL,
    &METADATA_EXTENSION,
    &BEHAVIOR_DEFINITION,
    &SERVICE_DEFINITION,
    &TABLE,
    &STRUCTURE,
];

pub const PROGRAM: ObjectType = ObjectType {
    id: "PROG/P",
    kind: "PROG",
    label: "Program",
    category: SOURCE_LIBRARY,
    collection: "programs/programs",
    listing: Some(("programs", "http://www.sap.com/adt/categories/programs")),
    unadvertised_on: &[Profile::Btp],
    media_types: &[adt_media!("programs.programs.v2"), adt_media!("programs.programs.v3")],
    media_type_750: Some(adt_media!("programs.programs.v2")),
    namespace: namespace("program", "http://www.sap.com/adt/programs/programs"),
    root: "abapProgram",
    attributes: &[("program:lockedByEditor", "false"), ("program:programType", "executableProgram")],
    links_name_object: false,
    max_name_length: 30,
    grammar: Grammar::Abap,
    shell: "REPORT {name}.\n",
};

pub const INCLUDE: ObjectType = ObjectType {
    id: "PROG/I",
    kind: "INCL",
    label: "Include",
    collection: "programs/includes",
    listing: Some(("includes", "http://www.sap.com/adt/categories/programs")),
    media_types: &[adt_media!("programs.includes.v2")],
    media_type_750: Some(adt_media!("programs.includes.v2")),
    namespace: namespace("include", "http://www.sap.com/adt/programs/includes"),
    root: "abapInclude",
    attributes: &[("include:contextRefCount", "0")],
    shell: "*& Include {name}\n",
    ..PROGRAM
};

pub const CLASS: ObjectType = ObjectType {
    id: "CLAS/OC",
    kind: "CLAS",
    label: "Class",
    collection: "oo/classes",
    listing: Some(("classes", "http://www.sap.com/adt/categories/oo")),
    unadvertised_on: &[],
    media_types: &[adt_media!("oo.classes.v4")],
    media_type_750: Some(adt_media!("oo.classes.v2")),
    namespace: namespace("class", "http://www.sap.com/adt/oo/classes"),
    root: "abapClass",
    attributes: &[
        ("class:final", "true"),
        ("class:abstract", "false"),
        ("class:visibility", "public"),
        ("class:category", "generalObjectType"),
        ("class:sharedMemoryEnabled", "false"),
    ],
    shell: "CLASS {name} DEFINITION\n  PUBLIC\n  FINAL\n  CREATE PUBLIC.\n\n  PUBLIC SECTION.\n  \
            PROTECTED SECTION.\n  PRIVATE SECTION.\nENDCLASS.\n\n\n\
            CLASS {name} IMPLEMENTATION.\nENDCLASS.\n",
    ..PROGRAM
};

pub const INTERFACE: ObjectType = ObjectType {
    id: "INTF/OI",
    kind: "INTF",
    label: "Interface",
    collection: "oo/interfaces",
    listing: Some(("interfaces", "http://www.sap.com/adt/categories/oo")),
    media_types: &[adt_media!("oo.interfaces.v5")],
    media_type_750: Some(adt_media!("oo.interfaces.v2")),
    namespace: namespace("intf", "http://www.sap.com/adt/oo/interfaces"),
    root: "abapInterface",
    attributes: &[],
    shell: "INTERFACE {name}\n  PUBLIC.\nENDINTERFACE.\n",
    ..CLASS
};

pub const FUNCTION_GROUP: ObjectType = ObjectType {
    id: "FUGR/F",
    kind: "FUGR",
    label: "Function Group",
    collection: "functions/groups",
    listing: Some(("groups", "http://www.sap.com/adt/categories/functions")),
    media_types: &[adt_media!("functions.groups.v3")],
    media_type_750: Some(adt_media!("functions.groups.v2")),
    namespace: namespace("group", "http://www.sap.com/adt/functions/groups"),
    root: "abapFunctionGroup",
    attributes: &[("group:lockedByEditor", "false")],
    max_name_length: 26,
    shell: "INCLUDE {include}top.\nINCLUDE {include}uxx.\n",
    ..CLASS
};

pub const FUNCTION_MODULE: ObjectType = ObjectType {
    id: "FUGR/FF",
    kind: "FUNC",
    label: "Function Module",
    collection: "functions/groups/*/fmodules",
    listing: None,
    media_types: &[adt_media!("functions.fmodules.v3")],
    media_type_750: Some(adt_media!("functions.fmodules.v2")),
    namespace: namespace("fmodule", "http://www.sap.com/adt/functions/fmodules"),
    root: "abapFunctionModule",
    attributes: &[("fmodule:releaseState", "notReleased"), ("fmodule:processingType", "normal")],
    shell: "FUNCTION {name}.\n\nENDFUNCTION.\n",
    ..PROGRAM
};

pub const FUNCTION_INCLUDE: ObjectType = ObjectType {
    id: "FUGR/I",
    label: "Function Group Include",
    collection: "functions/groups/*/includes",
    listing: None,
    media_types: &[adt_media!("functions.fincludes.v2")],
    media_type_750: Some(adt_media!("functions.fincludes.v2")),
    namespace: namespace("finclude", "http://www.sap.com/adt/functions/fincludes"),
    root: "abapFunctionGroupInclude",
    attributes: &[],
    ..INCLUDE
};

pub const DATA_DEFINITION: ObjectType = ObjectType {
    id: "DDLS/DF",
    kind: "DDLS",
    label: "Data Definition",
    category: CDS,
    collection: "ddic/ddl/sources",
    listing: Some(("ddlsources", "http://www.sap.com/adt/categories/ddic/ddlsources")),
    unadvertised_on: &[Profile::Nw750],
    media_types: &[adt_media!("ddlSource")],
    media_type_750: Some(adt_media!("ddlSource")),
    namespace: namespace("ddl", "http://www.sap.com/adt/ddic/ddlsources"),
    root: "ddlSource",
    attributes: &[("ddl:source_origin", "0")],
    links_name_object: false,
    max_name_length: 30,
    grammar: Grammar::Cds,
    shell: "",
};

pub const ACCESS_CONTROL: ObjectType = ObjectType {
    id: "DCLS/DL",
    kind: "DCLS",
    label: "Access Control",
    collection: "acm/dcl/sources",
    listing: Some(("dclsources", "http://www.sap.com/adt/categories/acm/dclsources")),
    media_types: &[adt_media!("dclSource")],
    media_type_750: Some(adt_media!("dclSource")),
    namespace: namespace("dcl", "http://www.sap.com/adt/acm/dclsources"),
    root: "dclSource",
    attributes: &[],
    ..DATA_DEFINITION
};

pub const METADATA_EXTENSION: ObjectType = ObjectType {
    id: "DDLX/EX",
    kind: "DDLX",
    label: "Metadata Extension",
    collection: "ddic/ddlx/sources",
    listing: Some(("ddlxex", "http://www.sap.com/wbobj/cds")),
    unadvertised_on: &[],
    media_types: &[adt_media!("ddic.ddlx.v1")],
    media_type_750: None,
    namespace: namespace("ddlx", "http://www.sap.com/adt/ddic/ddlxsources"),
    root: "ddlxSource",
    attributes: &[],
    links_name_object: true,
    ..DATA_DEFINITION
};

pub const BEHAVIOR_DEFINITION: ObjectType = ObjectType {
    id: "BDEF/BDO",
    kind: "BDEF",
    label: "Behavior Definition",
    collection: "bo/behaviordefinitions",
    listing: Some(("bdef", "http://www.sap.com/wbobj/raps")),
    media_types: &[adt_media!("blues.v1")],
    namespace: BLUE,
    root: "blueSource",
    links_name_object: false,
    ..METADATA_EXTENSION
};

pub const SERVICE_DEFINITION: ObjectType = ObjectType {
    id: "SRVD/SRV",
    kind: "SRVD",
    label: "Service Definition",
    category: Category { tag: "business_services", label: "Business Services" },
    collection: "ddic/srvd/sources",
    listing: Some(("srvdsrv", "http://www.sap.com/wbobj/raps")),
    media_types: &[adt_media!("ddic.srvd.v1")],
    namespace: namespace("srvd", "http://www.sap.com/adt/ddic/srvdsources"),
    root: "srvdSource",
    attributes: &[("srvd:sourceOrigin", "0"), ("srvd:srvdSourceType", "S")],
    ..METADATA_EXTENSION
};

pub const TABLE: ObjectType = ObjectType {
    id: "TABL/DT",
    kind: "TABL",
    label: "Database Table",
    category: DICTIONARY,
    collection: "ddic/tables",
    listing: Some(("tabldt", "http://www.sap.com/wbobj/dictionary")),
    media_types: &[adt_media!("tables.v2")],
    namespace: BLUE,
    root: "blueSource",
    max_name_length: 16,
    shell: "define table {name} {\n  key client : abap.clnt;\n}\n",
    ..METADATA_EXTENSION
};

pub const STRUCTURE: ObjectType = ObjectType {
    id: "TABL/DS",
    label: "Structure",
    collection: "ddic/structures",
    listing: Some(("tablds", "http://www.sap.com/wbobj/dictionary")),
    media_types: &[adt_media!("structures.v2")],
    media_type_750: Some(adt_media!("structures.v2")),
    max_name_length: 30,
    shell: "define structure {name} {\n  component_to_be_changed : abap.string(0);\n}\n",
    ..TABLE
};

impl ObjectType {
    /// Whether the release has this type's collection.
    pub fn is_served(&self, profile: Profile) -> bool {
        profile != Profile::Nw750 || self.media_type_750.is_some()
    }

    /// Whether the release has such objects. Tables are older than their collection.
    pub fn is_known(&self, profile: Profile) -> bool {
        self.is_served(profile) || *self == TABLE
    }

    /// The media types that the release understands, best first.
    pub fn accepted(&self, profile: Profile) -> Vec<&'static str> {
        let current = self.media_types.iter().copied();
        let older = self.media_type_750.filter(|older| !self.media_types.contains(older));
        match profile {
            Profile::Nw750 => self.media_type_750.into_iter().collect(),
            Profile::S4758 | Profile::Abap816 => current.chain(older).collect(),
            Profile::Btp => current.collect(),
        }
    }

    pub fn advertised(&self, profile: Profile) -> &[&'static str] {
        match profile {
            _ if self.unadvertised_on.contains(&profile) => &[],
            Profile::Nw750 => self.media_type_750.as_slice(),
            _ => self.media_types,
        }
    }

    pub fn shell_for(&self, name: &str) -> String {
        let include = group_include_prefix(name).to_lowercase();
        self.shell.replace("{name}", &name.to_lowercase()).replace("{include}", &include)
    }

    pub fn transport_key(&self, group: Option<&str>, name: &str) -> Key {
        let main_type = self.id.split('/').next().unwrap_or(self.kind);
        Key::new(main_type, group.unwrap_or(name))
    }

    pub fn uri(&self, group: Option<&str>, name: &str) -> String {
        let collection = self.collection.replace('*', &segment(group.unwrap_or_default()));
        format!("{ADT_ROOT}{collection}/{}", segment(name))
    }
}

impl Object {
    pub fn uri(&self, profile: Profile) -> String {
        if self.object_type.is_served(profile) {
            self.object_type.uri(self.group.as_deref(), &self.name)
        } else {
            gui_uri(self.object_type.id, &self.name)
        }
    }
}

/// How the includes of a function group start: `LZGROUP`, or `/ACME/LGROUP` in a namespace.
pub fn group_include_prefix(group: &str) -> String {
    let (namespace, name) = group.split_at(group.rfind('/').map_or(0, |slash| slash + 1));
    format!("{namespace}L{name}")
}

/// The URI of an object's view in SAP GUI.
pub fn gui_uri(type_id: &str, name: &str) -> String {
    let object_type = type_id.replace('/', "").to_lowercase();
    format!("{ADT_ROOT}vit/wb/object_type/{object_type}/object_name/{}", upper_segment(name))
}

pub fn package_uri(name: &str, profile: Profile) -> String {
    match profile {
        Profile::Nw750 => gui_uri(PACKAGE_TYPE, name),
        _ => format!("{ADT_ROOT}packages/{}", segment(name)),
    }
}

impl PartialEq for ObjectType {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Serialize for ObjectType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}

impl<'de> Deserialize<'de> for &'static ObjectType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        let found = ALL.into_iter().find(|object_type| object_type.id == id);
        found.ok_or_else(|| de::Error::custom(format!("unknown object type {id}")))
    }
}
