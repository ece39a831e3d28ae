//! `adtbox git`.

use std::fs;
use std::path::Path;
use std::process::Command;

use adtbox_sim::{GIT_TOKEN, Profile};
use serde_json::json;

use super::{DENIED, KEY, REQUEST, git, on_premise, open, remote};
use crate::support::{Env, Running, workspace};

fn with_logon(env: Env) -> Env {
    env.set("ADTBOX_GIT_HOST", "git.example.com").set("ADTBOX_GIT_TOKEN", GIT_TOKEN)
}

#[test]
fn listings_are_tables_and_their_json_is_the_tools() {
    let env = on_premise();
    assert_eq!(
        env.line("git list --backend abapgit").ok().stdout,
        format!("KEY           PACKAGE  BRANCH           URL\n{KEY}  ZDEMO    refs/heads/main  {}\n", remote("orders"))
    );
    assert_eq!(
        env.line("git stage zdemo").ok().stdout,
        "OBJECT                 IN SAP    AT THE REMOTE  FILE\n\
         CLAS ZCL_DEMO_PRICING  modified                 /src/zcl_demo_pricing.clas.abap\n\
         CLAS ZCL_DEMO_STOCK    added                    /src/zcl_demo_stock.clas.abap\n"
    );
    for (line, text) in [
        ("git list", "finance  main    READY"),
        ("git whoami", "repository  admin"),
        ("git config", "CLIENT_VCS_URI"),
        ("git branches finance", "main  remote  refs/remotes/origin/main"),
        ("git history finance --limit 1", "Round the tax"),
        ("git objects finance", "CLAS  ZCL_FIN_TAX"),
        ("git check ZDEMO", "SAP can reach"),
    ] {
        env.line(line).ok().says(text);
    }
    assert_eq!(env.line("git stage ZDEMO --json").ok().json(), git(&env, "stage", json!({})).json());
}

#[test]
fn the_exit_code_tells_a_reported_change_from_an_incomplete_or_failed_one() {
    let env = with_logon(open(Profile::Btp));
    env.line("git push ZDEMO CLAS:ZCL_DEMO_STOCK ZHELLO --message Stock").exits(3).says("sent").says("not changed");
    env.line(&format!("git pull ZDEMO --transport {REQUEST} --yes")).ok().says("Object ZCL_DEMO_PRICING imported");
    env.line("git push ZDEMO --message Again").ok().says("Nothing to push");
    env.line("git create-branch ZDEMO next").exits(3).says("ZDEMO is on refs/heads/next");
    assert_eq!(env.line("git switch ZDEMO main --json").exits(3).json()["result"]["outcome"], "incomplete");
    env.line(&format!("git clone {} $PARTNER --yes", remote("partner"))).exits(3).says("only links");
    env.line("git pull $partner --yes").exits(1).says("foreign namespaces");
    env.line("git unlink $PARTNER --yes").ok().says("no longer linked");
}

#[test]
fn what_overwrites_or_unlinks_asks_first() {
    let env = on_premise();
    for line in ["git pull ZDEMO", "git unlink ZDEMO", &format!("git clone {} $TOOLS", remote("tools"))] {
        env.line(&format!("{line} --json")).fails("CONFIRMATION_REQUIRED", &["--yes"]);
        env.line(&format!("{line} --dry-run")).says("Dry run: nothing was changed");
    }
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn a_command_is_denied_with_its_action_and_sends_saps_password_to_no_remote() {
    let env = on_premise().set("SAP_DENY_ACTIONS", "SAPGit.unlink");
    env.line("git unlink ZDEMO --yes --json").fails(DENIED, &["SAPGit.unlink"]);
    env.line(&format!("git check ZDEMO --user DEVELOPER --password {}", adtbox_sim::PASSWORD)).ok();
    assert!(env.sap.requests().iter().all(|request| request.header("password").is_none()));
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn the_manuals_examples_run() {
    let (env, page) = (with_logon(open(Profile::Btp)), fs::read_to_string(workspace().join("docs/git.md")).unwrap());
    let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
    let scripts: Vec<_> = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(scripts.len() > 1);
    for script in scripts {
        let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
        shell.args(["-ec", script]).env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display())).current_dir(env.path(""));
        Running::start(shell).finish().ok();
    }
}
