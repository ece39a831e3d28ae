//! abapGit and gCTS.

use adtbox_adt::Response;
use adtbox_adt::reply::git::{Imported, Repository, Staging, gcts};

use crate::{folder, recorded, xml};

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn repositories_are_read_with_and_without_a_background_job() {
    let [tutorials, flight] = &Repository::parse_all(xml("abapgit/repos-758")).unwrap()[..] else { panic!() };
    assert_eq!([&tutorials.key, &tutorials.package], ["000000000001", "$TUTORIALS"]);
    assert_eq!([&flight.package, &flight.branch_name], ["/DMO/FLIGHT", "refs/heads/main"]);
    assert_eq!((tutorials.deserialized_by.as_deref(), flight.deserialized_by.as_deref()), (None, Some("DEVELOPER")));
    assert!(flight.links.len() == 4 && flight.log().is_none() && !flight.has_failed());

    let failed = &Repository::parse_all(xml("abapgit/repos-pull-error")).unwrap()[0];
    assert!(failed.has_failed() && !failed.is_running());
    let log = Imported::log_request(failed.log().unwrap()).unwrap();
    assert!(log.path.to_string().ends_with("/log/0242AC1100021EEB97920079A4FEDA20"));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_log_shows_a_failure_inside_200() {
    let rows = Imported::parse_all(xml("abapgit/pull-log")).unwrap();
    let seen: Vec<_> = rows.iter().map(|row| (row.name.as_str(), row.is_error())).collect();
    assert_eq!(seen, [("CL_SOMETHING", true), ("PKG", false)]);
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_push_sends_back_what_staging_gave() {
    let staging = Staging::parse(xml("abapgit/stage")).unwrap();
    assert_eq!(staging.objects[0].id.to_string(), "CLAS/OC ZCL_ARC1_TEST");
    assert_eq!(staging.ignored[0].files[0].remote_state, "A");
    assert_eq!(staging.comment.author.email, "developer@example.com");

    let recorded = xml("abapgit/stage").xml().unwrap();
    let pushed = staging.to_push();
    assert_eq!(pushed.select("staged_objects/abapgitobject/abapgitfile").len(), 3);
    assert_eq!(
        pushed.select("staged_objects/abapgitobject/abapgitfile"),
        recorded.select("unstaged_objects/abapgitobject/abapgitfile")
    );
    assert_eq!(pushed.select("abapgit_comment/author"), recorded.select("abapgit_comment/author"));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn every_gcts_reply_is_a_document_or_a_failure() {
    let expected = [
        ("500-no-repository", Err("No relation between system and repository")),
        ("500-switch", Err("'feature1' - does not exist")),
        ("clone", Ok("result")),
        ("commits", Ok("commits")),
        ("create", Ok("repository")),
        ("pull", Ok("toCommit")),
        ("repositories-empty", Ok("result")),
        ("repository", Ok("result")),
        ("switch", Ok("result")),
        ("system", Ok("result")),
        ("user", Ok("user")),
    ];
    assert_eq!(folder().join("gcts").read_dir().unwrap().count(), expected.len());
    for (name, outcome) in expected {
        let reply = recorded(&format!("gcts/{name}.json"));
        match outcome {
            Ok(key) => _ = gcts::document(reply, key).unwrap(),
            Err(text) => {
                for status in [200, 500] {
                    let error = gcts::list(Response { status, ..reply.clone() }, "result").unwrap_err();
                    assert!(error.is("GIT_FAILED") && error.message.contains(text), "{error}");
                }
            }
        }
    }
    assert_eq!(gcts::list(recorded("gcts/commits.json"), "commits").unwrap()[1]["message"], "add major feature");
    assert!(gcts::list(recorded("gcts/repositories-empty.json"), "result").unwrap().is_empty());
    assert!(gcts::list(recorded("gcts/user.json"), "result").unwrap_err().is("SAP_INVALID_RESPONSE"));
}
