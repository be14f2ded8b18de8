//! What Claude Code, Codex and Gemini CLI send to a hook.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer};
use skills_middleware::{Conversation, Turn};

/// Claude Code takes 10,000 characters from a hook, and Codex 2,500 tokens of four bytes.
const MAX_BYTES: usize = 10_000;
/// Gemini CLI's name for the event that the others call `UserPromptSubmit`.
const GEMINI_PROMPT: &str = "BeforeAgent";

#[derive(Deserialize)]
pub(super) struct Event {
    pub(super) hook_event_name: String,
    pub(super) session_id: String,
    #[serde(default, deserialize_with = "lossy_text")]
    prompt: String,
    /// Why a session starts.
    #[serde(default)]
    source: serde_json::Value,
    /// Why Gemini CLI considers a compaction.
    #[serde(default)]
    trigger: serde_json::Value,
}

pub(super) enum Action {
    Route(Prompt),
    /// The conversation has lost what it was given.
    Forget,
    Nothing,
}

impl Event {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        serde_json::from_slice(json).context("standard input is not a hook's event")
    }

    pub(super) fn action(&self) -> Action {
        match self.hook_event_name.as_str() {
            _ if self.command().is_some_and(|name| !may_be_path(name)) => Action::Nothing,
            "UserPromptSubmit" | GEMINI_PROMPT => Action::Route(Prompt {
                text: self.prompt.clone(),
                session: self.session_id.clone(),
            }),
            "SessionStart" if self.source != "resume" => Action::Forget,
            // With `auto`, Gemini CLI sends this before every turn, whether it compacts or not.
            "PreCompress" if self.trigger == "manual" => Action::Forget,
            _ => Action::Nothing,
        }
    }

    /// The `name` of a prompt that starts with `/name`. Claude Code has already expanded a command
    /// that reaches its hook.
    pub(super) fn command(&self) -> Option<&str> {
        let name = self.prompt.split_whitespace().next()?.strip_prefix('/')?;
        (self.hook_event_name == "UserPromptSubmit").then_some(name)
    }

    /// The most text that the host passes on whole.
    pub(super) fn max_bytes(&self) -> usize {
        if self.hook_event_name == GEMINI_PROMPT {
            usize::MAX
        } else {
            MAX_BYTES
        }
    }
}

/// Whether `/name` can be a path, such as `/tmp` or `/srv/report.sql`.
fn may_be_path(name: &str) -> bool {
    name.contains(['/', '.']) || Path::new("/").join(name).exists()
}

/// JavaScript leaves half a surrogate pair where it cuts an emoji, which only bytes can hold.
fn lossy_text<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
    let bytes = serde_bytes::ByteBuf::deserialize(json)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// One turn of a conversation whose earlier turns only the host has.
pub(super) struct Prompt {
    text: String,
    session: String,
}

impl Conversation for Prompt {
    fn user_turns(&mut self) -> Vec<Turn<'_>> {
        vec![Turn::from(&mut self.text)]
    }

    fn stored_as(&self) -> Option<&str> {
        Some(&self.session)
    }
}
