//! Compiles kernels from a build script.
//!
//! ```no_run
//! unpoint_build::Build::new("kernels/Cargo.toml").compile("kernels.wgsl")?;
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The program then has `include_str!(concat!(env!("OUT_DIR"), "/kernels.wgsl"))`.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

/// One run of `unpoint compile`. The environment variable `UNPOINT` names the program, if it is not on the `PATH`.
pub struct Build {
    arguments: Vec<OsString>,
}

impl Build {
    /// `input` is a `.rs` file, a `Cargo.toml`, or anything else that Unpoint reads.
    pub fn new(input: impl AsRef<Path>) -> Self {
        Self { arguments: vec![input.as_ref().into()] }
    }

    /// Adds an option or another input.
    #[must_use]
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().into());
        self
    }

    /// Writes `name` into `OUT_DIR`, with its reflection beside it as `name.json`, and returns its path. The extension
    /// chooses the target. Cargo runs the script again when any file that was read changes.
    ///
    /// # Errors
    /// If the compiler cannot be run or refuses the input. Its messages go to standard error.
    pub fn compile(self, name: &str) -> Result<PathBuf> {
        let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| Error::other("not in a build script"))?);
        let (output, dependencies) = (folder.join(name), folder.join(format!("{name}.d")));
        let program = env::var_os("UNPOINT").unwrap_or_else(|| "unpoint".into());
        println!("cargo:rerun-if-env-changed=UNPOINT");

        let mut command = Command::new(&program);
        command.arg("compile").args(self.arguments).arg("-o").arg(&output);
        command.arg("--reflect").arg(folder.join(format!("{name}.json")));
        command.args(["-MT", "kernels", "-MF"]).arg(&dependencies);
        // The outer Cargo holds the lock on its own folder, and may be running Clippy in place of rustc.
        command.env("CARGO_TARGET_DIR", folder.join("target")).env_remove("RUSTC_WORKSPACE_WRAPPER");
        let cannot_run = |error| Error::other(format!("cannot run {program:?}: {error}; set UNPOINT to its path"));
        let status = command.status().map_err(cannot_run)?;
        if !status.success() {
            return Err(Error::other(format!("unpoint could not compile {name}: {status}")));
        }
        for file in prerequisites(&std::fs::read_to_string(dependencies)?) {
            println!("cargo:rerun-if-changed={file}");
        }
        Ok(output)
    }
}

/// The files that a Make rule depends on.
fn prerequisites(rule: &str) -> Vec<String> {
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    rule.lines().next().unwrap_or_default().split_whitespace().skip(1).map(unescape).collect()
}

#[test]
fn prerequisites_are_unescaped() {
    assert_eq!(prerequisites("kernels: a\\ b.rs \\\n  $$c\\#.rs\n"), ["a b.rs", "$c#.rs"]);
}
