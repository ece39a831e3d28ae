//! Logon, security sessions with their CSRF tokens, and stateful contexts.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::http::{ADT_ROOT, Reply, Request, TEXT, decode};
use crate::locks::Locks;
use crate::{CLIENT, COLLEAGUE, Options, PASSWORD, SYSTEM_ID, USER};

const USERS: [&str; 2] = [USER, COLLEAGUE];
const DEFAULT_CLIENT: &str = "000";
const FAILS_TO_USER_LOCK: usize = 5;
const IDLE_TIMEOUT: Duration = Duration::from_secs(1800);
const CONTEXT_COOKIE: &str = "sap-contextid";
/// The cookie value with which SAP withdraws a context.
const NO_CONTEXT: &str = "0";
pub const CSRF_HEADER: &str = "x-csrf-token";

/// Forty hex digits that differ from call to call.
pub fn random_id() -> String {
    let state = RandomState::new();
    (0..5).map(|word| format!("{:08X}", state.hash_one(word) as u32)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    German,
}

impl Language {
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "EN",
            Self::German => "DE",
        }
    }

    fn of(request: &Request) -> Self {
        match logon_setting(request, "sap-language").map(|code| code.to_uppercase()).as_deref() {
            Some("DE" | "D") => Self::German,
            _ => Self::English,
        }
    }
}

/// Who sent a request.
pub struct Caller {
    pub user: String,
    pub client: String,
    pub language: Language,
    pub by_ticket: bool,
    pub csrf_token: String,
    /// The stateful context in which the request runs.
    pub context: Option<String>,
    /// `Set-Cookie` values for the reply, whatever its status.
    pub cookies: Vec<String>,
    session: String,
}

impl Caller {
    pub fn check_csrf_token(&self, request: &Request) -> Result<(), Reply> {
        let is_read = matches!(request.method.as_str(), "GET" | "HEAD");
        if is_read || request.header(CSRF_HEADER) == Some(&self.csrf_token) {
            return Ok(());
        }
        let reply = Reply::ok(TEXT, "CSRF token validation failed").status(403);
        Err(reply.header(CSRF_HEADER, "Required"))
    }

    fn withdraw_context_cookie(&mut self) {
        let expired = "expires=Tue, 01-Jan-1980 00:00:01 GMT";
        self.cookies.push(format!("{CONTEXT_COOKIE}={NO_CONTEXT}; {expired}; path={}", context_path()));
    }
}

struct Session {
    user: String,
    by_ticket: bool,
    csrf_token: String,
    contexts: Vec<String>,
    last_used: Instant,
}

pub struct Sessions {
    pub locks: Locks,
    pub failed_logons: usize,
    client: String,
    password: String,
    keeps_contexts: bool,
    wrong_passwords: HashMap<String, usize>,
    /// The user of each SSO ticket.
    tickets: HashMap<String, String>,
    sessions: HashMap<String, Session>,
}

impl Sessions {
    pub fn new(options: &Options) -> Self {
        Self {
            locks: Locks::default(),
            failed_logons: 0,
            client: options.client.as_deref().unwrap_or(CLIENT).to_owned(),
            password: options.password.as_deref().unwrap_or(PASSWORD).to_owned(),
            keeps_contexts: !options.quirks.no_stateful,
            wrong_passwords: HashMap::new(),
            tickets: HashMap::new(),
            sessions: HashMap::new(),
        }
    }

    pub fn issue_ticket(&mut self, user: &str) -> String {
        let ticket = random_id();
        self.tickets.insert(ticket.clone(), user.to_owned());
        ticket
    }

    pub fn expire_all(&mut self) {
        self.tickets.clear();
        self.end_sessions(|_, _| true);
    }

    /// Ends the session that the request's cookie names, with all its contexts.
    pub fn log_off(&mut self, request: &Request) -> Reply {
        let cookie = self.session_cookie();
        self.end_sessions(|id, _| request.cookie(&cookie) == Some(id));
        Reply::html(200, "Logoff", "You have been logged off")
    }

