//! Transport requests.

use adtbox_adt::reply::TransportCheck;
use adtbox_adt::reply::transport::{ReleaseReport, Transport};
use adtbox_adt::{Part, Response};

use crate::xml;

fn reply(name: &str) -> Response {
    xml(&format!("transports/{name}"))
}

/// FF-17
#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn requests_are_found_with_and_without_the_level_of_targets() {
    let [flat, nested, empty] =
        ["list-btp-no-target", "list-btp-target", "list-empty"].map(|name| Transport::parse_all(reply(name)).unwrap());
    assert_eq!([flat.len(), nested.len(), empty.len()], [7, 1, 0]);
    assert_eq!(flat[0].ids().collect::<Vec<_>>(), ["TRLK900454", "TRLK900455"]);
    assert_eq!([&nested[0].description, &nested[0].owner, &nested[0].status], ["Test", "CB9900000000", "D"]);
    assert_eq!(Transport::parse("TRLK900001", reply("list-btp-no-target")), Ok(None));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_request_gives_its_tasks_and_objects() {
    let bare = Transport::parse("E5D4C3B2A1", reply("get-request")).unwrap().unwrap();
    assert_eq!(
        [&bare.target, &bare.target_desc, &bare.tasks[0].id],
        ["CTS_TARGET", "Target Description", "1A2B3C4D5E"]
    );
    let full = Transport::parse("DEVK900001", reply("get-request-with-objects")).unwrap().unwrap();
    let entries: Vec<_> = full.entries().map(|(holder, entry)| format!("{holder} {}", entry.key())).collect();
    assert_eq!(
        entries,
        [
            "DEVK900002 R3TR CLAS ZCL_TEST_CLASS",
            "DEVK900002 R3TR FUGR ZTEST_FUNCTION_GROUP",
            "DEVK900003 R3TR PROG ZTEST_REPORT"
        ]
    );
    assert_eq!(full.status_of("DEVK900003"), Some("R"));
    let absent = Response { status: 404, ..xml("errors/404-transport-758") };
    assert_eq!(Transport::parse("A4HK000000", absent), Ok(None));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_task_beside_its_request_is_joined_to_it() {
    let request = Transport::parse("1A2B3C4D5E", reply("get-task")).unwrap().unwrap();
    let entry = &request.tasks[0].objects[0];
    assert_eq!((&*request.id, entry.locked, &*entry.position), ("E5D4C3B2A1", true, "000001"));
    assert_eq!((&*entry.subject().kind, entry.subject().part), ("FUNC", Some(Part::Main)));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_new_request_gives_its_number_and_a_new_task_is_not_taken_for_one() {
    assert_eq!(Transport::parse_created(reply("create")).unwrap(), "E5D4C3B2A1");
    assert!(Transport::parse_created(reply("create-task")).is_err());
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_refused_release_is_told_from_an_accepted_one() {
    let [good, bad] = ["release-ok-758", "release-blocked-758"].map(|it| ReleaseReport::parse_all(reply(it)).unwrap());
    assert!(good[0].released && good[0].messages.is_empty());
    assert_eq!((bad[0].released, &*bad[0].status, &*bad[0].messages[0].severity), (false, "abortrelapifail", "error"));
    assert!(bad[0].messages[0].text.contains("unclassified"));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_check_gives_the_package_and_the_owners() {
    let [free, held] = ["check-candidates", "check-locked"].map(|it| TransportCheck::parse(reply(it)).unwrap());
    assert_eq!([&free.package, &free.delivery_unit, &free.candidates[1].owner], ["ZARC1_SAMPLE", "HOME", "DEVELOPER"]);
    assert_eq!(held.holder.unwrap().description, "Locked parent");
}
