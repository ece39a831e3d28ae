//! Remotes' URLs and gCTS's routes. The gate does no I/O, so every URL here is only a string.

use adtbox_adt::Request;
use adtbox_adt::reply::git::{Repository, gcts};
use adtbox_policy::{
    Authority, GitOperation, GitRequest, Layer, Organization, PackageAllowlist, RemoteHost, Sender, Switches,
    TransportAllowlist, classify,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn authority(policy: &str) -> Authority {
    let switches = Switches { writes: true, git_writes: true, ..Switches::default() };
    let mut organization = Organization::default();
    organization.add("team.toml", policy).unwrap();
    Authority::new(Layer::server(switches, PackageAllowlist::all(), TransportAllowlist::default()))
        .narrowed(organization.layers())
}

fn request(operation: GitOperation, host: &str) -> GitRequest {
    let (key, package, url) = ("1".to_owned(), "ZDEMO".to_owned(), format!("https://{host}/a.git"));
    GitRequest::new(operation, Repository { key, package, url, ..Repository::default() })
}

/// CLI-109
#[test]
fn only_a_look_at_a_remote_refuses_internal_addresses() {
    let allows = |operation, host| authority("").approve_git(&request(operation, host), None).is_ok();
    for host in
        ["localhost", "a.localhost", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "[::1]", "[fe80::1]"]
    {
        assert!(!allows(GitOperation::RemoteInfo, host) && allows(GitOperation::Clone, host), "{host}");
    }
    for host in ["127.1", "0177.0.0.1", "localhost.", "%6cocalhost", "git.invalid:", "git.invalid:+1", "[::1"] {
        assert!(!allows(GitOperation::Clone, host), "{host}");
    }
    for host in ["git.example.com:8443", "192.0.2.1", "[2001:db8::1]:8443"] {
        assert!(allows(GitOperation::RemoteInfo, host), "{host}");
    }
}

#[test]
fn a_dry_run_approves_no_change() {
    let approves = |it| authority("").for_dry_run().approve_git(&request(it, "git.invalid"), None).is_ok();
    assert!(approves(GitOperation::Stage) && !approves(GitOperation::Pull) && !approves(GitOperation::Unlink));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_allowed_url_is_below_the_allowed_domain(
        pieces in prop::collection::vec(
            prop::sample::select(vec!["a", ".", ".example.com", "example.com", ".invalid", "@", ":", "443", "/", "\\", "#", "ä"]),
            0..5,
        ),
    ) {
        let authority = authority("[git]\nhosts = ['*.example.com']");
        prop_assert!(authority.check_git(&request(GitOperation::Pull, "a.example.com")).is_ok());
        for host in [pieces.concat(), format!("a.example.com{}", pieces.concat()), format!("{}.example.com", pieces.concat())] {
            let is_allowed = authority.check_git(&request(GitOperation::Pull, &host)).is_ok();
            let name = host.split('/').next().unwrap().trim_end_matches(":443");
            prop_assert!(!is_allowed || name.ends_with(".example.com") && !name.contains(['@', ':', '\\', '#']), "{host}");
        }
    }

    #[test]
    fn no_text_makes_the_url_check_panic(text in "(https://)?\\PC{0,30}") {
        prop_assert!(RemoteHost::of_url(&text).is_err() || text.is_ascii());
    }

    /// CLI-101
    #[test]
    fn no_gcts_request_that_passes_can_change_anything(
        method in prop::sample::select(vec!["GET", "GET", "POST", "DELETE"]),
        below in prop::collection::vec(
            prop::sample::select(vec!["branches", "main", "switch", "pullByCommit", "push", "x/push", "config", ".."]),
            0..4,
        ),
    ) {
        let request = Request { method: method.into(), ..gcts::request(&[&["repository", "x"], &below[..]].concat()) };
        let is_read = method == "GET" && matches!(below[..], [] | ["branches" | "config"]);
        prop_assert_eq!(classify(request, Sender::Plugin).is_ok(), is_read);
    }
}
