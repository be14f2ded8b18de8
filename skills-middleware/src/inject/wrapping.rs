//! The text around a user's own.

use std::sync::Arc;

use super::blocks::Block;

/// What goes before and after a user's text. Blocks are long, so they are shared, not copied.
#[derive(Default)]
pub(crate) struct Wrapping {
    /// What goes before, less the blocks.
    frame: String,
    /// Each with its place in the frame.
    blocks: Vec<(usize, Arc<Block>)>,
    pub(crate) after: &'static str,
}

/// Some of what goes before a user's text.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Frame(&'a str),
    Block(&'a Block),
}

impl Wrapping {
    pub(super) fn write(&mut self, texts: &[&str]) {
        /// More than most frames take.
        const BYTES: usize = 128;
        self.frame.reserve(BYTES);
        self.frame.extend(texts.iter().copied());
    }

    pub(super) fn insert(&mut self, block: &Arc<Block>) {
        self.blocks.push((self.frame.len(), Arc::clone(block)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.frame.is_empty() && self.after.is_empty()
    }

    pub(super) fn chars(&self) -> usize {
        let blocks = self.blocks.iter().map(|(_, block)| block.chars);
        self.frame.chars().count() + blocks.sum::<usize>() + self.after.len()
    }

    pub(crate) fn before(&self) -> impl Iterator<Item = Piece<'_>> {
        let mut start = 0;
        let pairs = self.blocks.iter().flat_map(move |&(at, ref block)| {
            let frame = &self.frame[std::mem::replace(&mut start, at)..at];
            [Piece::Frame(frame), Piece::Block(block)]
        });
        let last = self.blocks.last().map_or(0, |&(at, _)| at);
        pairs.chain([Piece::Frame(&self.frame[last..])])
    }

    /// The bytes that it adds to a text.
    pub(crate) fn len(&self) -> usize {
        self.before().map(|piece| piece.text().len()).sum::<usize>() + self.after.len()
    }

    pub(super) fn around(&self, text: &str) -> String {
        let mut wrapped = String::with_capacity(self.len() + text.len());
        wrapped.extend(self.before().map(Piece::text).chain([text, self.after]));
        wrapped
    }
}

impl<'a> Piece<'a> {
    pub(super) fn text(self) -> &'a str {
        match self {
            Self::Frame(text) => text,
            Self::Block(block) => &block.text,
        }
    }
}