    /// Continues the caller's session, or opens one.
    pub fn log_on(&mut self, request: &Request) -> Result<Caller, Reply> {
        self.end_sessions(|_, session| session.last_used.elapsed() > IDLE_TIMEOUT);
        let language = Language::of(request);
        let client = logon_setting(request, "sap-client");
        let in_client = client.as_deref().unwrap_or(DEFAULT_CLIENT) == self.client;
        let session_cookie = self.session_cookie();
        let current = request.cookie(&session_cookie).filter(|_| in_client);
        let current = current.and_then(|id| Some((id.to_owned(), self.sessions.get(id)?.user.clone())));

        let (user, by_ticket) = if let Some((user, password)) = basic_credentials(request) {
            if !(in_client && self.check_password(&user, &password)) {
                self.failed_logons += 1;
                return Err(self.unauthorized(language));
            }
            (user, false)
        } else if let Some((_, user)) = &current {
            (user.clone(), false)
        } else if let Some(ticket) = request.cookie("MYSAPSSO2") {
            let user = self.tickets.get(ticket).filter(|_| in_client);
            (user.ok_or_else(|| Reply::logon_page(200, "Logon ticket invalid"))?.clone(), true)
        } else {
            return Err(self.unauthorized(language));
        };

        let mut cookies = Vec::new();
        let id = current.filter(|(_, owner)| *owner == user).map_or_else(random_id, |(id, _)| id);
        let session = self.sessions.entry(id.clone()).or_insert_with(|| {
            let settings = format!("sap-language={}&sap-client={}", language.code(), self.client);
            cookies.push(format!("sap-usercontext={settings}; path=/"));
            cookies.push(format!("{session_cookie}={id}; path=/; HttpOnly"));
            Session {
                user: user.clone(),
                by_ticket,
                csrf_token: format!("{}==", &random_id()[..22]),
                contexts: Vec::new(),
                last_used: Instant::now(),
            }
        });
        session.last_used = Instant::now();
        Ok(Caller {
            user,
            client: self.client.clone(),
            language,
            by_ticket: session.by_ticket,
            csrf_token: session.csrf_token.clone(),
            context: None,
            cookies,
            session: id,
        })
    }

    /// Opens, continues or ends the caller's stateful context.
    pub fn enter_context(&mut self, request: &Request, caller: &mut Caller) -> Result<(), Reply> {
        let Some(Session { contexts, .. }) = self.sessions.get_mut(&caller.session) else {
            return Ok(());
        };
        let is_stateful = self.keeps_contexts && request.header("x-sap-adt-sessiontype") == Some("stateful");
        match request.cookie(CONTEXT_COOKIE).filter(|id| !["", NO_CONTEXT].contains(id)) {
            Some(id) if !contexts.iter().any(|known| known == id) => {
                caller.withdraw_context_cookie();
                let page = Reply::html(400, "Session timed out", "400 Session timed out (ICMENOSESSION)");
                return Err(page.header("x-sap-icm-err-id", "ICMENOSESSION"));
            }
            Some(id) if is_stateful => caller.context = Some(id.to_owned()),
            Some(id) => {
                contexts.retain(|known| known != id);
                self.locks.release_context(id);
                caller.withdraw_context_cookie();
            }
            None if is_stateful => {
                let id = format!("SID%3aANON%3asim_{SYSTEM_ID}_00%3a{}-NEW", random_id());
                caller.cookies.push(format!("{CONTEXT_COOKIE}={id}; path={}", context_path()));
                contexts.push(id.clone());
                caller.context = Some(id);
            }
            None => {}
        }
        Ok(())
    }

    fn check_password(&mut self, user: &str, password: &str) -> bool {
        if !USERS.contains(&user) {
            return false;
        }
        let in_a_row = self.wrong_passwords.entry(user.to_owned()).or_default();
        let accepted = *in_a_row < FAILS_TO_USER_LOCK && password == self.password;
        *in_a_row = if accepted { 0 } else { *in_a_row + 1 };
        accepted
    }

    fn end_sessions(&mut self, should_end: impl Fn(&str, &Session) -> bool) {
        for (_, session) in self.sessions.extract_if(|id, session| should_end(id, session)) {
            for context in session.contexts {
                self.locks.release_context(&context);
            }
        }
    }

    fn session_cookie(&self) -> String {
        format!("SAP_SESSIONID_{SYSTEM_ID}_{}", self.client)
    }

    fn unauthorized(&self, language: Language) -> Reply {
        let text = match language {
            Language::English => "Logon failed",
            Language::German => "Anmeldung fehlgeschlagen",
        };
        let realm = format!("SAP NetWeaver Application Server [{SYSTEM_ID}/{}]", self.client);
        Reply::logon_page(401, text).header("www-authenticate", format!(r#"Basic realm="{realm}""#))
    }
}

fn context_path() -> &'static str {
    ADT_ROOT.trim_end_matches('/')
}

/// The client or language: from the query, a header, or what the last logon left in a cookie.
fn logon_setting(request: &Request, name: &str) -> Option<String> {
    let explicit = request.given(name).or_else(|| request.header(name));
    explicit.map(str::to_owned).or_else(|| {
        let settings = decode(request.cookie("sap-usercontext")?);
        let mut pairs = url::form_urlencoded::parse(settings.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    })
}

fn basic_credentials(request: &Request) -> Option<(String, String)> {
    let (scheme, encoded) = request.header("authorization")?.split_once(' ')?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    let (user, password) = pair.split_once(':')?;
    scheme.eq_ignore_ascii_case("basic").then(|| (user.to_uppercase(), password.to_owned()))
}
