//! Object types: what sets one apart from another, and where its objects are found.

mod documents;
mod server_driven;
mod table;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use documents::*;
pub use server_driven::*;
pub use table::*;

use crate::Profile;
use crate::http::{ADT_ROOT, TEXT, segment, upper_segment};
use crate::repository::{Key, Object};
use crate::syntax::Grammar;
use crate::xml::Namespace;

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
    /// Later releases that lack the collection.
    pub absent_on: &'static [Profile],
    /// Understood by every release, though none serves it by preference.
    pub unversioned_media_type: Option<&'static str>,
    pub namespace: Namespace,
    pub root: &'static str,
    /// Attributes of the metadata's root, unless the object has values of its own.
    pub attributes: &'static [(&'static str, &'static str)],
    /// Whether links start with `./name/`, and so resolve as relative URIs do, or with `source/`.
    pub links_name_object: bool,
    pub max_name_length: usize,
    pub grammar: Grammar,
    /// The source of a new object, with `{name}` for its name. For a document, the elements after `packageRef`.
    pub shell: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Category {
    pub tag: &'static str,
    pub label: &'static str,
}

impl ObjectType {
    /// Whether the release has this type's collection.
    pub fn is_served(&self, profile: Profile) -> bool {
        !self.absent_on.contains(&profile) && (profile != Profile::Nw750 || self.media_type_750.is_some())
    }

    /// Whether the release has such objects. The dictionary's are older than their collections.
    pub fn is_known(&self, profile: Profile) -> bool {
        self.is_served(profile) || [TABLE, DOMAIN, TABLE_TYPE, LOCK_OBJECT].contains(self)
    }

    /// Whether its objects consist of their XML document alone, whose content is stored as their main part.
    pub fn is_document(&self) -> bool {
        self.grammar == Grammar::Document
    }

    pub fn source_media_type(&self) -> &'static str {
        if self.grammar == Grammar::Json { "application/json" } else { TEXT }
    }

    /// The media types that the release understands, best first.
    pub fn accepted(&self, profile: Profile) -> Vec<&'static str> {
        let current = self.media_types.iter().copied();
        let older = self.media_type_750.filter(|older| !self.media_types.contains(older));
        let mut accepted: Vec<_> = match profile {
            Profile::Nw750 => self.media_type_750.into_iter().collect(),
            Profile::S4758 | Profile::Abap816 => current.chain(older).collect(),
            Profile::Btp => current.collect(),
        };
        accepted.extend(self.unversioned_media_type);
        accepted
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
