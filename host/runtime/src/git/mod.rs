//! abapGit operations. The host asks SAP for a repository's package and URL, and never takes a plugin's word.

mod logon;
pub(crate) mod redaction;

use adtbox_adt::reply::git::{ObjectName, Repository, Staging, accepted};
use adtbox_adt::{Error, Response, Result, code};
use adtbox_policy::{GitOperation, GitRequest};

pub use logon::StoredLogon;
pub(crate) use logon::{GivenLogon, Logons, takes_logon};

use crate::call::Call;
use crate::changes::Change;

const INSPECT: &str = "it was not repeated; inspect the remote and the repository in SAP before you try again";

impl Call {
    /// An operation on a repository that is linked already.
    pub async fn git_request(&self, operation: GitOperation, key: &str) -> Result<GitRequest> {
        // What is refused anyway must not cost a look-up.
        self.gated(self.authority.check_git_operation(operation))?;
        let listed = Repository::parse_all(self.look_up(Repository::list_request()).await?)?;
        let repository = listed.into_iter().find(|repository| repository.key == key.trim()).ok_or_else(|| {
            Error::new(code::NOT_FOUND, format!("abapGit has no repository with the key `{key:.40}`"))
                .with_hint("list the repositories to see their keys")
        })?;
        Ok(GitRequest::new(operation, repository))
    }

    /// SAP's answer, if it is no refusal. A dry run ends at a change.
    pub async fn send_git(&self, request: &GitRequest) -> Result<Response> {
        self.count_request()?;
        let host = self.gated(self.authority.check_git(request))?;
        let logon = self.gated(host.map_or(Ok(None), |host| self.logons.choose(&request.repository, &host)))?;
        let redaction = self.logons.redaction();
        let (verb, rest) = describe(request);
        let step = redaction.text(&format!("{verb} {rest}"));
        if request.operation.is_change() {
            let change = Change::new(verb, "repository", redaction.text(&request.repository.url))
                .in_package(&request.repository.package)
                .recorded_in(request.transport.as_deref())
                .depending_on((&step, &request.repository.key, &request.staging.objects, &request.staging.comment));
            self.may_send_last(change, step.clone())?;
        }
        let approved = self.gated(self.authority.approve_git(request, logon))?;
        let sending = async {
            let answer = self.send(&approved).await.and_then(accepted);
            answer.map_err(|error| advised(redaction.error(error), request.operation, logon.is_some()))
        };
        if request.operation.is_change() { self.scope.ledger.record(step, sending).await } else { sending.await }
    }

    /// Pushes those of SAP's local changes that are `wanted`, or all if that is empty, and names them.
    pub async fn push(&self, key: &str, message: String, wanted: &[ObjectName]) -> Result<Vec<ObjectName>> {
        if message.trim().is_empty() || message.contains(|c: char| c.is_control() && !c.is_ascii_whitespace()) {
            return Err(Error::invalid_argument("a commit's message must be text, and not blank"));
        }
        let mut push = self.git_request(GitOperation::Push, key).await?;
        self.gated(self.authority.check_git(&push))?;
        let stage = GitRequest::new(GitOperation::Stage, push.repository.clone());
        push.staging = Staging::parse(self.send_git(&stage).await?)?;
        push.staging.objects.retain(|object| wanted.is_empty() || wanted.iter().any(|it| it.selects(&object.id)));
        push.staging.comment.comment = message;
        if !push.staging.objects.is_empty() {
            self.send_git(&push).await?;
        }
        Ok(push.staging.objects.into_iter().map(|object| object.id).collect())
    }
}

/// A verb and the rest of a sentence, for the preview and for the list of what was done.
fn describe(GitRequest { operation, repository, branch, transport, staging }: &GitRequest) -> (&'static str, String) {
    let Repository { package, url, branch_name, .. } = repository;
    let branch = branch.as_ref().unwrap_or(branch_name);
    let remote = if branch.is_empty() { url.clone() } else { format!("{branch} of {url}") };
    let recorded = transport.as_ref().map(|id| format!(", recorded in {id}")).unwrap_or_default();
    match operation {
        GitOperation::Clone => ("clone", format!("{remote} into {package} and its subpackages{recorded}")),
        GitOperation::Pull => ("pull", format!("{remote} into {package} and its subpackages{recorded}")),
        GitOperation::Push => {
            let objects: Vec<_> = staging.objects.iter().map(|object| object.id.to_string()).collect();
            ("push", format!("{} from {package} to {remote}", objects.join(", ")))
        }
        GitOperation::SwitchBranch => ("switch", format!("{package} to {remote}")),
        GitOperation::CreateBranch => ("branch", format!("off as {remote}, and switch {package} to it")),
        GitOperation::Unlink => ("unlink", format!("{package} from {url}")),
        GitOperation::Check | GitOperation::RemoteInfo | GitOperation::Stage => ("read", url.clone()),
    }
}

fn advised(error: Error, operation: GitOperation, has_logon: bool) -> Error {
    let lacks_logon = !has_logon && ["401", "403", "404"].iter().any(|status| error.message.contains(status));
    match &*error.code {
        code::OUTCOME_UNKNOWN => error.with_hint(INSPECT),
        code::GIT_FAILED if lacks_logon => error.with_hint(
            "no logon was sent; set ADTBOX_GIT_HOST and ADTBOX_GIT_TOKEN, or give the tool `user` and `password`, or `token`",
        ),
        code::GIT_FAILED if matches!(operation, GitOperation::Clone | GitOperation::Pull) => {
            error.with_hint("abapGit does not undo what it imported before a failure; inspect the repository in SAP")
        }
        _ => error,
    }
}
