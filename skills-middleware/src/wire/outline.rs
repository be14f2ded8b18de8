//! One pass over a body that notes where its strings are, without decoding or copying any.

use std::borrow::Cow;
use std::mem;

use bumpalo::Bump;
use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::json::Json;

/// No format looks deeper.
const MAX_DEPTH: u8 = 11;

/// Room for the messages of about fifty turns.
const USUAL_VALUES: usize = 256;

/// The keys of the lists whose strings and numbers are kept, and how many are. Other lists keep only
/// objects.
const PLAIN_LISTS: [&str; 3] = ["allowed_tools", "context", "qualifiers"];
const MAX_PLAIN_ITEMS: usize = 256;

/// Defines `known_key`, which gives a key back if it is one of these.
macro_rules! known_keys {
    ($($key:literal)*) => {
        #[inline(always)]
        fn known_key(key: &str) -> Option<&'static str> {
            match key {
                $($key => Some($key),)*
                _ => None,
            }
        }
    };
}

// Every key that `formats`, `replies` or `fields` reads.
known_keys! {
    "messages" "input" "contents" "generateContentRequest" "role" "type" "content" "parts" "text"
    "title" "context" "source" "data" "converse" "chat_history" "message" "model" "prompt" "raw"
    "suffix" "guardContent" "qualifiers" "document" "searchResult"

    "tool_calls" "function" "functionCall" "id" "call_id" "name" "arguments" "args" "skill" "path"
    "section" "thinking_blocks" "reasoning_details" "extra_content" "google" "signature"
    "thoughtSignature" "thought_signature" "encrypted_content" "toolUse" "toolUseId" "parameters"
    "reasoningContent" "reasoningText" "redactedContent" "is_error" "error" "output"
    "functionResponse" "response" "toolResult" "status"

    "tools" "functions" "functionDeclarations" "function_declarations" "tool" "definition"
    "previous_response_id" "thread" "previous_message_id" "conversation" "prompt_cache_key"
    "metadata" "user_id" "user" "cachedContent" "cached_content" "toolConfig" "toolSpec"
    "integrations" "allowed_tools" "previous_interaction_id" "conversation_id"
}

/// A JSON tree cut down to the fields that formats read. It lives in an arena, to avoid an
/// allocation for each object.
pub(super) enum Outline<'a, 'arena> {
    String(Literal<'a>),
    Array(&'arena mut [Self]),
    Object(&'arena mut [(&'static str, Self)]),
    True,
    Other,
}

/// A string in a body.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    /// The place of its opening quote.
    pub(super) start: usize,
    /// With both quotes.
    pub(super) source: &'a [u8],
}

impl<'a> Literal<'a> {
    /// What stands between the quotes.
    pub(super) fn inner(self) -> &'a [u8] {
        &self.source[1..self.source.len() - 1]
    }

    /// The string's text, if it has no escapes.
    fn plain(self) -> Option<&'a str> {
        let is_plain = memchr::memchr(b'\\', self.inner()).is_none();
        is_plain.then(|| str::from_utf8(self.inner()).ok())?
    }

    /// The string's text, borrowed from the body or else decoded into the arena.
    pub(super) fn decode(
        self,
        arena: &'a Bump,
        buffer: &mut Vec<u8>,
    ) -> Result<&'a str, JiterError> {
        if let Some(text) = self.plain() {
            return Ok(text);
        }
        let mut parser = Jiter::with_tape(self.source, mem::take(buffer));
        let text = parser.next_str().map_err(|error| JiterError {
            index: self.start + error.index,
            ..error
        })?;
        let text = arena.alloc_str(text);
        *buffer = parser.into_tape();
        Ok(text)
    }
}

impl<'a, 'arena> Outline<'a, 'arena> {
    /// Checks the structure of the whole body, and outlines it. The escapes in a string are checked
    /// when it is decoded.
    pub(super) fn parse(json: &'a [u8], arena: &'arena Bump) -> Result<Self, JiterError> {
        let mut builder = Builder {
            json,
            offset: 0,
            parser: parser(json),
            arena,
            values: Vec::with_capacity(USUAL_VALUES),
        };
        builder.document().map_err(|error| JiterError {
            index: builder.offset + error.index,
            ..error
        })?;
        Ok(builder.values.pop().map_or(Self::Other, |(_, root)| root))
    }

    pub(super) fn literal(&self) -> Option<Literal<'a>> {
        match *self {
            Self::String(literal) => Some(literal),
            _ => None,
        }
    }
}

struct Builder<'a, 'arena> {
    json: &'a [u8],
    /// Where in `json` the parser's input starts.
    offset: usize,
    parser: Jiter<'a>,
    arena: &'arena Bump,
    /// What the open objects and arrays hold so far, the innermost last. An item has no key.
    values: Vec<(&'static str, Outline<'a, 'arena>)>,
}

impl<'a, 'arena> Builder<'a, 'arena> {
    fn document(&mut self) -> Result<(), JiterError> {
        let first = self.parser.peek()?;
        self.push("", first, 0)?;
        self.parser.finish()
    }

    /// Reads the next value onto `values`.
    #[inline(always)]
    fn push(&mut self, key: &'static str, kind: Peek, depth: u8) -> Result<(), JiterError> {
        match kind {
            Peek::String => {
                let literal = self.string()?;
                self.values.push((key, Outline::String(literal)));
            }
            Peek::Object if depth < MAX_DEPTH => self.object(key, depth + 1)?,
            Peek::Array if depth < MAX_DEPTH || PLAIN_LISTS.contains(&key) => {
                self.array(key, depth + 1)?
            }
            _ => {
                skip(&mut self.parser, kind)?;
                let value = if kind == Peek::True {
                    Outline::True
                } else {
                    Outline::Other
                };
                self.values.push((key, value));
            }
        }
        Ok(())
    }

