//! The few variables that a command gets in place of the host's environment.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

use skills_core::Skill;

use super::search_path::search_path;
use super::workspace::Workspace;

/// Host variables that hold no secret, and without which programs misbehave.
const INHERITED: &str = if cfg!(windows) {
    "SystemRoot SystemDrive WINDIR ComSpec PATHEXT ProgramFiles"
} else {
    "TZ"
};

/// Where programs look for a folder of their own to write in.
const HOMES: &str = if cfg!(windows) {
    "HOME TMPDIR USERPROFILE TEMP TMP"
} else {
    "HOME TMPDIR"
};

const FIXED: &[(&str, &str)] = &[
    #[cfg(target_os = "macos")]
    ("LANG", "en_US.UTF-8"),
    #[cfg(not(target_os = "macos"))]
    ("LANG", "C.UTF-8"),
    ("PYTHONUTF8", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // Unix programs built for Windows would expand `*` and `@file` in arguments we have checked.
    #[cfg(windows)]
    ("MSYS", "noglob"),
    #[cfg(windows)]
    ("CYGWIN", "noglob"),
];

pub(super) struct Environment {
    /// Variables that name one of the workspace's folders.
    folders: Vec<(&'static str, PathBuf)>,
    others: BTreeMap<OsString, OsString>,
    /// The names that the application added.
    added: Vec<OsString>,
}

impl Environment {
    pub(super) fn new(
        workspace: &Workspace,
        skill: Option<Skill<'_>>,
        added: &[(OsString, OsString)],
    ) -> Self {
        let mut folders: Vec<_> = HOMES
            .split(' ')
            .map(|name| (name, workspace.home()))
            .collect();
        folders.push(("SKILLS_DIR", workspace.skills()));
        folders.extend(skill.map(|skill| ("SKILL_DIR", workspace.skill(skill))));

        let mut others = basics();
        others.extend(added.iter().cloned());
        Self {
            folders,
            others,
            added: added.iter().map(|(name, _)| name.clone()).collect(),
        }
    }

    /// A command for `program` that has this environment and no other.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.folders.iter().cloned())
            .envs(&self.others);
        command
    }

    /// The folders in the command's `PATH`.
    pub(super) fn search_path(&self) -> Vec<PathBuf> {
        let path = self.others.get(OsStr::new("PATH"));
        path.into_iter().flat_map(env::split_paths).collect()
    }

    /// The value of `WSLENV`, which lists what WSL lets in. `/p` has it translate a path.
    pub(super) fn shared_with_wsl(&self) -> String {
        let folders = self.folders.iter().map(|(name, _)| format!("{name}/p"));
        let added = self.added.iter().filter(|name| *name != "PATH");
        let added = added.map(|name| name.to_string_lossy().into_owned());
        folders.chain(added).collect::<Vec<_>>().join(":")
    }
}

/// What every command gets.
fn basics() -> BTreeMap<OsString, OsString> {
    let mut variables = BTreeMap::new();
    let mut set = |name: &str, value: Option<OsString>| {
        variables.extend(value.map(|value| (name.into(), value)));
    };
    set("PATH", env::join_paths(search_path()).ok());
    for name in INHERITED.split(' ') {
        set(name, env::var_os(name));
    }
    for (name, value) in FIXED {
        set(name, Some(value.into()));
    }
    // Python would look for the user's packages under the private home.
    if cfg!(target_os = "linux") {
        let base = env::home_dir().map(|home| home.join(".local").into());
        set("PYTHONUSERBASE", base);
    }
    variables
}
