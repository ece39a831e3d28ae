//! A bare ADT client. It keeps cookies and a token, and corrects nothing.

use std::collections::BTreeMap;

use adtbox_sim::{CLIENT, Options, PASSWORD, Profile, Simulator, USER};
use reqwest::header::HeaderMap;

pub const HELLO: &str = "programs/programs/zhello";
pub const SCRATCH: &str = "oo/classes/zcl_scratch";
pub const ORDER: &str = "oo/classes/zcl_demo_order";
pub const STOCK: &str = "oo/classes/zcl_demo_stock";
pub const TAX: &str = "oo/classes/zcl_fin_tax";
pub const CORE: &str = r#"xmlns:adtcore="http://www.sap.com/adt/core""#;

pub async fn start() -> (Simulator, Client) {
    start_with(Options::default()).await
}

pub async fn start_profile(profile: Profile) -> (Simulator, Client) {
    start_with(Options { profile, ..Options::default() }).await
}

pub async fn start_with(options: Options) -> (Simulator, Client) {
    let sap = Simulator::start(options).unwrap();
    let client = Client::logged_on(&sap, USER).await;
    (sap, client)
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn expect(&self, status: u16, text: &str) -> &Self {
        assert!(self.status == status && self.body.contains(text), "expected {status} with `{text}`: {self:#?}");
        self
    }

    /// Every piece of the body that lies between the two markers.
    pub fn between(&self, start: &str, end: &str) -> Vec<&str> {
        self.body.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.between(r#"adtcore:name=""#, "\"")
    }
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    pub credentials: Option<(&'static str, &'static str)>,
    pub sap_client: Option<&'static str>,
    pub cookies: BTreeMap<String, String>,
    pub token: Option<String>,
    pub stateful: bool,
}

impl Client {
    pub fn new(sap: &Simulator) -> Self {
        #[allow(deprecated, reason = "reqwest wants a provider, though these tests speak no TLS")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Self {
            http: reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(),
            url: sap.url(),
            credentials: Some((USER, PASSWORD)),
            sap_client: Some(CLIENT),
            cookies: BTreeMap::new(),
            token: None,
            stateful: false,
        }
    }

    pub async fn logged_on(sap: &Simulator, user: &'static str) -> Self {
        let mut client = Self { credentials: Some((user, PASSWORD)), ..Self::new(sap) };
        client.fetch_token("GET", "discovery").await;
        client
    }

    pub async fn fetch_token(&mut self, method: &str, path: &str) -> Answer {
        self.token = Some("Fetch".to_owned());
        let answer = self.send(method, path, &[], "").await;
        self.token = answer.header("x-csrf-token").map(str::to_owned);
        answer
    }

    /// `path` is below the ADT root unless it starts with a slash.
    pub async fn try_send(
        &mut self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> reqwest::Result<Answer> {
        let root = if path.starts_with('/') { "" } else { "/sap/bc/adt/" };
        let mut url = url::Url::parse(&format!("{}{root}{path}", self.url)).unwrap();
        url.query_pairs_mut().extend_pairs(self.sap_client.map(|client| ("sap-client", client)));
        let cookies: Vec<_> = self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let mut request = self.http.request(method.parse().unwrap(), url).header("cookie", cookies.join("; "));
        if let Some((user, password)) = self.credentials {
            request = request.basic_auth(user, Some(password));
        }
        let token = self.token.as_deref().map(|token| ("x-csrf-token", token));
        let session_type = self.stateful.then_some(("x-sap-adt-sessiontype", "stateful"));
        for (name, value) in headers.iter().copied().chain(token).chain(session_type) {
            request = request.header(name, value);
        }
        let response = request.body(body.to_owned()).send().await?;
        for line in response.headers().get_all("set-cookie") {
            let (name, value) = line.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.insert(name.to_owned(), value.to_owned());
        }
        Ok(Answer {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            body: response.text().await?,
        })
    }

    pub async fn send(&mut self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        self.try_send(method, path, headers, body).await.unwrap()
    }

    pub async fn get(&mut self, path: &str) -> Answer {
        self.send("GET", path, &[], "").await
    }

    pub async fn get_as(&mut self, path: &str, accept: &str) -> Answer {
        self.send("GET", path, &[("accept", accept)], "").await
    }

    pub async fn post(&mut self, path: &str, content_type: &str, body: &str) -> Answer {
        self.send("POST", path, &[("content-type", content_type)], body).await
    }

    pub async fn search(&mut self, parameters: &str) -> Answer {
        self.get(&format!("repository/informationsystem/search?operation=quickSearch&{parameters}")).await
    }

    pub async fn try_lock(&mut self, object: &str) -> Answer {
        self.send("POST", &format!("{object}?_action=LOCK&accessMode=MODIFY"), &[], "").await
    }

    /// Turns stateful and returns the handle.
    pub async fn lock(&mut self, object: &str) -> String {
        self.stateful = true;
        self.try_lock(object).await.expect(200, "LOCK_HANDLE").between("<LOCK_HANDLE>", "<").concat()
    }

    pub async fn unlock(&mut self, object: &str, handle: &str) {
        self.send("POST", &format!("{object}?_action=UNLOCK&lockHandle={handle}"), &[], "").await.expect(200, "");
    }

    pub async fn put(&mut self, source: &str, handle: &str, request: &str, text: &str) -> Answer {
        let path = format!("{source}?lockHandle={handle}&corrNr={request}");
        self.send("PUT", &path, &[("content-type", "text/plain; charset=utf-8")], text).await
    }

    /// Locks, writes the main source and unlocks.
    pub async fn save(&mut self, object: &str, request: &str, text: &str) -> Answer {
        let handle = self.lock(object).await;
        let answer = self.put(&format!("{object}/source/main"), &handle, request, text).await;
        self.unlock(object, &handle).await;
        answer
    }

    pub async fn activate(&mut self, objects: &[&str], preaudit: bool) -> Answer {
        let references =
            objects.iter().map(|uri| format!(r#"<adtcore:objectReference adtcore:uri="/sap/bc/adt/{uri}"/>"#));
        let body =
            format!("<adtcore:objectReferences {CORE}>{}</adtcore:objectReferences>", references.collect::<String>());
        self.post(&format!("activation?method=activate&preauditRequested={preaudit}"), "application/xml", &body).await
    }
}

pub fn class_body(name: &str, package: &str, attributes: &str) -> String {
    format!(
        r#"<c:abapClass xmlns:c="http://www.sap.com/adt/oo/classes" {CORE} adtcore:name="{name}" {attributes}>
             <adtcore:packageRef adtcore:name="{package}"/>
           </c:abapClass>"#
    )
}

pub fn asx_body(fields: &str) -> String {
    format!(
        r#"<asx:abap xmlns:asx="http://www.sap.com/abapxml"><asx:values><DATA>{fields}</DATA></asx:values></asx:abap>"#
    )
}
