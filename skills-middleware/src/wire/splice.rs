//! Injection into a request's bytes.

use std::borrow::Cow;
use std::ops::Range;
use std::{error, fmt};

use super::formats;
use super::outline::Outline;
use crate::inject::{Circumstances, Edit, UserText};
use crate::{Filter, Injection, Injector, READ_TOOL};

impl Injector {
    /// Injects into the JSON of a request to OpenAI, Anthropic, Gemini or Ollama.
    ///
    /// Only the strings of the user turns concerned change; every other byte stays as it came. If
    /// nothing changes, `body` itself comes back. A `filter` narrows the skills for this request.
    ///
    /// # Errors
    ///
    /// If `body` is not JSON, or holds no conversation.
    pub fn inject_json<'a>(
        &self,
        body: &'a [u8],
        filter: Option<&Filter>,
    ) -> Result<(Cow<'a, [u8]>, Injection), InvalidRequest> {
        let mut request = Outline::parse(body)?;
        let circumstances = Circumstances {
            offers_reader: formats::offers_tool(&request, READ_TOOL),
            has_hidden_turns: formats::has_hidden_turns(&request),
            filter,
        };
        let parts = user_parts(&mut request, body)?;
        let texts: Vec<_> = parts.iter().map(Part::user_text).collect();
        let (edits, injection) = self.edits(&texts, circumstances);
        if edits.is_empty() {
            return Ok((Cow::Borrowed(body), injection));
        }
        Ok((Cow::Owned(splice(body, &parts, &edits)), injection))
    }
}

/// A string that holds some of a user turn's text.
struct Part<'a> {
    turn: usize,
    text: Cow<'a, str>,
    /// Its place in the body, between the quotes.
    source: Range<usize>,
}

impl Part<'_> {
    fn user_text(&self) -> UserText<'_> {
        let (turn, text) = (self.turn, &*self.text);
        UserText { turn, text }
    }
}

fn user_parts<'a>(request: &mut Outline<'a>, body: &[u8]) -> Result<Vec<Part<'a>>, InvalidRequest> {
    let turns = formats::user_turns(request).ok_or(InvalidRequest::NoConversation)?;
    let mut parts = Vec::new();
    for (turn, strings) in turns.enumerate() {
        for string in strings {
            if let Outline::String(literal) = string {
                let (text, length) = literal.decode()?;
                let start = body.len() - literal.0.len();
                let source = start + 1..start + length - 1;
                parts.push(Part { turn, text, source });
            }
        }
    }
    Ok(parts)
}

fn splice(body: &[u8], parts: &[Part<'_>], edits: &[Edit]) -> Vec<u8> {
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let mut spliced = Vec::with_capacity(body.len() + added + added / 4);
    let mut copied = 0;
    for edit in edits {
        let Part { text, source, .. } = &parts[edit.part];
        let (head, appended) = edit.text.split_at(edit.text.len() - edit.appended);
        spliced.extend_from_slice(&body[copied..source.start]);
        // Text that is only wrapped keeps its own bytes, with the escapes that the client chose.
        if let Some(prepended) = head.strip_suffix(&**text) {
            push_escaped(&mut spliced, prepended);
            spliced.extend_from_slice(&body[source.clone()]);
        } else {
            push_escaped(&mut spliced, head);
        }
        push_escaped(&mut spliced, appended);
        copied = source.end;
    }
    spliced.extend_from_slice(&body[copied..]);
    spliced
}

/// Skills are often longer than the request, and serde_json escapes a byte at a time.
fn push_escaped(json: &mut Vec<u8>, text: &str) {
    let quoted = json_escape_simd::escape(text);
    json.extend_from_slice(&quoted.as_bytes()[1..quoted.len() - 1]);
}

/// Why a body could not be read as a request to a model.
#[derive(Debug)]
#[non_exhaustive]
pub enum InvalidRequest {
    /// The body is not JSON.
    NotJson(serde_json::Error),
    /// The body is JSON, but in none of the known formats.
    NoConversation,
}

impl From<serde_json::Error> for InvalidRequest {
    fn from(error: serde_json::Error) -> Self {
        Self::NotJson(error)
    }
}

impl fmt::Display for InvalidRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotJson(error) => write!(f, "the request is not JSON: {error}"),
            Self::NoConversation => f.write_str(
                "the request has no conversation: expected `messages`, `input` or `contents`",
            ),
        }
    }
}

impl error::Error for InvalidRequest {}
