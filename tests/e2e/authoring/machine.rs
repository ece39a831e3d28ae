//! An author's machine: the harness's empty home, with the tools that build plugins.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use adtbox_build::Toolchain;

use crate::support::{Env, Run};

pub fn with_compilers() -> Env {
    let toolchain = Toolchain::ensure(Path::new(env!("ADTBOX_PLUGIN_WORK_DIR")), |message| eprintln!("{message}"));
    let home_of = |name, folder| env::var_os(name).map_or_else(|| env::home_dir().unwrap().join(folder), PathBuf::from);
    let own_folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
    let machine = Env::new()
        .set("PATH", format!("{}:{}", own_folder.display(), env::var("PATH").unwrap()))
        .set("CARGO_HOME", home_of("CARGO_HOME", ".cargo").to_str().unwrap())
        .set("RUSTUP_HOME", home_of("RUSTUP_HOME", ".rustup").to_str().unwrap())
        .set("RUSTC", toolchain.unwrap().rustc().to_str().unwrap())
        // Shared, so that dependencies compile once. Each test's crate therefore needs a name of its own.
        .set("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/authoring"))
        // Building adtbox has fetched all that the SDK needs.
        .set("CARGO_NET_OFFLINE", "true");
    env::var("RUSTUP_TOOLCHAIN").into_iter().fold(machine, |machine, name| machine.set("RUSTUP_TOOLCHAIN", name))
}

/// Cargo lets one build at a time use the target folder. Waiting here does not use up the harness's patience.
pub fn turn_to_build() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a command that compiles, which on a cold machine can outlast the harness's patience.
pub fn compile(mut command: Command) -> Run {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap_or(-1), stdout, stderr }
}
