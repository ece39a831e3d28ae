//! Finds a compiler that can target Wasm: the user's own if possible, else one from conda-forge.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::{TARGET, command};

const RUSTUP_LIMIT: Duration = Duration::from_secs(120);
const CONDA_LIMIT: Duration = Duration::from_secs(600);
const CONDA_PROGRAMS: &[&str] = &["micromamba", "mamba", "conda"];
/// The standard library must be of exactly the compiler's version, so both come from conda-forge.
const CONDA_RUST: &str = "1.96.0";

pub struct Toolchain {
    rustc: PathBuf,
}

impl Toolchain {
    /// Gets the Wasm target if it is missing, telling `say` first. A second compiler goes below `work_dir`.
    pub fn ensure(work_dir: &Path, say: impl Fn(&str)) -> Result<Self, String> {
        let own = Self { rustc: env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()).into() };
        let prefix = work_dir.join("toolchain");
        let conda = Self { rustc: prefix.join(if cfg!(windows) { "Library/bin/rustc.exe" } else { "bin/rustc" }) };
        if own.has_target() {
            return Ok(own);
        }
        if conda.has_target() {
            return Ok(conda);
        }

        if own.print(&["sysroot"]).is_none() {
            return Err(
                "building a plugin needs Rust, and rustc cannot be run; install it from https://rustup.rs".into()
            );
        }

        say(&format!("plugins need the {TARGET} target: adding it with `rustup target add {TARGET}`"));
        if succeeds("rustup", ["target", "add", TARGET], RUSTUP_LIMIT) && own.has_target() {
            return Ok(own);
        }

        let arguments = own.conda_arguments(&prefix);
        say(&format!("rustup could not add it: installing Rust {CONDA_RUST} from conda-forge in {}", prefix.display()));
        if CONDA_PROGRAMS.iter().any(|program| succeeds(program, &arguments, CONDA_LIMIT) && conda.has_target()) {
            return Ok(conda);
        }
        Err(format!(
            "plugins need the {TARGET} target, and neither rustup nor conda-forge could supply it.\n\
             Run one of these, then build again:\n\n    rustup target add {TARGET}\n    micromamba {}",
            arguments.join(" ")
        ))
    }

    pub fn rustc(&self) -> &Path {
        &self.rustc
    }

    fn has_target(&self) -> bool {
        self.print(&["target-libdir", "--target", TARGET]).is_some_and(|folder| Path::new(&folder).is_dir())
    }

    fn print(&self, what: &[&str]) -> Option<String> {
        let output = command(&self.rustc).arg("--print").args(what).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn conda_arguments(&self, prefix: &Path) -> Vec<String> {
        let host = self.print(&["host-tuple"]).unwrap_or_default();
        let packages = ["rust".to_owned(), format!("rust-std-{host}"), format!("rust-std-{TARGET}")];
        let options =
            ["create", "-y", "-p", &prefix.to_string_lossy(), "--override-channels", "-c", "conda-forge", "--no-deps"];
        options.map(String::from).into_iter().chain(packages.map(|name| format!("{name}={CONDA_RUST}"))).collect()
    }
}

/// A download behind a firewall hangs rather than fails, hence the limit.
fn succeeds(program: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>, limit: Duration) -> bool {
    let Ok(mut child) = command(program).args(arguments).stdout(Stdio::null()).spawn() else {
        return false;
    };
    if let Ok(Some(status)) = child.wait_timeout(limit) {
        return status.success();
    }
    _ = child.kill();
    _ = child.wait();
    false
}
