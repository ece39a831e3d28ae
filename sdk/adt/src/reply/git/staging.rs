//! How a package differs from its remote. The same document, sent back, is a push.

use std::fmt;

use serde::Serialize;

use super::accepted;
use crate::xml::{Element, ns};
use crate::{Response, Result, short_type};

const NAMESPACE: &str = "http://www.sap.com/adt/abapgit/staging";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Staging {
    /// Changed in SAP.
    pub objects: Vec<StagedObject>,
    /// Changed at the remote alone.
    pub ignored: Vec<StagedObject>,
    pub comment: Comment,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ObjectName {
    pub name: String,
    /// Such as `CLAS` or `CLAS/OC`. Empty for files that belong to no object.
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    pub kind: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StagedObject {
    #[serde(flatten)]
    pub id: ObjectName,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub uri: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub wbkey: String,
    pub files: Vec<File>,
}

/// A state is `A` for added, `M` for modified, `D` for deleted, or empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct File {
    pub name: String,
    pub path: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub local_state: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub remote_state: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Comment {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
    pub author: Person,
    pub committer: Person,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Person {
    pub name: String,
    pub email: String,
}

impl ObjectName {
    /// Letter case and subtypes are ignored, and with no type this stands for every object of the name.
    pub fn selects(&self, other: &Self) -> bool {
        self.name.trim().eq_ignore_ascii_case(&other.name)
            && (self.kind.is_empty() || short_type(&self.kind) == short_type(&other.kind))
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.kind, self.name).trim_start())
    }
}

impl Staging {
    pub const MEDIA_TYPE: &str = "application/abapgit.adt.repo.stage.v1+xml";

    pub fn parse(response: Response) -> Result<Self> {
        let root = accepted(response)?.xml()?.expecting(NAMESPACE, "abapgitstaging")?;
        let objects = |path| root.select(path).into_iter().map(StagedObject::read).collect();
        let person = |path| {
            let found = root.select(path).first().map(|it| Person { name: own(it, "name"), email: own(it, "email") });
            found.unwrap_or_default()
        };
        Ok(Self {
            objects: objects("unstaged_objects/abapgitobject"),
            ignored: objects("ignored_objects/abapgitobject"),
            comment: Comment {
                comment: root.child("abapgit_comment").map(|it| own(it, "comment")).unwrap_or_default(),
                author: person("abapgit_comment/author"),
                committer: person("abapgit_comment/committer"),
            },
        })
    }

    /// The body that pushes `objects`. SAP reads its parts in this order only.
    pub fn to_push(&self) -> Element {
        let Comment { comment, author, committer } = &self.comment;
        let people = [("author", author), ("committer", committer)]
            .map(|(role, Person { name, email })| element(role, &[("name", name), ("email", email)]));
        element("abapgitstaging", &[]).with_children([
            element("unstaged_objects", &[]),
            element("staged_objects", &[]).with_children(self.objects.iter().map(StagedObject::write)),
            element("ignored_objects", &[]),
            element("abapgit_comment", &[("comment", comment)]).with_children(people),
        ])
    }
}

impl StagedObject {
    fn read(object: &Element) -> Self {
        let files = object.children("abapgitfile").map(|file| File {
            name: own(file, "name"),
            path: own(file, "path"),
            local_state: own(file, "localState"),
            remote_state: own(file, "remoteState"),
        });
        Self {
            id: ObjectName { name: object.core("name").to_owned(), kind: object.core("type").to_owned() },
            uri: object.core("uri").to_owned(),
            wbkey: own(object, "wbkey"),
            files: files.collect(),
        }
    }

    fn write(&self) -> Element {
        let files = self.files.iter().map(|File { name, path, local_state, remote_state }| {
            let attributes =
                [("name", name), ("path", path), ("localState", local_state), ("remoteState", remote_state)];
            element("abapgitfile", &attributes)
        });
        let object = element("abapgitobject", &[("wbkey", &self.wbkey)]).with_children(files);
        with_given(object, ns::CORE, &[("name", &self.id.name), ("type", &self.id.kind), ("uri", &self.uri)])
    }
}

fn own(element: &Element, name: &str) -> String {
    element.attribute(NAMESPACE, name).unwrap_or_default().to_owned()
}

fn element(name: &str, attributes: &[(&str, &String)]) -> Element {
    with_given(Element::new(NAMESPACE, name), NAMESPACE, attributes)
}

fn with_given(element: Element, namespace: &str, attributes: &[(&str, &String)]) -> Element {
    let given = attributes.iter().filter(|(_, value)| !value.is_empty());
    given.fold(element, |element, (name, value)| element.with_attribute(namespace, name, value))
}
