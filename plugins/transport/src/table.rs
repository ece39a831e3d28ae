//! Columns for people.

pub use adtbox_report::table;
use adtbox_sdk::reply::transport::Phase;

pub fn status_word(status: &str) -> String {
    match Phase::of(status) {
        Phase::Modifiable => "modifiable",
        Phase::Releasing => "release started",
        Phase::Released => "released",
        Phase::Unknown => status,
    }
    .to_owned()
}
