//! Staging and pushing. There is no common ancestor here, so a source that differs counts as changed in SAP.

use super::remote::local_files;
use super::{failure, linked, password_in_headers, reach};
use crate::http::Reply;
use crate::repository::Key;
use crate::routes::{Call, Outcome};
use crate::xml::{CORE, Element, Namespace, Node, namespace};

const STAGING: Namespace = namespace("abapgitstaging", "http://www.sap.com/adt/abapgit/staging");
const MEDIA_TYPE: &str = "application/abapgit.adt.repo.stage.v1+xml";

fn file_name(key: &Key) -> String {
    format!("{}.{}.abap", key.name().replace('/', "#"), key.kind()).to_lowercase()
}

fn entry(call: &Call, key: &Key, state: (&str, &str)) -> Element {
    let file = Element::new("abapgitstaging:abapgitfile").attrs(&[
        ("abapgitstaging:name", &file_name(key)),
        ("abapgitstaging:path", "/src/"),
        state,
    ]);
    let uri = call.repository.objects.get(key).map(|object| object.object_type.uri(None, &object.name));
    Element::new("abapgitstaging:abapgitobject")
        .attrs(&[("adtcore:name", key.name()), ("adtcore:type", key.kind()), ("abapgitstaging:wbkey", key.kind())])
        .attr_if("adtcore:uri", uri)
        .child(file)
}

pub fn stage(call: &mut Call, captures: &[&str]) -> Outcome {
    let ((url, link), password) = (linked(call, captures[0])?, password_in_headers(call));
    let remote = reach(call, &url, password.as_deref(), false)?.files(&link.branch)?;
    let local = local_files(call.repository, &link.package);
    let changed = local.iter().filter(|(key, source)| remote.get(key) != Some(source)).map(|(key, _)| {
        entry(call, key, ("abapgitstaging:localState", if remote.contains_key(key) { "M" } else { "A" }))
    });
    let ignored = remote.keys().filter(|key| !local.contains_key(key));
    let email = format!("{}@example.com", call.caller.user.to_lowercase());
    let people = ["abapgitstaging:author", "abapgitstaging:committer"].map(|role| {
        Element::new(role).attrs(&[("abapgitstaging:name", &call.caller.user), ("abapgitstaging:email", &email)])
    });
    let root = Element::new("abapgitstaging:abapgitstaging")
        .declare(&[STAGING, CORE])
        .child(Element::new("abapgitstaging:unstaged_objects").children(changed))
        .child(Element::new("abapgitstaging:staged_objects"))
        .child(
            Element::new("abapgitstaging:ignored_objects")
                .children(ignored.map(|key| entry(call, key, ("abapgitstaging:remoteState", "A")))),
        )
        .child(Element::new("abapgitstaging:abapgit_comment").children(people));
    Ok(Reply::xml(call.request.negotiate(&[MEDIA_TYPE])?, &root))
}

/// Only the names and states of the files count, as in the add-on.
pub fn push(call: &mut Call, captures: &[&str]) -> Outcome {
    let ((url, link), password) = (linked(call, captures[0])?, password_in_headers(call));
    call.request.expect_content_type(&[MEDIA_TYPE])?;
    let body = Node::parse(&call.request.body, STAGING, "abapgitstaging")?;
    let comment = body.children(STAGING, "abapgit_comment").next();
    let committer = comment.and_then(|comment| comment.children(STAGING, "committer").next());
    if committer
        .and_then(|it| it.attr(STAGING, "email"))
        .and(comment.and_then(|it| it.attr(STAGING, "comment")))
        .is_none()
    {
        return Err(failure("Commit: a committer and a comment are required"));
    }
    let objects = body.children(STAGING, "staged_objects").flat_map(|it| it.children(STAGING, "abapgitobject"));
    let files = objects.flat_map(|object| object.children(STAGING, "abapgitfile"));
    let files = files.filter(|file| matches!(file.attr(STAGING, "localState"), Some("A" | "M")));
    let names: Vec<_> = files.filter_map(|file| file.attr(STAGING, "name")).collect();
    let mut staged = local_files(call.repository, &link.package);
    staged.retain(|key, _| names.contains(&file_name(key).as_str()));
    reach(call, &url, password.as_deref(), true)?.branches.entry(link.branch).or_default().extend(staged);
    Ok(Reply::empty(200))
}
