use adtbox_sim::{COLLEAGUE, Options, Quirks, USER, Version};

use crate::client::*;

const HELLO_SOURCE: &str = "programs/programs/zhello/source/main";

#[tokio::test]
async fn a_write_stores_a_draft_and_leaves_the_active_version() {
    let (sap, mut client) = start().await;
    let active = sap.source("PROG", "ZHELLO", "main", Version::Active);
    client.save(HELLO, "", "REPORT zhello.\r\n\" Größe\r\n").await.expect(200, "");
    assert_eq!(sap.source("PROG", "ZHELLO", "main", Version::Inactive).unwrap(), "REPORT zhello.\n\" Größe\n");
    assert_eq!(sap.source("PROG", "ZHELLO", "main", Version::Active), active);
    assert!(sap.locks().is_empty());
}

#[tokio::test]
async fn a_lock_taken_outside_a_context_is_dead_at_once() {
    let (sap, mut client) = start().await;
    let handle = client.try_lock(HELLO).await.between("<LOCK_HANDLE>", "<").concat();
    assert!(sap.locks().is_empty());
    client.stateful = true;
    client.put(HELLO_SOURCE, &handle, "", "").await.expect(423, "ExceptionResourceInvalidLockHandle");
}

#[tokio::test]
async fn a_stateless_request_ends_the_context_and_its_locks() {
    let (sap, mut client) = start().await;
    let handle = client.lock(HELLO).await;
    let mut with_old_cookie = client.clone();
    client.stateful = false;
    client.get(HELLO).await.expect(200, "");
    assert!(sap.locks().is_empty());
    client.stateful = true;
    client.put(HELLO_SOURCE, &handle, "", "").await.expect(423, "");
    with_old_cookie.put(HELLO_SOURCE, &handle, "", "").await.expect(400, "ICMENOSESSION");
}

#[tokio::test]
async fn a_system_without_contexts_refuses_every_write() {
    let quirks = Quirks { no_stateful: true, ..Quirks::default() };
    let (_sap, mut client) = start_with(Options { quirks, ..Options::default() }).await;
    client.save(HELLO, "", "").await.expect(423, "");
    assert!(!client.cookies.contains_key("sap-contextid"));
}

#[tokio::test]
async fn a_lock_blocks_every_other_context_even_of_the_same_user() {
    let (sap, mut holder) = start().await;
    let same_session = holder.clone();
    let handle = holder.lock(HELLO).await;
    for mut other in [same_session, Client::logged_on(&sap, COLLEAGUE).await] {
        other.stateful = true;
        let editing = format!("User {USER} is currently editing ZHELLO");
        other.try_lock(HELLO).await.expect(403, &editing);
        other.activate(&[HELLO], true).await.expect(403, &editing);
        other.send("DELETE", &format!("{HELLO}?lockHandle={handle}"), &[], "").await.expect(403, &editing);
        other.put(HELLO_SOURCE, &handle, "", "").await.expect(423, "");
        other.unlock(HELLO, &handle).await;
    }
    assert_eq!(sap.locks(), ["ZHELLO"]);
    holder.put(&format!("{SCRATCH}/source/main"), &handle, "", "").await.expect(423, "");
}

#[tokio::test]
async fn the_first_request_named_holds_a_transportable_object() {
    let (sap, mut client) = start().await;
    client.save(TAX, "", "a.").await.expect(400, "corrNr");
    client.save(TAX, "DEVK900001", "a.").await.expect(403, "DEVK900001");
    assert_eq!(sap.source("CLAS", "ZCL_FIN_TAX", "main", Version::Inactive), None);
    client.save(TAX, "DEVK900020", "a.").await.expect(200, "");
    for other in ["DEVK900010", "DEVK900021"] {
        client.save(TAX, other, "b.").await.expect(500, "already locked in request DEVK900020");
    }
    client.try_lock(TAX).await.expect(200, "<CORRNR>DEVK900020<");
    assert_eq!(sap.source("CLAS", "ZCL_FIN_TAX", "main", Version::Inactive).unwrap(), "a.");
}

