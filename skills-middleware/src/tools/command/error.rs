//! Why a command did not run to its end.

use std::{fmt, io};

use crate::tools::deadline::Deadline;

/// A command was refused, could not start, or ran out of time.
///
/// A command that ends with a failing exit code is a result, not an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandError {
    code: &'static str,
    message: String,
}

impl CommandError {
    /// `command_refused`, `sandbox_unavailable`, `command_failed` or `timeout`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    pub(super) fn refused(reason: impl Into<String>) -> Self {
        Self {
            code: "command_refused",
            message: reason.into(),
        }
    }

    pub(super) fn no_sandbox(reason: &str) -> Self {
        let message = format!(
            "guarded commands are refused, because {reason}; the application can use read-only \
             mode, or accept policy alone"
        );
        Self {
            code: "sandbox_unavailable",
            message,
        }
    }

    pub(super) fn failed(action: impl fmt::Display, cause: &io::Error) -> Self {
        Self {
            code: "command_failed",
            message: format!("cannot {action}: {cause}"),
        }
    }

    pub(super) fn if_past(deadline: Deadline) -> Result<(), Self> {
        if !deadline.has_passed() {
            return Ok(());
        }
        Err(Self {
            code: "timeout",
            message: format!("the command was stopped after {:?}", deadline.limit),
        })
    }
}

impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for CommandError {}
