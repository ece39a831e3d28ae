use adtbox_sim::Profile;

use crate::client::*;

#[tokio::test]
async fn each_profile_parses_and_reports_its_release() {
    for (name, release) in [("7.50", "750"), ("7.58", "758"), ("8.16", "816"), ("btp", "816")] {
        let (_sap, mut client) = start_profile(name.parse().unwrap()).await;
        client.get("system/components").await.expect(200, &format!("SAP_BASIS</atom:id><atom:title>{release};"));
    }
    assert!("7.40".parse::<Profile>().unwrap_err().to_string().contains("7.50, 7.58, 8.16, btp"));
}

#[tokio::test]
async fn release_750_lacks_the_newer_resources() {
    let (_sap, mut client) = start_profile(Profile::Nw750).await;
    let discovery = client.get("discovery").await;
    for (collection, name) in
        [("ddic/tables", "zdemo_order"), ("bo/behaviordefinitions", "zi_demo_order"), ("packages", "zdemo")]
    {
        assert!(!discovery.body.contains(collection));
        client.get(&format!("{collection}/{name}")).await.expect(404, "<properties/>");
    }
    client.get("ddic/structures/zdemo_order/source/main").await.expect(200, "order_id");
    client.get("functions/groups/zdemo_utils/objectstructure").await.expect(404, "");
    client.get("repository/objectstructure?objectname=ZDEMO_UTILS&objecttype=FUGR/F").await.expect(200, "Z_DEMO_ROUND");
}

#[tokio::test]
async fn release_750_answers_in_its_older_forms() {
    let (_sap, mut client) = start_profile(Profile::Nw750).await;
    client.get_as(SCRATCH, "application/vnd.sap.adt.oo.classes.v4+xml").await.expect(406, "classes.v2");
    assert_eq!(client.search("query=ZDEMO_ORDER").await.names(), ["ZDEMO_ORDER (Database Table)"]);
    client.get("activation/inactiveobjects").await.expect(200, "<adtcore:objectReferences");
    assert_eq!(client.activate(&[ORDER], false).await.expect(200, "").body, "");
}

#[tokio::test]
async fn release_750_shows_a_lock_conflict_as_a_logon_page_to_sso_users() {
    let (sap, mut with_password) = start_profile(Profile::Nw750).await;
    with_password.lock(HELLO).await;
    let mut client = Client::new(&sap);
    client.credentials = None;
    client.cookies.insert("MYSAPSSO2".into(), sap.issue_sso_ticket());
    client.fetch_token("GET", "discovery").await;
    client.try_lock(HELLO).await.expect(403, "Logon Error Message");
}

#[tokio::test]
async fn btp_wants_cloud_bodies_and_the_served_media_version() {
    let (sap, mut client) = start_profile(Profile::Btp).await;
    client
        .get_as("functions/groups/zdemo_utils", "application/vnd.sap.adt.functions.groups.v2+xml")
        .await
        .expect(406, "v3");
    let cloud = r#"adtcore:abapLanguageVersion="cloudDevelopment""#;
    for (attributes, status) in [("", 400), (&format!(r#"{cloud} adtcore:responsible="DEVELOPER""#), 400), (cloud, 200)]
    {
        client.post("oo/classes", "application/*", &class_body("ZCL_NEW", "$TMP", attributes)).await.expect(status, "");
    }
    let interface =
        class_body("ZIF_NEW", "$TMP", cloud).replace("abapClass", "abapInterface").replace("classes", "interfaces");
    client.post("oo/interfaces", "application/*", &interface).await.expect(500, "");
    client.post("oo/interfaces", "application/vnd.sap.adt.oo.interfaces.v5+xml", &interface).await.expect(200, "");
    assert!(sap.exists("INTF", "ZIF_NEW"));
}
