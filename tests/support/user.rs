//! The README's snippet as a crate of its own, outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::TempDir;

use super::write;

pub(crate) const BUILD_SCRIPT: &str = "fn main() { skills_build::embed(\"skills\"); }";
/// Answers each line of its input with what the model received, on one line.
pub(crate) const MAIN: &str = include_str!("user/main.rs");
const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct UserCrate {
    pub(crate) folder: TempDir,
    /// Shared by default, so that the dependencies are built once.
    pub(crate) target: PathBuf,
    name: &'static str,
    profile: &'static str,
}

impl UserCrate {
    /// The crate has no `skills` directory yet.
    pub(crate) fn new(name: &'static str, profile: &'static str) -> Self {
        let user = Self {
            folder: TempDir::new().unwrap(),
            target: Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-crates"),
            name,
            profile,
        };
        let manifest = include_str!("user/manifest.toml").replace("NAME", name);
        write(
            user.path("Cargo.toml"),
            manifest.replace("CHECKOUT", CHECKOUT),
        );
        let lock = fs::read(Path::new(CHECKOUT).join("Cargo.lock")).unwrap();
        write(user.path("Cargo.lock"), lock);
        write(user.path("build.rs"), BUILD_SCRIPT);
        write(user.path("src/main.rs"), MAIN);
        user
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub(crate) fn add_to_manifest(&self, lines: &str) {
        let manifest = fs::read_to_string(self.path("Cargo.toml")).unwrap();
        write(self.path("Cargo.toml"), manifest + lines);
    }

    /// What Cargo printed, as `Ok` if the build passed.
    pub(crate) fn build(&self) -> Result<String, String> {
        let output = Command::new(env!("CARGO"))
            .args(["build", "--color=never", "--profile", self.profile])
            .env("CARGO_TARGET_DIR", &self.target)
            .current_dir(self.folder.path())
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stderr).unwrap().replace('\\', "/");
        if output.status.success() {
            Ok(printed)
        } else {
            Err(printed)
        }
    }

    pub(crate) fn binary(&self) -> PathBuf {
        let folder = if self.profile == "dev" {
            "debug"
        } else {
            self.profile
        };
        self.target
            .join(folder)
            .join(format!("{}{EXE_SUFFIX}", self.name))
    }

    pub(crate) fn start(&self) -> Running {
        let mut command = Command::new(self.binary());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        Running { child, answers }
    }
}

pub(crate) struct Running {
    pub(crate) child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Running {
    pub(crate) fn ask(&mut self, message: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
        self.answers.next().unwrap().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
