//! What a call returns to the model.

use std::fmt;

use serde_json::{Value, json};

/// The answer to a tool call: always a JSON object, which `Display` writes as text.
///
/// A failure is `{"error": {"code": …, "message": …}}`, with `suggestions` when near names exist.
/// Send it to the model like any other result, so that it can correct its call.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolOutput {
    json: Value,
    error_code: Option<&'static str>,
}

impl ToolOutput {
    pub(super) fn new(result: Result<Value, Failure>) -> Self {
        let error_code = result.as_ref().err().map(|failure| failure.code);
        let json = result.unwrap_or_else(Failure::into_json);
        Self { json, error_code }
    }

    /// Whether the call failed.
    pub fn is_error(&self) -> bool {
        self.error_code.is_some()
    }

    /// Why the call failed, such as `skill_not_found`.
    pub fn error_code(&self) -> Option<&'static str> {
        self.error_code
    }

    /// The answer as JSON.
    pub fn json(&self) -> &Value {
        &self.json
    }
}

impl From<ToolOutput> for Value {
    fn from(output: ToolOutput) -> Self {
        output.json
    }
}

impl fmt::Display for ToolOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.json.fmt(f)
    }
}

/// Why a call failed, in terms that the model can act on.
#[derive(Debug)]
pub(super) struct Failure {
    code: &'static str,
    message: String,
    suggestions: Vec<String>,
}

impl Failure {
    pub(super) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            suggestions: Vec::new(),
        }
    }

    pub(super) fn invalid_arguments(message: impl Into<String>) -> Self {
        Self::new("invalid_arguments", message)
    }

    pub(super) fn timeout() -> Self {
        let message = "the call passed its time limit and changed nothing; try again";
        Self::new("timeout", message)
    }

    pub(super) fn suggesting<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.suggestions.extend(names.into_iter().map(String::from));
        self
    }

    fn into_json(self) -> Value {
        let mut error = json!({ "code": self.code, "message": self.message });
        if !self.suggestions.is_empty() {
            error["suggestions"] = self.suggestions.into();
        }
        json!({ "error": error })
    }
}

/// Shortens a name that the model made up, before a message or a log repeats it.
pub(super) fn excerpt(text: &str) -> &str {
    const MAX_BYTES: usize = 200;
    &text[..text.floor_char_boundary(MAX_BYTES)]
}
