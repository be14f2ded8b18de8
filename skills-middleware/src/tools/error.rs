//! Why a call failed.

use std::io;

use serde_json::{Value, json};
use skills_build::write::Rejection;
use skills_sandbox::Deadline;

/// The cause of a [`ToolError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such tool, or it is off.
    UnknownTool,
    /// An argument is missing, unknown, too long or of the wrong type.
    InvalidArguments,
    /// The view has no such skill.
    SkillNotFound,
    /// The skill has no such file.
    FileNotFound,
    /// The path leaves its folder, passes through a link, or cannot hold a skill.
    InvalidPath,
    /// The file is not UTF-8 text.
    BinaryFile,
    /// The name of a new skill is malformed.
    InvalidName,
    /// The name of a new skill is taken.
    SkillExists,
    /// The file would not load, or a text would not read back as given.
    InvalidSkill,
    /// The skill is outside the part of the library that may be written.
    OutsideView,
    /// The file is read-only, or the system refused the write.
    WriteFailed,
    /// The mode does not allow the command.
    CommandRefused,
    /// The kernel cannot confine commands.
    SandboxUnavailable,
    /// The command could not start.
    CommandFailed,
    /// The time limit passed.
    Timeout,
    /// The command passed its limit on memory, processes, disk space or output.
    LimitExceeded,
    /// The caller no longer wanted the result.
    Cancelled,
}

/// A failed call, with a message that a model can act on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    kind: ErrorKind,
    message: String,
    suggestions: Vec<String>,
    /// What a command had printed and made when it was stopped. Otherwise null. Boxed, since
    /// serde_json's `preserve_order` feature doubles the size of a value.
    partial_result: Box<Value>,
}

impl ToolError {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            suggestions: Vec::new(),
            partial_result: Box::default(),
        }
    }

    pub(super) fn invalid_arguments(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArguments, message)
    }

    pub(super) fn timeout() -> Self {
        let message = "the call passed its time limit and changed nothing; try again";
        Self::new(ErrorKind::Timeout, message)
    }

    /// For work that has changed nothing yet, and must stop if `deadline` has passed.
    pub(super) fn if_past(deadline: &Deadline) -> Result<(), Self> {
        deadline.check().map_err(|error| match error {
            skills_sandbox::Error::Timeout(_) => Self::timeout(),
            other => other.into(),
        })
    }

    pub(super) fn suggesting(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.suggestions.extend(names.into_iter().map(Into::into));
        self
    }

    pub(super) fn with_partial_result(mut self, result: Value) -> Self {
        *self.partial_result = result;
        self
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause as the model sees it, such as `skill_not_found`.
    pub fn code(&self) -> &'static str {
        self.kind.into()
    }

    pub(super) fn to_json(&self) -> Value {
        let mut error = json!({ "code": self.code(), "message": self.message });
        if !self.suggestions.is_empty() {
            error["suggestions"] = json!(self.suggestions);
        }
        let mut result = (*self.partial_result).clone();
        result["error"] = error;
        result
    }
}

impl From<skills_sandbox::Error> for ToolError {
    fn from(error: skills_sandbox::Error) -> Self {
        let kind = match error {
            skills_sandbox::Error::Refused(_) => ErrorKind::CommandRefused,
            skills_sandbox::Error::Unavailable(_) => ErrorKind::SandboxUnavailable,
            skills_sandbox::Error::Timeout(_) => ErrorKind::Timeout,
            skills_sandbox::Error::Limit(_) => ErrorKind::LimitExceeded,
            skills_sandbox::Error::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::CommandFailed,
        };
        Self::new(kind, error.to_string())
    }
}

impl From<Rejection> for ToolError {
    fn from(rejection: Rejection) -> Self {
        let kind = match rejection {
            Rejection::Name(_) => ErrorKind::InvalidName,
            _ => ErrorKind::InvalidSkill,
        };
        Self::new(kind, rejection.to_string())
    }
}

impl From<io::Error> for ToolError {
    fn from(error: io::Error) -> Self {
        Self::new(
            ErrorKind::WriteFailed,
            format!("cannot write the skill: {error}"),
        )
    }
}
