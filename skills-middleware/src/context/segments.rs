//! Divides a text into plain text, elements, metadata and the preambles of known clients.

use std::ops::Range;

use super::fences::Fence;
use super::markup::{Matcher, Tag};
use super::rules::{ClientRule, RuleKind, Rules};
use crate::tags;

pub(super) struct Segment<'a> {
    pub(super) kind: SegmentKind<'a>,
    pub(super) range: Range<usize>,
}

pub(super) enum SegmentKind<'a> {
    Plain,
    Element {
        opening: Tag<'a>,
        content: Range<usize>,
    },
    /// A fenced block of data with its label, or a JSON object that is the whole text.
    Metadata,
    /// Text that a rule names. `continues_to` is its end marker, if this text does not hold that.
    Known {
        kind: RuleKind,
        continues_to: Option<&'static str>,
    },
}

/// An iterator over the segments of a text, which leaves out blank space between them.
pub(super) struct Segments<'a, 'r> {
    text: &'a str,
    rules: &'r Rules,
    start: usize,
    /// The end of the last segment.
    position: usize,
    /// A segment that was found while looking for the end of plain text.
    next: Option<Segment<'a>>,
    matcher: Matcher<'a>,
    has_unclosed_fence: bool,
    /// Whether only elements have come so far.
    is_at_start: bool,
}

impl<'a, 'r> Segments<'a, 'r> {
    pub(super) fn new(text: &'a str, within: Range<usize>, rules: &'r Rules) -> Self {
        Self {
            text: &text[..within.end],
            rules,
            start: within.start,
            position: within.start,
            next: None,
            matcher: Matcher::default(),
            has_unclosed_fence: false,
            is_at_start: true,
        }
    }

    /// The first segment from `position` on that is not plain text.
    fn find_structure(&mut self) -> Option<Segment<'a>> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let first = text.len() - text[self.position..].trim_start().len();
        bytes.get(first)?;
        if let Some(found) = self.known(first).or_else(|| self.json(first)) {
            return Some(found);
        }
        let (mut at, mut starts_line) = (first, true);
        loop {
            let found = match bytes.get(at)? {
                b'<' => self.element(at, starts_line),
                b'`' | b'~' | b'-' if starts_line => {
                    match self.fence(at, at == first && self.position == self.start) {
                        Some(
                            code @ Segment {
                                kind: SegmentKind::Plain,
                                ..
                            },
                        ) => {
                            at = code.range.end - 1;
                            None
                        }
                        found => found.or_else(|| self.known(at)),
                    }
                }
                b'#' | b'[' if starts_line => self.known(at),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
            at += 1 + memchr::memchr2(b'\n', b'<', &bytes[at + 1..])?;
            starts_line = bytes[at] == b'\n';
            if starts_line {
                at = text.len() - text[at..].trim_ascii_start().len();
            }
        }
    }

    fn element(&mut self, at: usize, starts_line: bool) -> Option<Segment<'a>> {
        let opening = Tag::at(self.text, at)?;
        // Within a sentence, `<b>` or `Vec<T>` is the person's. Frameworks' names have several words.
        let is_apart =
            starts_line || (opening.name.contains(['_', '-']) && !self.text[..at].ends_with('`'));
        // Text inside `<task_payload>` is always the person's.
        if opening.is_closing || !is_apart || opening.name == tags::PAYLOAD {
            return None;
        }
        let closing = self.matcher.closing(self.text, &opening)?;
        let content = opening.range.end..closing.start;
        Some(Segment {
            kind: SegmentKind::Element { opening, content },
            range: at..closing.end,
        })
    }

    /// A block that is not metadata is plain, whatever it holds.
    fn fence(&mut self, at: usize, is_first: bool) -> Option<Segment<'a>> {
        let marks = Fence::marks(self.text, at).filter(|_| !self.has_unclosed_fence)?;
        let is_frontmatter = marks.starts_with('-');
        if is_frontmatter && !is_first {
            return None;
        }
        let Some(fence) = Fence::at(self.text, at, marks) else {
            self.has_unclosed_fence = !is_frontmatter;
            return None;
        };
        let (kind, label) = match fence.metadata_label(&self.text[self.position..at]) {
            Some(label) => (SegmentKind::Metadata, label),
            None if is_frontmatter => return None,
            None => (SegmentKind::Plain, 0),
        };
        let range = at - label..fence.range.end;
        Some(Segment { kind, range })
    }

    fn json(&self, at: usize) -> Option<Segment<'a>> {
        let fields = self.text[at..].strip_prefix('{')?;
        let is_object = self.is_at_start
            && fields.trim_start().starts_with('"')
            && fields.trim_end().ends_with('}');
        is_object.then(|| Segment {
            kind: SegmentKind::Metadata,
            range: at..self.text.trim_end().len(),
        })
    }

    #[inline(always)]
    fn known(&mut self, at: usize) -> Option<Segment<'a>> {
        let rest = &self.text[at..];
        let is_start = self.is_at_start && self.text[self.position..at].trim_end().is_empty();
        let ClientRule { kind, end, .. } = self.rules.for_text(rest, is_start)?;
        let marker = if kind == RuleKind::Heading {
            Some("\n")
        } else {
            end
        };
        let length = marker.and_then(|marker| Some(rest.find(marker)? + marker.len()));
        let continues_to = end.filter(|_| length.is_none());
        Some(Segment {
            kind: SegmentKind::Known { kind, continues_to },
            range: at..at + length.unwrap_or(rest.len()),
        })
    }

    /// The text up to `end`, from its first line that is not blank to its last character.
    #[inline(always)]
    fn plain(&self, end: usize) -> Option<Segment<'a>> {
        let text = self.text[self.position..end].trim_end();
        let blank = &text[..text.len() - text.trim_start().len()];
        let start = blank.rfind('\n').map_or(0, |line_end| line_end + 1);
        (!text.is_empty()).then(|| Segment {
            kind: SegmentKind::Plain,
            range: self.position + start..self.position + text.len(),
        })
    }
}

impl<'a> Iterator for Segments<'a, '_> {
    type Item = Segment<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Segment<'a>> {
        if self.position == self.text.len() {
            return None;
        }
        let segment = self.next.take().or_else(|| {
            self.next = self.find_structure();
            let end = self.next.as_ref().map(|next| next.range.start);
            self.plain(end.unwrap_or(self.text.len()))
                .or_else(|| self.next.take())
        })?;
        self.position = segment.range.end;
        self.is_at_start &= matches!(segment.kind, SegmentKind::Element { .. });
        Some(segment)
    }
}
