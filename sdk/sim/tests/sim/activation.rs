use adtbox_sim::{COLLEAGUE, Version};

use crate::client::*;

#[tokio::test]
async fn activation_moves_the_draft_and_then_has_nothing_to_do() {
    let (sap, mut client) = start().await;
    client.save(HELLO, "", "REPORT zhello.").await;
    client.activate(&[HELLO], true).await.expect(200, r#"activationExecuted="true""#);
    assert_eq!(sap.source("PROG", "ZHELLO", "main", Version::Active).unwrap(), "REPORT zhello.");
    assert_eq!(sap.source("PROG", "ZHELLO", "main", Version::Inactive), None);
    client.activate(&[HELLO], true).await.expect(200, r#"checkExecuted="false" activationExecuted="false""#);
}

#[tokio::test]
async fn one_error_arrives_inside_a_200_and_stops_the_whole_batch() {
    let (sap, mut client) = start().await;
    client.save(HELLO, "", "REPORT zhello.\n\n  IF 1 = 1.\n").await;
    let answer = client.activate(&[ORDER, HELLO], false).await;
    answer.expect(200, r#"type="E" line="1" href="/sap/bc/adt/programs/programs/zhello/source/main#start=3,2""#);
    assert!(sap.source("CLAS", "ZCL_DEMO_ORDER", "main", Version::Inactive).is_some());
    client.activate(&["oo/classes/zcl_absent"], true).await.expect(200, r#"type="E""#);
}

#[tokio::test]
async fn a_transportable_class_gives_the_preaudit_list_first() {
    let (sap, mut client) = start().await;
    let list = client.activate(&[ORDER], true).await;
    list.expect(200, "ioc:inactiveObjects").expect(200, "DEVK900011");
    assert!(sap.source("CLAS", "ZCL_DEMO_ORDER", "main", Version::Inactive).is_some());
    let mut parts = list.between(r#"adtcore:uri="/sap/bc/adt/"#, "\"");
    parts.retain(|uri| uri.starts_with(ORDER));
    client.activate(&parts, false).await.expect(200, r#"activationExecuted="true""#);
    assert!(sap.source("CLAS", "ZCL_DEMO_ORDER", "main", Version::Active).unwrap().contains("is_empty"));
}

#[tokio::test]
async fn the_inactive_list_shows_only_the_callers_drafts() {
    let (sap, mut client) = start().await;
    client.get("activation/inactiveobjects").await.expect(200, "ZCL_DEMO_ORDER");
    let others = Client::logged_on(&sap, COLLEAGUE).await.get("activation/inactiveobjects").await;
    assert!(others.expect(200, "ioc:inactiveObjects").names().is_empty());
}
