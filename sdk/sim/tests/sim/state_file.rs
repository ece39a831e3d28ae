use std::fs;
use std::path::Path;

use adtbox_sim::{Options, Simulator, Version};

use crate::client::*;

fn options(file: &Path) -> Options {
    Options { state_file: Some(file.to_owned()), ..Options::default() }
}

#[tokio::test]
async fn the_repository_outlives_the_simulator_but_locks_do_not() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("new/state.json");
    let (sap, mut client) = start_with(options(&file)).await;
    client.save(TAX, "DEVK900020", "changed.").await.expect(200, "");
    let handle = client.lock(HELLO).await;
    client.send("DELETE", &format!("{HELLO}?lockHandle={handle}"), &[], "").await.expect(200, "");
    drop(sap);

    let (sap, mut client) = start_with(options(&file)).await;
    assert!(sap.locks().is_empty() && !sap.exists("PROG", "ZHELLO"));
    client.get(&format!("{TAX}/source/main")).await.expect(200, "changed.");
    client.try_lock(TAX).await.expect(200, "<CORRNR>DEVK900020<");
    // What the file does not mention comes from the demo of the release that reads it.
    assert!(!fs::read_to_string(&file).unwrap().contains("ZCL_SCRATCH") && sap.exists("CLAS", "ZCL_SCRATCH"));
}

#[test]
fn simulators_that_share_a_file_keep_each_others_changes() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("state.json");
    let parts = || (0..20).map(|number| format!("part{number}"));
    let classes = ["ZCL_SCRATCH", "ZCL_FIN_TAX"];
    std::thread::scope(|scope| {
        for class in classes {
            let sap = Simulator::start(options(&file)).unwrap();
            scope.spawn(move || parts().for_each(|part| sap.set_source("CLAS", class, &part, Version::Active, class)));
        }
    });
    let sap = Simulator::start(options(&file)).unwrap();
    for class in classes {
        assert!(parts().all(|part| sap.source("CLAS", class, &part, Version::Active).as_deref() == Some(class)));
    }
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left_alone() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("state.json");
    for (content, reason) in [(r#"{"version": 1, "obj"#, "EOF"), (r#"{"version": 2}"#, "version 2")] {
        fs::write(&file, content).unwrap();
        let message = Simulator::start(options(&file)).err().unwrap().to_string();
        assert!(message.contains(file.to_str().unwrap()) && message.contains(reason), "{message}");
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
}
