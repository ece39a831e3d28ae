//! `git`: abapGit operations.

use adtbox_adt::reply::git::{ObjectName, Repository, full_branch};
use adtbox_adt::{ObjectRef, Result};
use adtbox_policy::{GitOperation, GitRequest, transport_id};

use super::Answer;
use super::adt::to_wire;
use super::wit::git;
use crate::call::Call;
use crate::sandbox::Guest;

/// Where an operation applies.
enum Subject {
    Linked(String),
    Remote { url: String, package: Option<String> },
}

#[derive(Default)]
struct Options {
    branch: Option<String>,
    transport: Option<String>,
}

async fn request(call: &Call, operation: GitOperation, subject: Subject, options: Options) -> Result<GitRequest> {
    let branch = options.branch.as_deref().map(full_branch).transpose()?;
    let transport = options.transport.as_deref().map(transport_id).transpose()?;
    let request = match subject {
        Subject::Linked(key) => call.git_request(operation, &key).await?,
        Subject::Remote { url, package } => {
            let package = package.as_deref().map(ObjectRef::checked_name).transpose()?.unwrap_or_default();
            GitRequest::new(operation, Repository { url, package, ..Repository::default() })
        }
    };
    // The add-on ignores the branch of a pull, and would overwrite the package from its current one.
    let current = &request.repository.branch_name;
    if operation == GitOperation::Pull && branch.as_ref().is_some_and(|branch| branch != current) {
        let message = format!("the repository is on {current}, and a pull cannot change that");
        return Err(adtbox_adt::Error::invalid_argument(message).with_hint("switch to the branch first"));
    }
    Ok(GitRequest { branch, transport, ..request })
}

impl Guest {
    async fn git(&mut self, operation: GitOperation, subject: Subject, options: Options) -> Answer<git::Response> {
        let (call, redaction) = (self.call.clone(), self.call.logons.redaction());
        let sent = async { call.send_git(&request(&call, operation, subject, options).await?).await };
        let answer = sent.await.map(|it| to_wire(redaction.reply(it))).map_err(|error| redaction.error(error));
        if operation.is_change() { self.answer_change(answer) } else { self.answer(answer) }
    }
}

impl git::Host for Guest {
    async fn check(&mut self, key: String) -> Answer<git::Response> {
        self.git(GitOperation::Check, Subject::Linked(key), Options::default()).await
    }

    async fn remote_info(&mut self, url: String) -> Answer<git::Response> {
        self.git(GitOperation::RemoteInfo, Subject::Remote { url, package: None }, Options::default()).await
    }

    async fn stage(&mut self, key: String) -> Answer<git::Response> {
        self.git(GitOperation::Stage, Subject::Linked(key), Options::default()).await
    }

    async fn clone_into(
        &mut self,
        url: String,
        package: String,
        branch: Option<String>,
        transport: Option<String>,
    ) -> Answer<git::Response> {
        let subject = Subject::Remote { url, package: Some(package) };
        self.git(GitOperation::Clone, subject, Options { branch, transport }).await
    }

    async fn pull(&mut self, key: String, branch: Option<String>, transport: Option<String>) -> Answer<git::Response> {
        self.git(GitOperation::Pull, Subject::Linked(key), Options { branch, transport }).await
    }

    async fn push(&mut self, key: String, message: String, objects: Vec<git::Object>) -> Answer<Vec<git::Object>> {
        let wanted: Vec<_> = objects.into_iter().map(|git::Object { name, kind }| ObjectName { name, kind }).collect();
        let pushed = self.call.push(&key, message, &wanted).await;
        let pushed = pushed.map(|all| all.into_iter().map(|ObjectName { name, kind }| git::Object { name, kind }));
        self.answer_change(pushed.map(Iterator::collect).map_err(|error| self.call.logons.redaction().error(error)))
    }

    async fn switch_branch(&mut self, key: String, branch: String, create: bool) -> Answer<git::Response> {
        let operation = if create { GitOperation::CreateBranch } else { GitOperation::SwitchBranch };
        self.git(operation, Subject::Linked(key), Options { branch: Some(branch), transport: None }).await
    }

    async fn unlink(&mut self, key: String) -> Answer<git::Response> {
        self.git(GitOperation::Unlink, Subject::Linked(key), Options::default()).await
    }
}
