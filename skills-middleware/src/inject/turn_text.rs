//! A user's own words in one turn.

use std::borrow::Cow;
use std::{mem, ptr};

use super::addition::{self, PAYLOAD_END};
use super::{Edit, UserText, Wrapping, tags};

/// The text parts of a turn, with our tags escaped.
pub(super) struct TurnText<'a> {
    parts: Vec<Cow<'a, str>>,
}

impl<'a> TurnText<'a> {
    /// Takes all of the turn for the user's.
    pub(super) fn whole(turn: &[UserText<'a>]) -> Self {
        Self::escaping(turn.iter().map(|part| Cow::Borrowed(part.text)).collect())
    }

    /// If the turn looks like one that we wrapped: the text before the user's, and the user's.
    pub(super) fn unwrapped(turn: &[UserText<'a>]) -> Option<(&'a str, Self)> {
        let first = turn.first()?.text;
        let (length @ 1.., opens_payload) = addition::wrapping_in(first) else {
            return None;
        };
        let mut parts: Vec<_> = turn.iter().map(|part| part.text).collect();
        parts[0] = &first[length..];
        if opens_payload {
            let last = parts.last_mut()?;
            *last = last.strip_suffix(PAYLOAD_END)?;
        }
        let parts = parts.into_iter().map(Cow::Borrowed).collect();
        Some((&first[..length], Self::escaping(parts)))
    }

    fn escaping(mut parts: Vec<Cow<'a, str>>) -> Self {
        // Providers join the parts, so a tag may begin in one and end in another.
        let joined = (parts.len() > 1).then(|| parts.concat());
        let mut start = 0;
        for part in &mut parts {
            let length = part.len();
            let onward = joined.as_deref().map_or(&**part, |joined| &joined[start..]);
            if let Cow::Owned(escaped) = tags::escape_start(onward, length) {
                *part = Cow::Owned(escaped);
            }
            start += length;
        }
        Self { parts }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.parts.iter().all(|part| part.trim_start().is_empty())
    }

    /// The message, as the router reads it.
    pub(super) fn joined(&self) -> Cow<'_, str> {
        match self.parts.as_slice() {
            [only] => Cow::Borrowed(only),
            parts => Cow::Owned(parts.join("\n")),
        }
    }

    /// The edits that turn `original`, whose first part is at `position`, into this text, wrapped.
    pub(super) fn edits(
        self,
        mut wrapping: Wrapping,
        original: &[UserText<'_>],
        position: usize,
    ) -> impl Iterator<Item = Edit> {
        let after = mem::take(&mut wrapping.after);
        let parts = self.parts.into_iter().zip(original).enumerate();
        parts.filter_map(move |(at, (new, old))| {
            // The first part takes all that goes before.
            let mut wrapping = mem::take(&mut wrapping);
            if at + 1 == original.len() {
                wrapping.after = after;
            }
            let is_own = ptr::eq(&*new, old.text);
            let is_same = if is_own {
                wrapping.is_empty()
            } else {
                wrapping.around(&new) == old.text
            };
            (!is_same).then(|| Edit {
                part: position + at,
                replacement: (!is_own).then(|| new.into_owned()),
                wrapping,
            })
        })
    }
}