#[tokio::test]
async fn the_transport_check_names_the_holder_or_the_candidates() {
    let (_sap, mut client) = start().await;
    for (object, expected) in
        [(HELLO, &[][..]), (STOCK, &["DEVK900010", "DEVK900011"]), (TAX, &["DEVK900010", "DEVK900020"])]
    {
        let body = asx_body(&format!("<URI>/sap/bc/adt/{object}/source/main</URI>"));
        let answer = client.post("cts/transportchecks", "application/vnd.sap.as+xml", &body).await;
        assert_eq!(answer.expect(200, "<RESULT>S<").between("<TRKORR>", "<"), expected);
        assert_eq!(answer.body.contains("<RECORDING>X<"), object == TAX);
    }
}

#[tokio::test]
async fn a_test_include_must_be_created_before_it_is_written() {
    let (_sap, mut client) = start().await;
    let include = format!("{STOCK}/includes/testclasses");
    let handle = client.lock(STOCK).await;
    client.get(&include).await.expect(404, "");
    client.put(&include, &handle, "DEVK900010", "a.").await.expect(500, "CCAU");
    let create = format!("{include}?lockHandle={handle}");
    client.post(&create, "", "").await.expect(500, "already locked in request DEVK900010");
    client.post(&format!("{create}&corrNr=DEVK900010"), "", "").await.expect(201, "");
    client.put(&include, &handle, "DEVK900010", "a.").await.expect(200, "");
    client.get(&include).await.expect(200, "a.");
}

#[tokio::test]
async fn a_faulty_create_leaves_nothing_behind() {
    let (sap, mut client) = start().await;
    let good = class_body("ZCL_NEW", "$TMP", "");
    client.post("oo/classes", "application/xml", &good).await.expect(415, "oo.classes.v4");
    for (body, status, text) in [
        (good.replace("adt/oo/classes", "adt/oo"), 400, "ExceptionInvalidData"),
        (good.replace("adtcore:name=\"ZCL", "name=\"ZCL"), 400, "ExceptionInvalidData"),
        (good.replace("</c:abapClass>", ""), 400, "ExceptionInvalidData"),
        (class_body("ZCL_NEW", "$TMP", r#"adtcore:description="a & b""#), 400, "ExceptionInvalidData"),
        (class_body("ZCL NEW", "$TMP", ""), 400, "ExceptionInvalidData"),
        (class_body("ZCL_NEW", "ZNOWHERE", ""), 404, "ZNOWHERE"),
        (class_body("ZCL_NEW", "ZFIN", ""), 400, "corrNr"),
        (class_body("ZIF_DEMO_PRICING", "$TMP", ""), 400, "ExceptionResourceAlreadyExists"),
    ] {
        client.post("oo/classes", "application/*", &body).await.expect(status, text);
    }
    assert!(!sap.exists("CLAS", "ZCL_NEW"));
}

#[tokio::test]
async fn a_new_object_is_an_inactive_shell_with_its_text_escaped() {
    let (sap, mut client) = start().await;
    let description = r#"adtcore:description="&lt;a&gt; &amp; &quot;b&quot;""#;
    client.post("oo/classes", "application/*", &class_body("zcl_new", "$tmp", description)).await.expect(200, "");
    client.get("oo/classes/zcl_new").await.expect(200, description).expect(200, r#"version="inactive""#);
    assert_eq!(sap.source("CLAS", "ZCL_NEW", "main", Version::Active), None);
}

#[tokio::test]
async fn a_function_module_lives_and_dies_with_its_group() {
    let (sap, mut client) = start().await;
    let group = "functions/groups/zdemo_utils";
    let body = format!(
        r#"<abapFunctionModule xmlns="http://www.sap.com/adt/functions/fmodules" {CORE} adtcore:name="Z_NEW">
           <adtcore:packageRef adtcore:name="$TMP"/></abapFunctionModule>"#
    );
    client.post(&format!("{group}/fmodules?corrNr=DEVK900020"), "application/*", &body).await.expect(200, "");
    client.get(&format!("{group}/fmodules/z_new")).await.expect(200, r#"packageName="ZDEMO_CORE""#);
    let delete = format!("{group}?lockHandle={}", client.lock(group).await);
    client.send("DELETE", &format!("{delete}&corrNr=DEVK900010"), &[], "").await.expect(500, "DEVK900020");
    client.send("DELETE", &format!("{delete}&corrNr=DEVK900020"), &[], "").await.expect(200, "");
    assert!(!sap.exists("FUGR", "ZDEMO_UTILS") && !sap.exists("FUNC", "Z_NEW"));
}
