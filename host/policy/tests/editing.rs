//! The routes of text pools and publish jobs.

use adtbox_adt::reply::{Publication, TextPart};
use adtbox_adt::{AdtPath, ObjectRef, Request};
use adtbox_policy::{Sender, Target, classify};

fn object(kind: &str) -> ObjectRef {
    ObjectRef::new(kind, "/ACME/ORDERS", None).unwrap()
}

fn job() -> Request {
    Publication::new(object("SRVB"), "odatav4", "1", true).unwrap().request()
}

#[test]
fn only_the_host_changes_a_pool_or_publishes_and_the_owner_is_the_target() {
    let mut changes = vec![("SRVB", job())];
    for kind in ["PROG", "FUGR", "CLAS"] {
        let pool = TextPart::pool(&object(kind)).unwrap();
        let body = format!(
            r#"<objectReferences xmlns="{0}" xmlns:a="{0}"><objectReference a:uri="{pool}"/></objectReferences>"#,
            adtbox_adt::xml::ns::CORE
        );
        let activation =
            Request::post(AdtPath::new("activation")).query("method", "activate").body("application/xml", body);
        let lock = Request::post(pool.clone()).query("_action", "LOCK").query("accessMode", "MODIFY");
        changes.extend([activation, lock, Request::new("PUT", pool.join("source/symbols"))].map(|it| (kind, it)));
    }
    for (kind, request) in changes {
        assert!(classify(request.clone(), Sender::Plugin).is_err(), "{request:?}");
        assert_eq!(classify(request, Sender::Host).unwrap().targets(), [Target::Object(object(kind))]);
    }
}

#[test]
fn a_job_names_one_binding_in_its_query_and_its_body() {
    let body = String::from_utf8(job().body).unwrap();
    let other_query = Request { query: vec![("servicename".into(), "ZOTHER".into())], ..job() };
    let other_body = Request { body: body.replace("ORDERS", "OTHER").into(), ..job() };
    let with_uri = Request { body: body.replace("ORDERS\"", "ORDERS\" uri=\"/other\"").into(), ..job() };
    for request in [other_query, other_body, with_uri, Request { query: Vec::new(), ..job() }] {
        let refusal = classify(request, Sender::Host).err().unwrap();
        assert!(refusal.message.contains("the same service binding"), "{refusal}");
    }
}
