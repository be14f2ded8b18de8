//! The `PATH` of commands: the host's, made to work without the host's home and environment.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use crate::process::Running;
use crate::{Cancellation, Deadline};

/// Interpreters, and the arguments that make each print where it is installed.
const INTERPRETERS: [(&str, &[&str]); 3] = [
    (
        "python3",
        &["-I", "-S", "-c", "import sys; print(sys.executable)"],
    ),
    ("node", &["-p", "process.execPath"]),
    ("ruby", &["-e", "puts RbConfig.ruby"]),
];

const TIME_TO_ANSWER: Duration = Duration::from_secs(5);

/// Relative entries are dropped: with one, a file in the current folder could replace `ls`.
pub(crate) fn search_path() -> &'static [PathBuf] {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let path = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
        let host: Vec<_> = env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .collect();
        let mut folders = Vec::new();
        for folder in &host {
            if folder.ends_with("shims") || folder.ends_with(".volta/bin") {
                // A shim may start the system's interpreter, whose folder must not move forward.
                folders.extend(shim_targets(folder).filter(|real| !host.contains(real)));
            } else {
                folders.push(folder.clone());
            }
        }
        folders
    });
    &FOLDERS
}

/// The folders of the interpreters that a version manager such as pyenv, asdf or mise would start.
///
/// Its shims need the user's home and settings, which commands do not get. So they are asked once,
/// here, and from the home folder, where no repository can influence the answer.
fn shim_targets(shims: &Path) -> impl Iterator<Item = PathBuf> {
    INTERPRETERS.iter().filter_map(|(name, arguments)| {
        let mut ask = Command::new(Some(shims.join(name)).filter(|shim| shim.is_file())?);
        ask.args(*arguments).current_dir(env::home_dir()?);
        let deadline = Deadline::new(TIME_TO_ANSWER, Cancellation::default());
        let answer = Running::start(ask)
            .ok()?
            .wait(&deadline, |_| Ok(()))
            .ok()?
            .stdout;
        let program = Path::new(answer.trim());
        program
            .parent()
            .filter(|_| program.is_absolute() && program.is_file())
            .map(Path::to_owned)
    })
}
