//! The user's texts without what an injection put in them.
//!
//! A request may have been injected before, by another layer or because the application keeps the
//! edited messages. The person's words are looked for in the stripped texts, so they are the same
//! each time.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::render::content_start;
use crate::context::{Span, Words};
use crate::tags::{self, ESCAPED, PAYLOAD_ATTRIBUTE, PAYLOAD_END};

pub(super) struct Stripped<'a> {
    parts: Vec<Cow<'a, str>>,
    /// The replacements in each part that has any, one list for each pass over it.
    passes: BTreeMap<usize, Vec<Vec<Replacement>>>,
    /// The parts of each message that holds one of our tags, escaped or not.
    pub(super) tagged_messages: Vec<Range<usize>>,
}

/// Where a piece of text was before a pass, and where its replacement is after it.
struct Replacement {
    before: Range<usize>,
    after: Range<usize>,
}

impl<'a> Stripped<'a> {
    pub(super) fn new(parts: &[&'a str], messages: impl Iterator<Item = Range<usize>>) -> Self {
        let mut stripped = Self {
            parts: parts.iter().copied().map(Cow::Borrowed).collect(),
            passes: BTreeMap::new(),
            tagged_messages: Vec::new(),
        };
        for message in messages.filter(|message| tags::occur_in(&parts[message.clone()])) {
            // Remove our blocks first, because their text may hold escaped tags. Then unescape, and
            // remove the old blocks that an earlier injection escaped.
            stripped.remove_additions(message.clone());
            stripped.unescape(message.clone());
            stripped.remove_additions(message.clone());
            stripped.tagged_messages.push(message);
        }
        stripped
    }

    pub(super) fn parts(&self) -> Vec<&str> {
        self.parts.iter().map(|part| &**part).collect()
    }

    /// Where words of the stripped texts are in the request. What was removed just before or after
    /// them stays outside.
    pub(super) fn locate(&self, words: &Words) -> Words {
        let start = |part, at| self.original(part, at, |after, at| after.end <= at);
        let end = |part, at| self.original(part, at, |after, at| after.start < at);
        let spans = words.spans.iter().map(|&Span { part, ref range }| Span {
            part,
            range: start(part, range.start)..end(part, range.end),
        });
        let (part, at) = words.anchor;
        Words {
            anchor: (part, start(part, at)),
            spans: spans.collect(),
        }
    }

    /// The position in the request of `at` in a stripped text. `precedes` says whether a replacement
    /// counts as lying before a position.
    fn original(
        &self,
        part: usize,
        at: usize,
        precedes: fn(&Range<usize>, usize) -> bool,
    ) -> usize {
        let passes = self.passes.get(&part).into_iter().flatten();
        passes.rev().fold(at, |at, pass| {
            let earlier = &pass[..pass.partition_point(|it| precedes(&it.after, at))];
            (earlier.last()).map_or(at, |last| at - last.after.end + last.before.end)
        })
    }

    fn remove_additions(&mut self, message: Range<usize>) {
        for part in message {
            self.replace(part, additions(&self.parts[part]), "");
        }
    }

    fn unescape(&mut self, message: Range<usize>) {
        let found = tags::find_in_parts(&self.parts[message.clone()], ESCAPED);
        for found in found.chunk_by(|a, b| a.part == b.part) {
            let ranges = found.iter().map(|it| it.at..it.at + ESCAPED.len());
            self.replace(message.start + found[0].part, ranges.collect(), "<");
        }
    }

    fn replace(&mut self, part: usize, ranges: Vec<Range<usize>>, with: &str) {
        if ranges.is_empty() {
            return;
        }
        let old = &self.parts[part];
        let (mut new, mut copied, mut pass) = (String::new(), 0, Vec::new());
        for before in ranges {
            new.extend([&old[copied..before.start], with]);
            copied = before.end;
            let after = new.len() - with.len()..new.len();
            pass.push(Replacement { before, after });
        }
        self.parts[part] = (new + &old[copied..]).into();
        self.passes.entry(part).or_default().push(pass);
    }
}

/// The elements and payload tags that have exactly the form in which we write them, in order.
fn additions(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut open = BTreeMap::<&str, Vec<usize>>::new();
    for (at, tag) in tags::find(text) {
        let end_of = |pieces: &[&str]| {
            let rest = (pieces.iter()).try_fold(&text[at..], |rest, it| rest.strip_prefix(it))?;
            Some(text.len() - rest.len())
        };
        let addition = if tag == tags::PAYLOAD {
            match end_of(&["<", tag, PAYLOAD_ATTRIBUTE, "\""]) {
                Some(names) => payload_names_end(text, names).map(|end| at..end),
                None => (at.checked_sub(1))
                    .filter(|&start| text.as_bytes()[start..].starts_with(PAYLOAD_END.as_bytes()))
                    .map(|start| start..start + PAYLOAD_END.len()),
            }
        } else if end_of(&["<", tag, ">\n", content_start(tag)]).is_some() {
            open.entry(tag).or_default().push(at);
            None
        } else {
            end_of(&["</", tag, ">\n\n"]).and_then(|end| Some(open.get_mut(tag)?.pop()?..end))
        };
        if let Some(mut addition) = addition {
            while let Some(inner) = found.pop_if(|inner| inner.end > addition.start) {
                addition.start = addition.start.min(inner.start);
            }
            found.push(addition);
        }
    }
    found
}

/// Where a payload's opening tag ends, given where the names of its skills start.
fn payload_names_end(text: &str, start: usize) -> Option<usize> {
    let end = start + text[start..].find(['<', '\n'])?;
    (text[start..=end].ends_with("\">\n")).then_some(end + 1)
}
