//! ATC's routes start and read runs, and do nothing else.

use adtbox_adt::reply::atc::{CiRun, RunStart, Worklist};
use adtbox_adt::{AdtPath, Request, code};
use adtbox_policy::{Effects, Sender, classify};

#[test]
fn a_run_needs_only_read() {
    let ci = CiRun { variant: "DEFAULT", configuration: None, packages: &[("ZFIN".into(), true)] };
    for request in [Worklist::creation_request(Some("DEFAULT")), RunStart::request("1", ["/a"]), ci.request()] {
        assert_eq!(classify(request, Sender::Plugin).unwrap().effects(), Effects::READ);
    }
}

#[test]
fn exemptions_actions_and_other_bodies_are_refused() {
    let run = || RunStart::request("1", ["/a"]);
    for request in [
        Request::post(AdtPath::new("atc/exemptions/apply")),
        Request::post(AdtPath::new("atc/items")),
        Request::post(AdtPath::new("atc/worklists/1")).query("action", "deleteFindings"),
        Request::new("DELETE", AdtPath::new("atc/worklists/1")),
        Worklist::request("1").query("action", "deleteFindings"),
        run().query("action", "cancel"),
        Request { body: "<run/>".into(), ..run() },
        Request { path: AdtPath::new("api/atc/runs"), query: Vec::new(), ..run() },
    ] {
        let shown = format!("{request:?}");
        assert!(classify(request, Sender::Plugin).is_err_and(|error| error.is(code::POLICY_DENIED)), "{shown}");
    }
}