    /// The parser would stop at every escape, which takes several times as long as finding the
    /// closing quote and going on from there.
    #[inline(always)]
    fn string(&mut self) -> Result<Literal<'a>, JiterError> {
        let start = self.offset + self.parser.current_index();
        let rest = &self.json[start + 1..];
        let is_closing = |&at: &usize| {
            let backslashes = rest[..at].iter().rev().take_while(|&&byte| byte == b'\\');
            backslashes.count() % 2 == 0
        };
        let Some(length) = memchr::memchr_iter(b'"', rest).find(is_closing) else {
            return Err(JiterError {
                error_type: JiterErrorType::JsonError(JsonErrorType::EofWhileParsingString),
                index: self.json.len() - self.offset,
            });
        };
        self.offset = start + length + 2;
        self.parser = parser(&self.json[self.offset..]);
        let source = &self.json[start..self.offset];
        Ok(Literal { start, source })
    }

    fn object(&mut self, own_key: &'static str, depth: u8) -> Result<(), JiterError> {
        let first = self.values.len();
        let mut next = self.parser.known_object()?.map(known_key);
        while let Some(known) = next {
            let kind = self.parser.peek()?;
            if let Some(key) = known {
                // Of two equal keys the last counts, as it does for the servers that read the request.
                if let Some(earlier) = self.values[first..].iter().position(|it| it.0 == key) {
                    self.values.remove(first + earlier);
                }
                self.push(key, kind, depth)?;
            } else {
                skip(&mut self.parser, kind)?;
            }
            next = self.parser.next_key()?.map(known_key);
        }
        let fields = self.arena.alloc_slice_fill_iter(self.values.drain(first..));
        self.values.push((own_key, Outline::Object(fields)));
        Ok(())
    }

    fn array(&mut self, key: &'static str, depth: u8) -> Result<(), JiterError> {
        let (first, is_plain) = (self.values.len(), PLAIN_LISTS.contains(&key));
        let mut next = self.parser.known_array()?;
        while let Some(kind) = next {
            if is_plain && self.values.len() - first < MAX_PLAIN_ITEMS {
                self.push("", kind, MAX_DEPTH)?;
            } else if !is_plain && kind == Peek::Object && depth < MAX_DEPTH {
                self.object("", depth + 1)?;
                self.values
                    .pop_if(|(_, item)| item.fields().next().is_none());
            } else {
                skip(&mut self.parser, kind)?;
            }
            next = self.parser.array_step()?;
        }
        let items = self.values.drain(first..).map(|(_, item)| item);
        let items = self.arena.alloc_slice_fill_iter(items);
        self.values.push((key, Outline::Array(items)));
        Ok(())
    }
}

fn parser(json: &[u8]) -> Jiter<'_> {
    // Python writes and reads `NaN`.
    Jiter::new(json).with_allow_inf_nan()
}

/// Passes over a value of any depth. The parser's own way stops at 200 levels, which a tool's
/// result could use to keep a conversation from being read.
fn skip(parser: &mut Jiter<'_>, kind: Peek) -> Result<(), JiterError> {
    // The arrays and objects that the parser is in.
    let mut open = Vec::new();
    let mut next = Some(kind);
    loop {
        // The next value in the innermost of them, or `None` at its end.
        next = match next {
            Some(kind @ Peek::Array) => {
                open.push(kind);
                parser.known_array()?
            }
            Some(kind @ Peek::Object) => {
                open.push(kind);
                let has_key = parser.next_object_bytes()?.is_some();
                has_key.then(|| parser.peek()).transpose()?
            }
            last => {
                match last {
                    Some(scalar) => parser.known_skip(scalar)?,
                    None => _ = open.pop(),
                }
                match open.last() {
                    None => return Ok(()),
                    Some(&Peek::Array) => parser.array_step()?,
                    Some(_) => {
                        let has_key = parser.next_key_bytes()?.is_some();
                        has_key.then(|| parser.peek()).transpose()?
                    }
                }
            }
        };
    }
}

impl Json for Outline<'_, '_> {
    fn field(&self, key: &str) -> Option<&Self> {
        let (_, value) = self.fields().find(|(name, _)| *name == key)?;
        (!matches!(value, Self::True | Self::Other)).then_some(value)
    }

    fn field_mut(&mut self, key: &str) -> Option<&mut Self> {
        let (_, value) = self.fields_mut().find(|(name, _)| *name == key)?;
        (!matches!(value, Self::True | Self::Other)).then_some(value)
    }

    fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let fields = match self {
            Self::Object(fields) => &**fields,
            _ => &[],
        };
        fields.iter().map(|(key, value)| (*key, value))
    }

    fn fields_mut(&mut self) -> impl Iterator<Item = (&str, &mut Self)> {
        let fields = match self {
            Self::Object(fields) => &mut **fields,
            _ => &mut [],
        };
        fields.iter_mut().map(|(key, value)| (*key, value))
    }

    fn is_true(&self, key: &str) -> bool {
        self.fields()
            .any(|(name, value)| name == key && matches!(value, Self::True))
    }

    fn array(&self) -> Option<&[Self]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Array(items) => items,
            single => std::slice::from_mut(single),
        }
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        let literal = self.literal()?;
        let decoded = || serde_json::from_slice(literal.source).ok();
        literal.plain().map(Cow::Borrowed).or_else(decoded)
    }

    fn raw(&self) -> Option<&[u8]> {
        Some(self.literal()?.inner())
    }
}
