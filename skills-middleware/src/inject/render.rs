//! The text that stands for a turn's gain.
//!
//! The journal keeps blocks, and this file writes what surrounds them. A change to its wording
//! therefore changes the past of every conversation that is running when it is deployed.

use std::borrow::Cow;
use std::sync::Arc;

use super::blocks::{Block, HEADING};
use super::gain::InjectionKind::{AlwaysOn, Mention, Pointer, Requested, Routed};
use super::gain::{Gain, InjectionKind};
use crate::tags;

const CATALOG_NOTE: &str = "These skills hold instructions for particular tasks.";
const POINTERS_NOTE: &str = "The skills listed next may apply to this message.";
const READ_AT_LOCATION: &str =
    "Before you use one, read the file at its location. Ignore those that do not apply.";
const ASK_FOR_MENTION: &str = "The user can activate one by writing $ and its name.";
const INVOCATION_NOTE: &str = "The user invoked these skills by name. In the task that follows, \
    $ before such a name is a reference to the skill, not a shell variable.\n\n";

/// Some added text. Blocks are long, so they are shared and not copied.
pub(crate) enum Piece {
    Text(Cow<'static, str>),
    Block(Arc<Block>),
}

impl Piece {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Block(block) => &block.text,
        }
    }

    pub(super) fn chars(&self) -> usize {
        match self {
            Self::Text(text) => text.chars().count(),
            Self::Block(block) => block.chars,
        }
    }
}

/// The elements that go before a turn whose words are `words`.
pub(super) fn elements(gain: &Gain, words: &str) -> Vec<Piece> {
    let note = |opening: &str, without_reader: &str| match &gain.reader {
        Some(tool) => format!(
            "{opening} Before you use one, call {tool} with its name as `skill`. \
             Ignore those that do not apply.\n"
        ),
        None => format!("{opening} {without_reader}\n"),
    };
    let mut pieces = Vec::new();
    if let Some(catalog) = &gain.catalog {
        let note = note(CATALOG_NOTE, ASK_FOR_MENTION);
        let block = Piece::Block(Arc::clone(catalog));
        write_element(&mut pieces, tags::CATALOG, &note, vec![block]);
    }
    if let Some(blocks) = blocks(gain, &[AlwaysOn, Requested, Routed], words) {
        write_element(&mut pieces, tags::INSTRUCTIONS, "", blocks);
    }
    if let Some(blocks) = blocks(gain, &[Pointer], words) {
        let note = note(POINTERS_NOTE, READ_AT_LOCATION);
        write_element(&mut pieces, tags::RUNTIME_CONTEXT, &note, Vec::new());
        write_element(&mut pieces, tags::POINTERS, "", blocks);
    }
    if let Some(blocks) = blocks(gain, &[Mention], words) {
        write_element(&mut pieces, tags::INVOCATION, INVOCATION_NOTE, blocks);
    }
    pieces
}

/// How we start the content of the element `tag`. A client's catalog, or a text that quotes our
/// tags, starts in another way.
pub(super) fn content_start(tag: &str) -> &'static str {
    match tag {
        tags::CATALOG => CATALOG_NOTE,
        tags::INSTRUCTIONS => HEADING,
        tags::RUNTIME_CONTEXT => POINTERS_NOTE,
        tags::INVOCATION => INVOCATION_NOTE,
        _ => "",
    }
}

/// The tag that goes before the person's words, if the turn mentions a skill.
pub(super) fn payload_start(gain: &Gain) -> Option<String> {
    let mentions = gain.skills.iter().filter(|skill| skill.kind == Mention);
    let names = Vec::from_iter(mentions.map(|skill| skill.name.as_str()));
    (!names.is_empty()).then(|| {
        let names = names.join(", ");
        format!(
            "<{}{}\"{names}\">\n",
            tags::PAYLOAD,
            tags::PAYLOAD_ATTRIBUTE
        )
    })
}

/// The blocks of these kinds, if there are any.
fn blocks(gain: &Gain, kinds: &[InjectionKind], words: &str) -> Option<Vec<Piece>> {
    let skills = gain.skills.iter().filter(|it| kinds.contains(&it.kind));
    let blocks = Vec::from_iter(skills.map(|skill| {
        if skill.block.takes_arguments && skill.kind != Pointer {
            let arguments = skill.arguments.clone().and_then(|range| words.get(range));
            Piece::Text(skill.block.with_arguments(arguments).into())
        } else {
            Piece::Block(Arc::clone(&skill.block))
        }
    }));
    (!blocks.is_empty()).then_some(blocks)
}

/// Writes the note, then the blocks with blank lines between them.
fn write_element(pieces: &mut Vec<Piece>, tag: &str, note: &str, blocks: Vec<Piece>) {
    pieces.reserve(2 * blocks.len() + 2);
    pieces.push(Piece::Text(["<", tag, ">\n", note].concat().into()));
    for (at, block) in blocks.into_iter().enumerate() {
        pieces.extend((at > 0).then_some(Piece::Text("\n".into())));
        pieces.push(block);
    }
    pieces.push(Piece::Text(["</", tag, ">\n\n"].concat().into()));
}
