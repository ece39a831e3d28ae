//! Publish jobs, and the object that an activation's message is about.

use adtbox_adt::ObjectRef;
use adtbox_adt::reply::{Activation, PublicationReply};

use crate::xml;

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_publish_job_says_whether_it_failed_and_why() {
    let done = "Local Service Endpoint of service TEST_SERVICE_2 with version 0002 is activated locally";
    let failed = "Local Publish of ZSAPCLI_TEST_SRV failed: Service Binding ZSAPCLI_TEST_BND does not exist.";
    for (file, has_failed, text) in [("rap/publish-ok", false, done), ("rap/publish-failed", true, failed)] {
        assert_eq!(PublicationReply::parse(xml(file)).unwrap(), PublicationReply { has_failed, text: text.to_owned() });
    }
    assert!(PublicationReply::parse(xml("activation/ok")).is_err());
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_message_concerns_the_object_that_it_links_to() {
    let owners = [
        ("error", "CLAS", "ZMCP_BLD_ANSCH01"),
        ("error-no-properties", "PROG", "ZABAPGIT"),
        ("warnings", "CLAS", "ZCL_USER_MASTER_RECORD"),
    ];
    for (file, ..) in owners {
        let Ok(Activation::Finished { messages, .. }) = Activation::parse(xml(&format!("activation/{file}"))) else {
            panic!("{file}")
        };
        for (own_file, kind, name) in owners {
            assert_eq!(messages[0].concerns(&ObjectRef::new(kind, name, None).unwrap()), own_file == file, "{file}");
        }
    }
}
