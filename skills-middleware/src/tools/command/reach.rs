//! What the settings let a command reach on this machine.

use std::path::{Path, PathBuf};

use super::sandbox::{self, Access};
use super::workspace::Workspace;
use super::{CommandError, Commands, Mode};

impl Commands {
    /// Whether the kernel will confine the command; an error if it must and cannot.
    pub(super) fn confines(&self, distribution: Option<&str>) -> Result<bool, CommandError> {
        let obstacle = match distribution {
            Some(_) => Some("the kernel cannot confine what wsl.exe runs"),
            None => sandbox::obstacle(),
        };
        match obstacle {
            None => Ok(true),
            Some(_) if self.is_read_only() || self.accepts_policy_alone => Ok(false),
            Some(reason) => Err(CommandError::no_sandbox(reason)),
        }
    }

    /// The application's working folder, as an absolute path.
    pub(super) fn named_folder(&self) -> Result<Option<PathBuf>, CommandError> {
        let Some(folder) = &self.working_folder else {
            return Ok(None);
        };
        let action = format!("use the working folder {}", folder.display());
        let absolute = folder.read_dir().and_then(|_| std::path::absolute(folder));
        absolute
            .map(Some)
            .map_err(|cause| CommandError::failed(action, &cause))
    }

    pub(super) fn readable_paths(&self) -> Result<Vec<PathBuf>, CommandError> {
        self.readable.iter().cloned().collect()
    }

    pub(super) fn access(
        &self,
        workspace: &Workspace,
        named: Option<&Path>,
    ) -> Result<Access, CommandError> {
        let working = named.map_or_else(|| workspace.skills(), Path::to_owned);
        let mut read = vec![workspace.skills(), working.clone()];
        read.extend(self.readable_paths()?);
        let write = match self.mode {
            Mode::ReadOnly => Vec::new(),
            Mode::Guarded => vec![working, workspace.home()],
        };
        Ok(Access { read, write })
    }
}
