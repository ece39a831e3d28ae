//! `adtbox git`. The commands give the data of SAPGit's actions, and tables as their text.
//!
//! None takes a logon as a flag: other users can read a command line, and `--password` is SAP's.

mod abapgit;
mod listings;

use adtbox_sdk::{Command, Tool};

const NAME: &str = "GitCommand";

/// Each action has the name of the one that it stands for, and is denied with it.
pub const TOOL: Tool = Tool::new(
    NAME,
    "Work with Git repositories.",
    &[
        listings::LIST_REPOS,
        listings::WHOAMI,
        listings::CONFIG,
        listings::BRANCHES,
        listings::HISTORY,
        listings::OBJECTS,
        abapgit::CHECK,
        abapgit::EXTERNAL_INFO,
        abapgit::STAGE,
        abapgit::CLONE,
        abapgit::PULL,
        abapgit::PUSH,
        abapgit::SWITCH_BRANCH,
        abapgit::CREATE_BRANCH,
        abapgit::UNLINK,
    ],
)
.command_only("SAPGit");

macro_rules! command {
    ($name:literal, $action:literal, [$($positional:literal),*], $description:literal) => {
        Command::new(concat!("git ", $name), NAME, $description)
            .positionals(&[$($positional),*])
            .presets(&[("action", $action)])
    };
}

pub const ALL: &[Command] = &[
    command!("list", "list_repos", [], "List the repositories"),
    command!("check", "check", ["repo"], "Test whether SAP can reach a repository's remote"),
    command!("remote", "external_info", ["url"], "List the branches at a URL"),
    command!("stage", "stage", ["repo"], "List what differs between SAP and the remote"),
    command!("clone", "clone", ["url", "package"], "Link a package to a remote, and import it")
        .asks("Import into {package}? Objects of the same names are overwritten."),
    command!("pull", "pull", ["repo"], "Import the remote's objects")
        .asks("Pull {repo}? Changes in SAP that were not pushed are overwritten."),
    command!("push", "push", ["repo", "objects"], "Commit changed objects to the remote"),
    command!("switch", "switch_branch", ["repo", "branch"], "Choose the branch that pull and push use"),
    command!("create-branch", "create_branch", ["repo", "branch"], "Create a branch at the remote, and switch to it"),
    command!("unlink", "unlink", ["repo"], "Remove a package's link, and keep its objects").asks("Unlink {repo}?"),
    command!("whoami", "whoami", [], "Show your permissions in gCTS"),
    command!("config", "config", ["repo"], "Show the settings of gCTS, or of one of its repositories"),
    command!("branches", "branches", ["repo"], "List a gCTS repository's branches"),
    command!("history", "history", ["repo"], "List a gCTS repository's commits"),
    command!("objects", "objects", ["repo"], "List a gCTS repository's objects"),
];
