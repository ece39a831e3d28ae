use adtbox_sim::{COLLEAGUE, Options, PASSWORD, Quirks, Simulator, USER};

use crate::client::*;

async fn try_password(sap: &Simulator, password: &'static str) -> u16 {
    let mut client = Client::new(sap);
    client.credentials = Some((USER, password));
    client.get("discovery").await.status
}

#[tokio::test]
async fn five_wrong_passwords_in_a_row_lock_the_user() {
    let (sap, _) = start().await;
    for (wrong_attempts, status_afterwards) in [(4, 200), (4, 200), (5, 401)] {
        for _ in 0..wrong_attempts {
            assert_eq!(try_password(&sap, "wrong").await, 401);
        }
        assert_eq!(try_password(&sap, PASSWORD).await, status_afterwards);
    }
    assert_eq!(sap.failed_logons(), 14);
    Client::logged_on(&sap, COLLEAGUE).await.get(HELLO).await.expect(200, "ZHELLO");
}

#[tokio::test]
async fn a_request_without_a_client_fails_unless_a_cookie_names_it() {
    let (sap, mut known) = start().await;
    let mut stranger = Client::new(&sap);
    (known.sap_client, stranger.sap_client) = (None, None);
    stranger.get(HELLO).await.expect(401, "<html>");
    known.get(HELLO).await.expect(200, "ZHELLO");
}

#[tokio::test]
async fn client_and_password_can_be_replaced() {
    let options = Options { client: Some("010".into()), password: Some("Win#ter$1:x".into()), ..Options::default() };
    let sap = Simulator::start(options).unwrap();
    let mut client = Client::new(&sap);
    client.credentials = Some(("developer", "Win#ter$1:x"));
    client.get(HELLO).await.expect(401, "");
    client.sap_client = Some("010");
    client.get("core/http/systeminformation").await.expect(200, r#""client":"010""#);
    assert!(client.cookies.contains_key("SAP_SESSIONID_DEV_010"));
}

#[tokio::test]
async fn an_expired_ticket_gets_a_logon_page_with_status_200() {
    let (sap, _) = start().await;
    let mut client = Client::new(&sap);
    client.credentials = None;
    client.cookies.insert("MYSAPSSO2".into(), sap.issue_sso_ticket());
    client.get(HELLO).await.expect(200, "ZHELLO");
    sap.expire_sessions();
    client.fetch_token("GET", HELLO).await.expect(200, "<html>");
    assert_eq!(client.token, None);
}

#[tokio::test]
async fn a_csrf_token_works_only_in_its_own_session() {
    let (sap, mut client) = start().await;
    let own = client.token.clone();
    for token in [None, Some("fetch".into()), Client::logged_on(&sap, USER).await.token] {
        client.token = token;
        assert_eq!(client.try_lock(HELLO).await.expect(403, "CSRF").header("x-csrf-token"), Some("Required"));
    }
    client.token = own;
    client.try_lock(HELLO).await.expect(200, "");
    sap.expire_sessions();
    client.try_lock(HELLO).await.expect(403, "CSRF");
}

#[tokio::test]
async fn quirks_withhold_the_token_from_core_discovery() {
    let quirks = Quirks { csrf_head_status: Some(403), ..Quirks::default() };
    let (_sap, mut client) = start_with(Options { quirks, ..Options::default() }).await;
    assert_eq!(client.fetch_token("HEAD", "core/discovery").await.expect(403, "").header("x-csrf-token"), None);
    assert!(client.fetch_token("GET", "core/discovery").await.header("x-csrf-token").is_some());

    let quirks = Quirks { no_core_discovery_token: true, ..Quirks::default() };
    let (_sap, mut client) = start_with(Options { quirks, ..Options::default() }).await;
    assert!(client.token.is_some());
    assert_eq!(client.fetch_token("GET", "core/discovery").await.expect(200, "").header("x-csrf-token"), None);
}

#[tokio::test]
async fn logoff_frees_the_locks_of_that_session_only() {
    let (sap, mut client) = start().await;
    client.lock(HELLO).await;
    Client::logged_on(&sap, USER).await.lock(SCRATCH).await;
    client.get("/sap/public/bc/icf/logoff").await.expect(200, "");
    assert_eq!(sap.locks(), ["ZCL_SCRATCH"]);
    client.get(HELLO).await.expect(400, "ICMENOSESSION");
}

#[tokio::test]
async fn errors_are_translated_but_keep_their_key() {
    let (sap, mut client) = start().await;
    sap.lock_as(COLLEAGUE, "PROG", "ZHELLO");
    let answer = client.post(&format!("{HELLO}?_action=LOCK&accessMode=MODIFY&sap-language=DE"), "", "").await;
    answer.expect(403, r#"lang="DE">Benutzer COLLEAGUE"#).expect(403, r#""T100KEY-NO">510<"#);
}
