//! Injection into a request's bytes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::{error, fmt};

use jiter::Jiter;

use super::mend::mended;
use super::outline::Literal;
use super::request::{Part, Request};
use crate::inject::{Circumstances, Piece, Wrapping};
use crate::{Filter, Injection, Injector};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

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
        let mark = if body.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len()
        } else {
            0
        };
        let (json, copy) = (&body[mark..], OnceCell::new());
        let request = Request::read(json)
            .or_else(|_| Request::read(copy.get_or_init(|| mended(json))))
            .map_err(|error| InvalidRequest::NotJson(error.description(&Jiter::new(json))))?
            .ok_or(InvalidRequest::NoConversation)?;
        let texts: Vec<_> = request.parts.iter().map(Part::user_text).collect();
        let circumstances = Circumstances {
            filter,
            ..request.circumstances
        };
        let (edits, injection) = self.edits(&texts, circumstances);
        let turns = edits.into_iter().map(|edit| Change {
            literal: request.parts[edit.part].literal,
            replacement: edit.replacement,
            wrapping: edit.wrapping,
        });
        let attachments = request
            .attachments
            .into_iter()
            .map(|(literal, text)| Change {
                literal,
                replacement: Some(text),
                wrapping: Wrapping::default(),
            });
        let mut changes = Vec::from_iter(turns.chain(attachments));
        if changes.is_empty() {
            return Ok((Cow::Borrowed(body), injection));
        }
        changes.sort_by_key(|change| change.literal.start);
        Ok((Cow::Owned(splice(body, mark, &changes)), injection))
    }
}

/// What becomes of one string.
struct Change<'a> {
    literal: Literal<'a>,
    replacement: Option<String>,
    wrapping: Wrapping,
}

/// The places of the `changes` count from `offset` in `body`.
fn splice(body: &[u8], offset: usize, changes: &[Change<'_>]) -> Vec<u8> {
    let added: usize = changes.iter().map(|change| change.wrapping.len()).sum();
    let mut spliced = Vec::with_capacity(body.len() + added + added / 4);
    let mut copied = 0;
    for change in changes {
        let Literal { start, source } = change.literal;
        let own = offset + start + 1..offset + start + source.len() - 1;
        spliced.extend_from_slice(&body[copied..own.start]);
        for piece in change.wrapping.before() {
            match piece {
                Piece::Frame(text) => push_escaped(&mut spliced, text),
                Piece::Block(block) => spliced.extend_from_slice(block.encoded.get_or_init(|| {
                    let mut escaped = Vec::new();
                    push_escaped(&mut escaped, &block.text);
                    escaped.into()
                })),
            }
        }
        match &change.replacement {
            Some(text) => push_escaped(&mut spliced, text),
            // Text that is only wrapped keeps its own bytes, with the escapes that the client chose.
            None => spliced.extend_from_slice(&body[own.clone()]),
        }
        push_escaped(&mut spliced, change.wrapping.after);
        copied = own.end;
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
    /// The body is not JSON. The text says what is wrong and where, and quotes none of it.
    NotJson(String),
    /// The body is JSON, but in none of the known formats.
    NoConversation,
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
