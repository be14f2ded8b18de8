//! Makes edits to the strings of a body, and leaves every other byte as it came.

use super::outline::Literal;
use super::repair::code_unit;
use crate::inject::{Edit, Piece};

/// Each edit's part is a position in `literals`, whose places count from `offset` in `body`.
pub(super) fn splice(
    body: &[u8],
    offset: usize,
    literals: &[Literal<'_>],
    edits: &[Edit],
) -> Vec<u8> {
    let mut by_string = Vec::from_iter(edits.chunk_by(|a, b| a.part == b.part));
    by_string.sort_by_key(|edits| literals[edits[0].part].start);
    let added: usize = edits.iter().map(|edit| edit.text.text().len()).sum();
    let mut spliced = Vec::with_capacity(body.len() + added + added / 4);
    let (mut copied, mut buffer) = (0, Vec::new());
    for edits in by_string {
        let literal = literals[edits[0].part];
        let start = offset + literal.start + 1;
        let mut cursor = Cursor::new(literal.inner());
        for edit in edits {
            spliced.extend_from_slice(&body[copied..start + cursor.seek(edit.range.start)]);
            match &edit.text {
                Piece::Text(text) => spliced.extend_from_slice(escape(text, &mut buffer)),
                Piece::Block(block) => {
                    let json = block
                        .json
                        .get_or_init(|| escape(&block.text, &mut buffer).into());
                    spliced.extend_from_slice(json);
                }
            }
            copied = start + cursor.seek(edit.range.end);
        }
    }
    spliced.extend_from_slice(&body[copied..]);
    spliced
}

/// The text as it stands between the quotes of a JSON string.
fn escape<'a>(text: &str, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    buffer.clear();
    json_escape_simd::escape_into(text, buffer);
    &buffer[1..buffer.len() - 1]
}

/// Finds the positions of a string's text in its source, which is valid JSON.
struct Cursor<'a> {
    source: &'a [u8],
    in_source: usize,
    in_text: usize,
}

impl<'a> Cursor<'a> {
    fn new(source: &'a [u8]) -> Self {
        Self {
            source,
            in_source: 0,
            in_text: 0,
        }
    }

    /// Moves forward to a position in the text, and returns that in the source.
    fn seek(&mut self, position: usize) -> usize {
        while self.in_text < position {
            let ahead = &self.source[self.in_source..][..position - self.in_text];
            let (source_bytes, text_bytes) = match memchr::memchr(b'\\', ahead) {
                Some(0) => escape_lengths(&self.source[self.in_source..]),
                Some(plain) => (plain, plain),
                None => (ahead.len(), ahead.len()),
            };
            self.in_source += source_bytes;
            self.in_text += text_bytes;
        }
        self.in_source
    }
}

/// The length of the escape that `source` starts with, and that of its character in UTF-8.
fn escape_lengths(source: &[u8]) -> (usize, usize) {
    match code_unit(source).map(char::from_u32) {
        None => (2, 1),
        Some(Some(character)) => (6, character.len_utf8()),
        // The first half of a surrogate pair.
        Some(None) => (12, 4),
    }
}
