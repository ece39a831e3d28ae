//! Builds the plugins of `tests/plugins`, once for each run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use adtbox_build::Toolchain;

/// The path of the component.
pub fn test_plugin(name: &str) -> PathBuf {
    static BUILT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.wasm"));
    if !built.contains(name) {
        let work_dir = Path::new(env!("ADTBOX_PLUGIN_WORK_DIR"));
        let toolchain = Toolchain::ensure(work_dir, |message| eprintln!("{message}")).unwrap();
        let components = toolchain.build(&super::workspace(), &[format!("adtbox-plugin-{name}")], work_dir);
        fs::write(&file, &components.unwrap_or_else(|problem| panic!("{problem}"))[0]).unwrap();
        built.insert(name.to_owned());
    }
    file
}
