//! The diagnose family: SAPDiagnose, and the commands that judge its results.

pub mod packages;

use adtbox_sdk::Plugin;

adtbox_sdk::export! {
    Plugin::new("diagnose", "Runs checks and tests, and reads dumps and traces")
}
