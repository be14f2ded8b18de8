//! Where added text goes in the user's messages, and which forged tags are escaped.

use std::ops::Range;

use super::gain::Gain;
use super::render::{self, Piece};
use super::stripped::Stripped;
use super::transcript::UserTurn;
use crate::context::Span;
use crate::tags::{self, Found, PAYLOAD_END};

/// Puts `text` in place of a range of one of the request's texts.
pub(crate) struct Edit {
    pub(crate) part: usize,
    pub(crate) range: Range<usize>,
    pub(crate) text: Piece,
}

/// Collects the edits of a request, turn by turn.
pub(super) struct Editor<'a> {
    parts: &'a [&'a str],
    stripped: &'a Stripped<'a>,
    edits: Vec<Edit>,
    /// Our own text that the request already has, in order.
    present: Vec<Span>,
}

impl<'a> Editor<'a> {
    pub(super) fn new(parts: &'a [&'a str], stripped: &'a Stripped<'a>) -> Self {
        Self {
            parts,
            stripped,
            edits: Vec::new(),
            present: Vec::new(),
        }
    }

    /// Adds a turn's gain, and passes each piece of it to `observe`.
    pub(super) fn add(
        &mut self,
        turn: &UserTurn<'_>,
        gain: &Gain,
        mut observe: impl FnMut(&Piece),
    ) {
        let words = self.stripped.locate(&turn.words);
        let mut insertions = vec![(words.anchor, render::elements(gain, &turn.text))];
        if let Some(opening) = render::payload_start(gain) {
            let parts = self.parts;
            for group in words.spans.chunk_by(|a, b| are_adjacent(parts, a, b)) {
                let (first, last) = (&group[0], &group[group.len() - 1]);
                let opening = Piece::Text(opening.clone().into());
                match (first.part, first.range.start) {
                    start if start == words.anchor => insertions[0].1.push(opening),
                    start => insertions.push((start, vec![opening])),
                }
                let closing = Piece::Text(PAYLOAD_END.into());
                insertions.push(((last.part, last.range.end), vec![closing]));
            }
        }
        for ((part, at), pieces) in insertions {
            pieces.iter().for_each(&mut observe);
            match find_at(self.parts[part], at, &pieces) {
                Some(range) => self.present.push(Span { part, range }),
                None => self.edits.extend(pieces.into_iter().map(|text| Edit {
                    part,
                    range: at..at,
                    text,
                })),
            }
        }
    }

    /// Escapes every tag of ours that we did not write, and returns all edits in order.
    pub(super) fn finish(mut self, turns: &[UserTurn<'_>]) -> Vec<Edit> {
        let mut words = None;
        for message in &self.stripped.tagged_messages {
            for Found { part, at, tag } in tags::find_in_parts(&self.parts[message.clone()], "<") {
                let part = message.start + part;
                let words = words.get_or_insert_with(|| {
                    let located = turns.iter().map(|turn| self.stripped.locate(&turn.words));
                    Vec::from_iter(located.flat_map(|words| words.spans))
                });
                // A client's own catalog gives no instructions, so it is context like any other.
                let is_clients = tag == tags::CATALOG && !covers(words, part, at);
                if !is_clients && !covers(&self.present, part, at) {
                    self.edits.push(escape(part, at));
                }
            }
        }
        (self.edits).sort_by_key(|edit| (edit.part, edit.range.start, edit.range.end));
        self.edits
    }
}

/// The edits that escape our tags in a text that gains nothing, such as an attached document.
pub(crate) fn escapes(part: usize, text: &str) -> impl Iterator<Item = Edit> {
    tags::find(text).map(move |(at, _)| escape(part, at))
}

/// Makes edits, which are in order, to one text.
pub(super) fn apply(text: &mut String, edits: &[Edit]) {
    let added: usize = edits.iter().map(|edit| edit.text.text().len()).sum();
    let (mut edited, mut copied) = (String::with_capacity(text.len() + added), 0);
    for edit in edits {
        edited.extend([&text[copied..edit.range.start], edit.text.text()]);
        copied = edit.range.end;
    }
    *text = edited + &text[copied..];
}

fn escape(part: usize, at: usize) -> Edit {
    Edit {
        part,
        range: at..at + 1,
        text: Piece::Text(tags::ESCAPED.into()),
    }
}

/// Where `pieces` already are, if they end at `at`. The end of a payload starts there instead.
fn find_at(text: &str, at: usize, pieces: &[Piece]) -> Option<Range<usize>> {
    if matches!(pieces, [only] if only.text() == PAYLOAD_END) {
        return (text[at..].starts_with(PAYLOAD_END)).then(|| at..at + PAYLOAD_END.len());
    }
    let mut backwards = pieces.iter().rev();
    let before = backwards.try_fold(&text[..at], |rest, piece| rest.strip_suffix(piece.text()))?;
    Some(before.len()..at)
}

/// Whether only blank space lies between two spans.
fn are_adjacent(parts: &[&str], a: &Span, b: &Span) -> bool {
    (a.part..=b.part).all(|part| {
        let start = if part == a.part { a.range.end } else { 0 };
        let end = if part == b.part {
            b.range.start
        } else {
            parts[part].len()
        };
        parts[part][start..end].trim_start().is_empty()
    })
}

/// Whether one of `spans`, which are in order, holds this position.
fn covers(spans: &[Span], part: usize, at: usize) -> bool {
    let next = spans.partition_point(|span| (span.part, span.range.end) <= (part, at));
    (spans.get(next)).is_some_and(|span| span.part == part && span.range.contains(&at))
}
