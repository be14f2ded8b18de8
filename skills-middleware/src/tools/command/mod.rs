//! What is behind `run_command`.
//!
//! A command is checked against its mode's [`policy`], its skills are unpacked into a private
//! [`workspace`], and it runs as a [`process`] group inside the kernel's [`sandbox`].

mod environment;
mod error;
mod locations;
mod policy;
mod process;
mod reach;
mod run;
mod sandbox;
mod search_path;
mod shell;
mod workspace;
mod wsl;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

pub use error::CommandError;
use shell::Shell;
use workspace::Workspaces;

/// Which commands the model may run, and what they can reach.
///
/// Commands work on private copies of the skills. Clones of this value share those copies, and the
/// files that commands leave beside them, until the last clone is dropped. Views of the library
/// with different filters never share them.
///
/// ```
/// use skills_middleware::tools::Commands;
///
/// let commands = Commands::guarded().working_folder("reports").env("TZ", "UTC");
/// ```
#[derive(Clone)]
#[must_use]
pub struct Commands {
    mode: Mode,
    working_folder: Option<PathBuf>,
    readable: Vec<Result<PathBuf, CommandError>>,
    variables: Vec<(OsString, OsString)>,
    accepts_policy_alone: bool,
    shell: Option<Shell>,
    wsl_shell: Shell,
    wsl_distribution: Option<String>,
    workspaces: Arc<Workspaces>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    ReadOnly,
    Guarded,
}

impl Commands {
    /// Inspection programs only, such as `ls`, `cat` and `grep`, without a shell.
    pub fn read_only() -> Self {
        Self::new(Mode::ReadOnly)
    }

    /// A shell that refuses destructive patterns, confined by the kernel to its own folders.
    pub fn guarded() -> Self {
        Self::new(Mode::Guarded)
    }

    fn new(mode: Mode) -> Self {
        Self {
            mode,
            working_folder: None,
            readable: Vec::new(),
            variables: Vec::new(),
            accepts_policy_alone: false,
            shell: None,
            wsl_shell: Shell::new("bash"),
            wsl_distribution: None,
            workspaces: Arc::default(),
        }
    }

    /// Names an existing folder that commands may read and, in guarded mode, write.
    pub fn working_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.working_folder = Some(folder.into());
        self
    }

    /// Lets commands read one more existing file or folder, such as an interpreter in an unusual place.
    ///
    /// If it is missing now, [`check`](Self::check) and every command fail with an error that names it.
    pub fn readable(mut self, path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let failed =
            |cause| CommandError::failed(format!("make {} readable", path.display()), &cause);
        // Links are followed now, before any command can have changed them.
        self.readable.push(path.canonicalize().map_err(failed));
        self
    }

    /// Adds a variable to the commands' otherwise cleared environment. The model can read it.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Runs guarded commands even where the kernel cannot confine them.
    ///
    /// A script can then do whatever this process can: patterns stop accidents, not intent.
    /// Where the kernel can confine commands, it still does.
    pub fn accept_policy_alone(mut self, accept: bool) -> Self {
        self.accepts_policy_alone = accept;
        self
    }

    /// Sets guarded mode's shell. The default is `bash`, else `sh`; on Windows, `powershell`.
    pub fn shell(mut self, program: impl Into<PathBuf>) -> Self {
        self.shell = Some(Shell::new(program));
        self
    }

    /// Sets guarded mode's shell inside WSL. The default is `bash`.
    pub fn wsl_shell(mut self, program: impl Into<PathBuf>) -> Self {
        self.wsl_shell = Shell::new(program);
        self
    }

    /// Runs commands in this WSL distribution instead of on Windows itself.
    ///
    /// A skill whose root is in WSL needs no setting: its commands run in that distribution.
    pub fn run_in_wsl(mut self, distribution: impl Into<String>) -> Self {
        self.wsl_distribution = Some(distribution.into());
        self
    }

    /// Says, ahead of the first command, whether commands can run with these settings.
    ///
    /// # Errors
    ///
    /// The working folder or a readable path is missing, or the mode is guarded, the kernel cannot
    /// enforce it, and the application has not accepted policy alone.
    pub fn check(&self) -> Result<(), CommandError> {
        self.named_folder()?;
        self.readable_paths()?;
        self.confines(self.wsl_distribution.as_deref()).map(drop)
    }

    pub(super) fn is_read_only(&self) -> bool {
        self.mode == Mode::ReadOnly
    }

    /// The mode's rules, for the model.
    pub(super) fn describe(&self) -> String {
        let rules = match self.mode {
            Mode::ReadOnly => policy::read_only::rules(),
            Mode::Guarded => policy::guarded::RULES.to_owned(),
        };
        let place = match (&self.working_folder, self.mode) {
            (None, _) => {
                "It starts in a private copy of the folder of `skill`, or, without `skill`, in a \
                 folder that holds one for each skill. Use relative paths."
            }
            (Some(_), Mode::ReadOnly) => {
                "It starts in the folder of `skill`, or, without `skill`, in the user's working \
                 folder. Use relative paths."
            }
            (Some(_), Mode::Guarded) => {
                "It starts in the user's working folder. The files of `skill` are in $SKILL_DIR, \
                 and a path such as scripts/run.py finds them."
            }
        };
        format!("{rules} {place}")
    }
}

// By hand, because the values of variables may be secrets.
impl std::fmt::Debug for Commands {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Commands")
            .field("mode", &self.mode)
            .field("working_folder", &self.working_folder)
            .field("accepts_policy_alone", &self.accepts_policy_alone)
            .finish_non_exhaustive()
    }
}
