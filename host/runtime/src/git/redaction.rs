//! Takes a remote's secrets out of text: the ones that adtbox sent, and the ones that sit in a URL or a setting.

use adtbox_adt::xml::Element;
use adtbox_adt::{Error, Response};
use adtbox_policy::RemoteLogon;
use serde_json::Value;

const MARK: &str = "[REDACTED]";
const SECRET_NAMES: &[&str] = &["passw", "passphrase", "pwd", "token", "secret", "credential", "apikey", "privatekey"];
/// SAP cuts its messages, so this much of a secret's start counts as the secret.
const TELLING_START: usize = 12;
/// The same at the very end of an error, where the cut is.
const TELLING_END: usize = 4;

pub(crate) struct Redaction {
    spellings: Vec<String>,
}

impl Redaction {
    pub fn of<'a>(logons: impl IntoIterator<Item = &'a RemoteLogon>) -> Self {
        Self { spellings: logons.into_iter().flat_map(RemoteLogon::spellings).collect() }
    }

    pub fn text(&self, text: &str) -> String {
        self.ending_with(text, TELLING_START)
    }

    pub fn error(&self, error: Error) -> Error {
        Error { message: self.ending_with(&error.message, TELLING_END), ..error }
    }

    /// Values are searched after decoding, so no escape hides a secret and no redaction breaks the markup.
    pub fn reply(&self, response: Response) -> Response {
        let text = String::from_utf8_lossy(&response.body);
        let body = match text.trim_start_matches('\u{feff}').trim_start().chars().next() {
            Some('<') => Element::parse(&text).ok().map(|root| self.xml(root).to_xml()),
            Some('{' | '[') => serde_json::from_str(&text).ok().map(|value| self.json(value).to_string()),
            _ => Some(self.text(&text)),
        };
        // In a document that cannot be read, nothing tells what is secret.
        Response { body: body.unwrap_or_else(|| MARK.to_owned()).into_bytes(), ..response }
    }

    fn xml(&self, mut element: Element) -> Element {
        // The variables of a message repeat it in pieces of 50 characters.
        let is_piece = element.plain("key").starts_with("T100KEY-V");
        let is_secret = !element.text.is_empty() && (is_piece || is_secret_name(&element.name));
        element.text = if is_secret { MARK.to_owned() } else { self.text(&element.text) };
        element.attributes.iter_mut().for_each(|it| it.value = self.text(&it.value));
        element.children = std::mem::take(&mut element.children).into_iter().map(|child| self.xml(child)).collect();
        element
    }

    fn json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.json(item)).collect(),
            Value::Object(fields) => {
                // gCTS keeps a logon in settings such as CLIENT_VCS_AUTH_PWD.
                let is_secret_setting = ["key", "ckey"]
                    .iter()
                    .any(|key| fields.get(*key).and_then(Value::as_str).is_some_and(is_secret_name));
                let redacted = fields.into_iter().map(|(name, value)| {
                    let is_value = name.to_ascii_lowercase().ends_with("value");
                    let is_secret = is_secret_name(&name) || is_secret_setting && is_value;
                    (name, if is_secret { MARK.into() } else { self.json(value) })
                });
                Value::Object(redacted.collect())
            }
            other => other,
        }
    }

    /// `at_end` is how much of a secret counts where the text stops. ABAP often changes the letter case.
    fn ending_with(&self, text: &str, at_end: usize) -> String {
        let (mut redacted, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let lengths = self.spellings.iter().map(|secret| {
                let pairs = secret.chars().zip(rest.chars());
                let same = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).map(|(a, _)| a.len_utf8()).sum();
                let enough = if same == rest.len() { at_end } else { TELLING_START };
                if same >= enough.min(secret.len()) { same } else { 0 }
            });
            let (shown, length) = match lengths.max() {
                None | Some(0) => (&rest[..first.len_utf8()], first.len_utf8()),
                Some(length) => (MARK, length),
            };
            redacted.push_str(shown);
            rest = &rest[length..];
        }
        without_url_secrets(&redacted)
    }
}

fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['_', '-'], "");
    name.ends_with("authuser") || SECRET_NAMES.iter().any(|secret| name.contains(secret))
}

/// For any text. Each URL loses its user and password, and the values of parameters such as `access_token`.
pub fn without_url_secrets(text: &str) -> String {
    let words = text.split_inclusive(|c: char| c.is_whitespace() || "\"<>".contains(c)).map(|word| {
        let Some((scheme, rest)) = word.split_once("://") else { return word.to_owned() };
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // A password that holds a slash makes the authority end early, in what is no port.
        let is_cut = authority.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
        let logon_end = if is_cut { rest.rfind('@') } else { authority.rfind('@') };
        let rest = logon_end.map_or_else(|| rest.to_owned(), |at| format!("{MARK}{}", &rest[at..]));
        let pieces = rest.split_inclusive(['?', '&', '#']).enumerate().map(|(at, piece)| match piece.split_once('=') {
            Some((name, value)) if at > 0 && is_secret_name(name) => {
                let kept = value.trim_end_matches(|c: char| c.is_whitespace() || "\"<>?&#".contains(c)).len();
                format!("{name}={MARK}{}", &value[kept..])
            }
            _ => piece.to_owned(),
        });
        format!("{scheme}://{}", pieces.collect::<String>())
    });
    words.collect()
}

/// For what is meant as a remote's URL, however malformed. Only what the gate would refuse is taken out.
pub(crate) fn bare_url(url: &str) -> String {
    let scheme = url.split_inclusive("://").next().filter(|it| it.len() <= "https://".len() && it.ends_with("://"));
    let (scheme, rest) = url.split_at(scheme.map_or(0, str::len));
    match (rest.rfind('@'), rest.find(['?', '#'])) {
        (None, None) => url.to_owned(),
        (Some(logon), None) => format!("{scheme}{MARK}{}", &rest[logon..]),
        (None, Some(query)) => format!("{scheme}{}{MARK}", &rest[..=query]),
        (Some(_), Some(_)) => format!("{scheme}{MARK}@"),
    }
}
