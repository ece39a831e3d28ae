//! Without the recordings, their tests show as ignored and not as passed.

fn main() {
    println!("cargo::rerun-if-env-changed=ADTBOX_RECORDINGS");
    println!("cargo::rustc-check-cfg=cfg(recordings)");
    if std::env::var_os("ADTBOX_RECORDINGS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=recordings");
    }
}
