//! The request for each abapGit operation, with the remote's logon where SAP looks for it.

use adtbox_adt::reply::git::{Imported, RemoteInfo, Repository, Staging};
use adtbox_adt::xml::Element;
use adtbox_adt::{AdtPath, Error, Request, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{GitOperation, GitRequest};

const REPOSITORY: &str = "application/abapgit.adt.repo.v3+xml";
/// What Git hosts take as the user of a token.
const TOKEN_USER: &str = "x-access-token";
const MAX_BYTES: usize = 4096;

/// It has no `Debug`, so that no log can print it.
#[derive(Clone)]
pub struct RemoteLogon {
    user: String,
    secret: String,
}

impl RemoteLogon {
    /// Nothing if none of the three is given.
    pub fn new(user: Option<&str>, password: Option<&str>, token: Option<&str>) -> Result<Option<Self>> {
        let refuse = |why: &str| {
            Err(Error::invalid_argument(format!("the remote's logon {why}"))
                .with_hint("give a user with a password, or a token"))
        };
        let (user, secret) = match (user.map(str::trim), password.map(str::trim), token.map(str::trim)) {
            (None, None, None) => return Ok(None),
            (_, Some(_), Some(_)) => return refuse("has both a password and a token"),
            (None, Some(_), None) => return refuse("has a password and no user"),
            (Some(_), None, None) => return refuse("has a user and no password"),
            (Some(user), Some(password), None) => (user, password),
            (user, None, Some(token)) => (user.unwrap_or(TOKEN_USER), token),
        };
        // The user travels in a header as it is.
        let is_unfit = |text: &str| text.is_empty() || text.len() > MAX_BYTES || text.contains(char::is_control);
        if is_unfit(user) || is_unfit(secret) || !user.is_ascii() {
            return refuse("must be single lines of up to 4096 bytes, and its user ASCII");
        }
        Ok(Some(Self { user: user.to_owned(), secret: secret.to_owned() }))
    }

    /// The forms in which the secret is sent, by adtbox or by SAP, and could come back.
    pub fn spellings(&self) -> [String; 5] {
        let Self { user, secret } = self;
        let in_xml = Element { text: secret.clone(), ..Element::new("", "x") }.to_xml();
        [
            secret.clone(),
            in_xml.split(['<', '>']).rev().nth(2).unwrap_or(secret).to_owned(),
            adtbox_adt::percent_encode(secret).to_string(),
            BASE64_STANDARD.encode(secret),
            BASE64_STANDARD.encode(format!("{user}:{secret}")),
        ]
    }
}

pub(super) fn request(git: &GitRequest, logon: Option<&RemoteLogon>) -> Request {
    let GitRequest { operation, repository, branch, transport, staging } = git;
    let path = |below: &[&str]| {
        let mut segments = AdtPath::new("abapgit/repos").into_segments();
        segments.extend([repository.key.as_str()].iter().chain(below).map(|segment| (*segment).to_owned()));
        AdtPath::from_segments(segments)
    };
    let (user, secret) = logon.map(|logon| (&logon.user, &logon.secret)).unzip();
    let import = |path, own: &[(&str, Option<&String>)]| {
        let shared = [("transportRequest", transport.as_ref()), ("remoteUser", user), ("remotePassword", secret)];
        let body = document(Repository::NAMESPACE, "repository", &[own, &shared].concat());
        Request::post(path).accept(Imported::MEDIA_TYPE).body(REPOSITORY, body)
    };
    let in_headers = |request: Request| match logon {
        Some(RemoteLogon { user, secret }) => {
            request.header("username", user).header("password", &BASE64_STANDARD.encode(secret))
        }
        None => request,
    };
    let url = ("url", Some(&repository.url));
    match operation {
        GitOperation::RemoteInfo => Request::post(AdtPath::new("abapgit/externalrepoinfo"))
            .accept("application/abapgit.adt.repo.info.ext.response.v2+xml")
            .body(
                "application/abapgit.adt.repo.info.ext.request.v2+xml",
                document(
                    RemoteInfo::NAMESPACE,
                    "externalRepoInfoRequest",
                    &[url, ("user", user), ("password", secret)],
                ),
            ),
        GitOperation::Clone => import(
            AdtPath::new("abapgit/repos"),
            &[("package", Some(&repository.package)), url, ("branchName", branch.as_ref())],
        ),
        GitOperation::Pull => {
            import(path(&["pull"]), &[("branchName", Some(branch.as_ref().unwrap_or(&repository.branch_name)))])
        }
        GitOperation::Check => in_headers(Request::post(path(&["checks"]))),
        GitOperation::Stage => in_headers(
            Request::get(path(&["stage"])).accept(Staging::MEDIA_TYPE).header("content-type", Staging::MEDIA_TYPE),
        ),
        GitOperation::Push => in_headers(
            Request::post(path(&["push"]))
                .accept(Staging::MEDIA_TYPE)
                .body(Staging::MEDIA_TYPE, staging.to_push().to_xml()),
        ),
        GitOperation::SwitchBranch | GitOperation::CreateBranch => in_headers(
            Request::post(path(&["branches", branch.as_deref().unwrap_or_default()]))
                .query("create", *operation == GitOperation::CreateBranch),
        ),
        GitOperation::Unlink => Request::new("DELETE", path(&[])),
    }
}

fn document(namespace: &str, root: &str, fields: &[(&str, Option<&String>)]) -> String {
    let given = fields.iter().filter_map(|(name, text)| Some((name, (*text)?.clone())));
    let children = given.map(|(name, text)| Element { text, ..Element::new(namespace, name) });
    Element::new(namespace, root).with_children(children).to_xml()
}
