//! What the injector needs to know about a request.

use super::Wrapping;
use crate::Filter;

/// A request that holds a conversation. Implement it to give skills to your own request type.
///
/// ```
/// use skills_middleware::{Conversation, Turn};
///
/// struct Chat {
///     lines: Vec<(String, String)>,
/// }
///
/// impl Conversation for Chat {
///     fn user_turns(&mut self) -> Vec<Turn<'_>> {
///         let by_user = self.lines.iter_mut().filter(|(role, _)| role == "user");
///         by_user.map(|(_, text)| Turn::from(text)).collect()
///     }
/// }
/// ```
pub trait Conversation {
    /// The text of every user turn, oldest first. Tool results are not user turns.
    fn user_turns(&mut self) -> Vec<Turn<'_>>;

    /// Calls `each` with any other text in the user's messages, such as a document. It is not
    /// routed, but it is kept from posing as a skill.
    fn for_each_attachment(&mut self, _each: &mut dyn FnMut(&mut String)) {}

    /// Whether the model can call this tool. With `read_skill_file` it can follow pointers.
    fn offers_tool(&self, _name: &str) -> bool {
        false
    }

    /// Whether the provider holds earlier turns that this request does not show. They already have
    /// the catalog and the skills that are always on.
    fn has_hidden_turns(&self) -> bool {
        false
    }

    /// Narrows the library for this request alone.
    fn filter(&self) -> Option<&Filter> {
        None
    }
}

/// The text of one user turn. Make it from a `&mut String`, or collect it from several when the
/// turn has several text parts.
#[derive(Debug)]
pub struct Turn<'a> {
    // Most turns have one part, which then needs no allocation.
    first: Option<&'a mut String>,
    others: Vec<&'a mut String>,
}

impl<'a> Turn<'a> {
    pub(super) fn into_parts(self) -> impl Iterator<Item = &'a mut String> {
        self.first.into_iter().chain(self.others)
    }
}

impl<'a> From<&'a mut String> for Turn<'a> {
    fn from(text: &'a mut String) -> Self {
        Self::from_iter([text])
    }
}

impl<'a> FromIterator<&'a mut String> for Turn<'a> {
    fn from_iter<I: IntoIterator<Item = &'a mut String>>(parts: I) -> Self {
        let mut parts = parts.into_iter();
        Self {
            first: parts.next(),
            others: parts.collect(),
        }
    }
}

/// What a request says beside its text, as [`Conversation`] describes it.
#[derive(Clone, Copy)]
pub(crate) struct Circumstances<'a> {
    pub(crate) offers_reader: bool,
    pub(crate) has_hidden_turns: bool,
    pub(crate) filter: Option<&'a Filter>,
}

/// One text part of a user turn. The parts of a turn are adjacent and share their `turn`.
#[derive(Clone, Copy)]
pub(crate) struct UserText<'a> {
    pub(crate) turn: usize,
    pub(crate) text: &'a str,
}

/// A change to the [`UserText`] at position `part`.
pub(crate) struct Edit {
    pub(crate) part: usize,
    /// What stands for the user's own text, if that must change too.
    pub(crate) replacement: Option<String>,
    pub(crate) wrapping: Wrapping,
}
