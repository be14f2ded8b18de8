//! Finds XML-like elements in text that is mostly not XML.

use std::ops::Range;

const MAX_TAG_BYTES: usize = 512;
/// An element that holds more of its own kind, one inside the other, is plain text.
const MAX_NESTING: usize = 32;
/// After this many searches that found no matching closing tag, the rest of a text is plain.
const MAX_UNCLOSED: usize = 16;

/// `<name attributes>`, `</name>` or `<name/>`.
pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    pub(super) attributes: &'a str,
    pub(super) is_closing: bool,
    pub(super) range: Range<usize>,
}

impl<'a> Tag<'a> {
    /// The tag at `start`, if there is one.
    pub(super) fn at(text: &'a str, start: usize) -> Option<Self> {
        let rest = text[start..].strip_prefix('<')?;
        let closed = rest.strip_prefix('/');
        let rest = closed.unwrap_or(rest);
        if !rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let within_limit = &rest.as_bytes()[..rest.len().min(MAX_TAG_BYTES)];
        let length = memchr::memchr2(b'>', b'<', within_limit)?;
        let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | ':' | '.');
        let attributes = rest[..length].trim_start_matches(is_name);
        let name = &rest[..length - attributes.len()];
        let is_tag = within_limit[length] == b'>'
            && (matches!(attributes, "" | "/") || attributes.starts_with(char::is_whitespace));
        is_tag.then(|| Self {
            name,
            attributes,
            is_closing: closed.is_some(),
            range: start..text.len() - rest.len() + length + 1,
        })
    }

    fn is_self_closing(&self) -> bool {
        self.attributes.ends_with('/')
    }
}

/// Finds closing tags in one text. It remembers each search that reached the end, so that all of
/// them together take linear time.
#[derive(Default)]
pub(super) struct Matcher<'a> {
    /// The names of elements for which no matching closing tag was found.
    unclosed: Vec<&'a str>,
}

impl<'a> Matcher<'a> {
    /// Where the element that `opening` starts is closed.
    pub(super) fn closing(&mut self, text: &str, opening: &Tag<'a>) -> Option<Range<usize>> {
        let from = opening.range.end;
        if opening.is_self_closing() {
            return Some(from..from);
        }
        if self.unclosed.len() >= MAX_UNCLOSED || self.unclosed.contains(&opening.name) {
            return None;
        }
        let same = memchr::memchr_iter(b'<', &text.as_bytes()[from..])
            .filter_map(|at| Tag::at(text, from + at))
            .filter(|tag| tag.name == opening.name && !tag.is_self_closing());
        let (mut depth, mut last) = (1, None);
        for tag in same {
            if tag.is_closing {
                (depth, last) = (depth - 1, Some(tag.range));
            } else if text[..tag.range.start]
                .trim_end_matches([' ', '\t'])
                .ends_with(['\n', '>'])
            {
                // An opening tag in the middle of a line is quoted text, and does not nest.
                depth += 1;
            }
            if depth == 0 {
                return last;
            }
            if depth > MAX_NESTING {
                last = None;
                break;
            }
        }
        // With more opening tags than closing ones, the last closing tag ends the element.
        self.unclosed.push(opening.name);
        last
    }
}

/// Whether one of the words in a name such as `system-reminder` or `editorContext` is in `words`.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    let mut rest = name;
    while !rest.is_empty() {
        let is_capitals = !rest.bytes().any(|byte| byte.is_ascii_lowercase());
        let ends_word = |c: char| !c.is_alphabetic() || (c.is_uppercase() && !is_capitals);
        let end = rest.char_indices().skip(1).find(|&(_, c)| ends_word(c));
        let (word, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        if words.iter().any(|known| known.eq_ignore_ascii_case(word)) {
            return true;
        }
        rest = after.trim_start_matches(|c: char| !c.is_alphabetic());
    }
    false
}
