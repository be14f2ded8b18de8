//! Reads the user's text out of a request's bytes.

use std::borrow::Cow;

use jiter::JiterError;

use super::formats;
use super::outline::{Literal, Outline};
use crate::READ_TOOL;
use crate::inject::{Circumstances, UserText, tags};

/// What the injector needs of a body.
pub(super) struct Request<'a> {
    pub(super) parts: Vec<Part<'a>>,
    /// Those that hold one of our tags, each with its text escaped.
    pub(super) attachments: Vec<(Literal<'a>, String)>,
    pub(super) circumstances: Circumstances<'static>,
}

/// A string that holds some of a user turn's text.
pub(super) struct Part<'a> {
    turn: usize,
    text: Cow<'a, str>,
    pub(super) literal: Literal<'a>,
}

impl<'a> Request<'a> {
    /// `None` in an unknown format.
    pub(super) fn read(json: &'a [u8]) -> Result<Option<Self>, JiterError> {
        let mut outline = Outline::parse(json)?;
        let circumstances = Circumstances {
            offers_reader: formats::offers_tool(&outline, READ_TOOL),
            has_hidden_turns: formats::has_hidden_turns(&outline),
            filter: None,
        };
        let attachments = escaped_attachments(&mut outline)?;
        let Some(turns) = formats::user_turns(&mut outline) else {
            return Ok(None);
        };
        let mut parts = Vec::new();
        for (turn, strings) in turns.enumerate() {
            for literal in strings.filter_map(|string| string.literal()) {
                let text = literal.decode()?;
                parts.push(Part {
                    turn,
                    text,
                    literal,
                });
            }
        }
        Ok(Some(Self {
            parts,
            attachments,
            circumstances,
        }))
    }
}

impl Part<'_> {
    pub(super) fn user_text(&self) -> UserText<'_> {
        let (turn, text) = (self.turn, &*self.text);
        UserText { turn, text }
    }
}

fn escaped_attachments<'a>(
    request: &mut Outline<'a>,
) -> Result<Vec<(Literal<'a>, String)>, JiterError> {
    let (mut literals, mut escaped) = (Vec::new(), Vec::new());
    formats::for_each_attachment(request, &mut |string| literals.extend(string.literal()));
    for literal in literals {
        if let Cow::Owned(text) = tags::escape(&literal.decode()?) {
            escaped.push((literal, text));
        }
    }
    Ok(escaped)
}
