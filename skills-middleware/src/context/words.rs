//! Decides which segments of the user's messages the person wrote.

use std::ops::Range;

use tinyvec::{TinyVec, tiny_vec};

use super::markup::{Tag, has_word};
use super::rules::{RuleKind, Rules, SKILL_FOLDER};
use super::segments::{SegmentKind, Segments};
use crate::tags;

/// Elements that hold some of the person's words, beside others outside them.
const QUOTING_ELEMENTS: [&str; 2] = ["command-args", "pasted_content"];

/// So does an element named with one of [`REQUEST_WORDS`], alone or after one of these.
const REQUEST_PREFIXES: [&str; 4] = ["user", "customer", "human", "current"];

/// Claude Code's output of a command that it ran itself. The command and its arguments come before.
const COMMAND_OUTPUT: &str = "local-command-stdout";

/// An element with one of these words in its name never holds the person's words.
const CONTEXT_WORDS: [&str; 21] = [
    "command",
    "context",
    "docs",
    "document",
    "documents",
    "environment",
    "env",
    "history",
    "info",
    "memory",
    "metadata",
    "notification",
    "observation",
    "output",
    "reminder",
    "response",
    "result",
    "results",
    "skill",
    "skills",
    "system",
];

/// Of several unknown elements and no plain text, one with such a name holds the person's words.
const REQUEST_WORDS: [&str; 8] = [
    "ask", "input", "message", "prompt", "query", "question", "request", "task",
];

/// The elements in which hosts put a skill that they have expanded.
const SKILL_ELEMENTS: [&str; 3] = ["skill", "skill_content", "activated_skill"];

/// Words are looked for inside this many elements. What lies deeper is plain text.
const MAX_DEPTH: usize = 4;

/// A range of one of a request's texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) part: usize,
    pub(crate) range: Range<usize>,
}

/// The person's words in one message.
#[derive(Debug)]
pub(crate) struct Words {
    /// Where added text goes: before the words, and before any element that holds them.
    pub(crate) anchor: (usize, usize),
    /// In order. Empty for a client's summary of earlier turns.
    pub(crate) spans: TinyVec<[Span; 1]>,
}

/// Reads the user's messages of one conversation, oldest first.
pub(crate) struct Reader<'a> {
    parts: &'a [&'a str],
    rules: &'a Rules,
    /// Whether an earlier turn showed that the client sends words outside unknown elements.
    has_seen_words: bool,
    /// The skills that the host has put in the messages read so far. The caller takes them.
    pub(crate) expanded_skills: Vec<String>,
}

/// What one message holds, or one element of it.
#[derive(Default)]
struct Contents {
    plain: Option<Words>,
    /// From the elements that a rule says hold the words.
    marked: Option<Words>,
    /// Whether plain text is the client's.
    is_tool_result: bool,
    is_side_request: bool,
    summary: Option<(usize, usize)>,
    /// What is most likely to be the words if nothing else is.
    fallback: Option<Fallback>,
}

struct Fallback {
    likelihood: Likelihood,
    start: usize,
    content: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    Metadata,
    Element,
    NamedForRequest,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(parts: &'a [&'a str], rules: &'a Rules) -> Self {
        Self {
            parts,
            rules,
            has_seen_words: false,
            expanded_skills: Vec::new(),
        }
    }

    /// Reads all the user's messages between two of the model's, each given as a range of the
    /// parts, and calls `each` for those that have words.
    pub(crate) fn read(
        &mut self,
        messages: impl ExactSizeIterator<Item = Range<usize>>,
        follows_tool_call: bool,
        mut each: impl FnMut(Words),
    ) {
        let mut all = TinyVec::<[Contents; 1]>::new();
        all.resize_with(messages.len(), Contents::default);
        for (parts, contents) in messages.zip(&mut all) {
            self.message(parts, contents);
        }
        if all.iter().any(|message| message.is_side_request) {
            return;
        }
        let mut found = all.iter_mut().filter_map(Contents::take_words).peekable();
        if found.peek().is_some() {
            self.has_seen_words = true;
            return found.for_each(each);
        }
        if let Some(anchor) = all.iter().find_map(|message| message.summary) {
            let spans = TinyVec::new();
            return each(Words { anchor, spans });
        }
        // With no other words, the application has wrapped its prompt, or the person sent only data.
        let fallbacks = all.into_iter().filter_map(|message| message.fallback);
        let fallback = fallbacks
            .filter(|it| !self.has_seen_words || it.likelihood != Likelihood::Element)
            .max_by_key(|it| it.likelihood)
            .filter(|_| !follows_tool_call);
        if let Some(words) = fallback.and_then(|it| self.fall_back(it, 0)) {
            each(words);
        }
    }

    fn message(&mut self, parts: Range<usize>, contents: &mut Contents) {
        let mut continues_to: Option<&str> = None;
        for part in parts {
            let text = self.parts[part];
            let start = match continues_to.map(|marker| (marker, text.find(marker))) {
                None => 0,
                Some((marker, Some(at))) => at + marker.len(),
                Some((_, None)) => continue,
            };
            // Agents in the ReAct style send a tool's result as the user's next message.
            let is_observation = self.has_seen_words && text.starts_with("Observation:");
            contents.is_tool_result |= is_observation || is_tool_result(text);
            let range = start..text.len();
            continues_to = self.scan(Span { part, range }, 0, contents);
        }
        // Data in a tool's result is never something that the person pasted.
        if contents.is_tool_result {
            (contents.fallback).take_if(|it| it.likelihood == Likelihood::Metadata);
        }
    }

    /// Adds a span's segments to `contents`. Returns the marker that ends an unfinished preamble.
    fn scan(&mut self, span: Span, depth: usize, contents: &mut Contents) -> Option<&'static str> {
        let (part, text) = (span.part, self.parts[span.part]);
        let mut unfinished = None;
        for segment in Segments::new(text, span.range, self.rules) {
            let (start, range) = (segment.range.start, segment.range);
            match segment.kind {
                SegmentKind::Plain => append(&mut contents.plain, Words::of(Span { part, range })),
                SegmentKind::Metadata => {
                    contents.consider(Likelihood::Metadata, start, Span { part, range });
                }
                SegmentKind::Element { opening, content } => {
                    let content = Span {
                        part,
                        range: content,
                    };
                    self.element(&opening, content, depth, contents);
                }
                SegmentKind::Known { kind, continues_to } => {
                    contents.is_side_request |= kind == RuleKind::SideRequest;
                    if kind == RuleKind::Summary {
                        contents.summary.get_or_insert((part, start));
                    }
                    self.expanded_skills.extend(skill_in_folder(&text[range]));
                    // A preamble that ends with a fence has no line break after it at the very end.
                    unfinished = continues_to.filter(|end| !text.ends_with(end.trim_end()));
                }
            }
        }
        unfinished
    }

    fn element(&mut self, opening: &Tag<'_>, content: Span, depth: usize, contents: &mut Contents) {
        let (name, start) = (opening.name, opening.range.start);
        let text = &self.parts[content.part][content.range.clone()];
        let is_leading = contents.plain.is_none() || contents.is_tool_result;
        let target = match self.rules.for_element(name) {
            Some(RuleKind::WordsElement) => &mut contents.marked,
            Some(RuleKind::LeadingElement) if is_leading => &mut contents.marked,
            Some(RuleKind::LeadingElement) if is_request(name) => &mut contents.plain,
            Some(_) => return,
            None if QUOTING_ELEMENTS.contains(&name) || is_request(name) => &mut contents.plain,
            None if name == COMMAND_OUTPUT => return contents.plain = None,
            None if SKILL_ELEMENTS.contains(&name) => {
                return self.expanded_skills.extend(skill_in_element(opening, text));
            }
            None if tags::ALL.contains(&name) || has_word(name, &CONTEXT_WORDS) => return,
            None if has_word(name, &REQUEST_WORDS) => {
                return contents.consider(Likelihood::NamedForRequest, start, content);
            }
            None => return contents.consider(Likelihood::Element, start, content),
        };
        if let Some(words) = self.inside(start, content, depth) {
            append(target, words);
        }
    }

    /// The words in the `content` of an element that begins at `start`.
    fn inside(&mut self, start: usize, content: Span, depth: usize) -> Option<Words> {
        let anchor = (content.part, start);
        let words = if depth < MAX_DEPTH {
            let mut contents = Contents::default();
            self.scan(content, depth + 1, &mut contents);
            (contents.take_words()).or_else(|| self.fall_back(contents.fallback?, depth + 1))?
        } else if content.range.is_empty() {
            return None;
        } else {
            Words::of(content)
        };
        Some(Words { anchor, ..words })
    }

    fn fall_back(&mut self, fallback: Fallback, depth: usize) -> Option<Words> {
        match fallback.likelihood {
            Likelihood::Metadata => Some(Words::of(fallback.content)),
            _ => self.inside(fallback.start, fallback.content, depth),
        }
    }
}

impl Contents {
    fn take_words(&mut self) -> Option<Words> {
        let plain = self.plain.take().filter(|_| !self.is_tool_result);
        self.marked.take().or(plain)
    }

    /// Of equally likely ones the last counts, since prompts put the request after its context.
    fn consider(&mut self, likelihood: Likelihood, start: usize, content: Span) {
        if (self.fallback.as_ref()).is_none_or(|best| likelihood >= best.likelihood) {
            self.fallback = Some(Fallback {
                likelihood,
                start,
                content,
            });
        }
    }
}

impl Words {
    fn of(span: Span) -> Self {
        Self {
            anchor: (span.part, span.range.start),
            spans: tiny_vec!([Span; 1] => span),
        }
    }
}

#[inline]
fn append(words: &mut Option<Words>, more: Words) {
    match words {
        Some(words) => words.spans.extend(more.spans),
        None => *words = Some(more),
    }
}

/// Whether an element is named as `message` or `user_question` is.
fn is_request(name: &str) -> bool {
    let word = match name.split_once(['_', '-']) {
        Some((prefix, word)) if REQUEST_PREFIXES.contains(&prefix) => word,
        _ => name,
    };
    REQUEST_WORDS.contains(&word)
}

/// Whether a part starts as `[read_file for 'a.rs'] Result:` does. Clients that call tools through
/// the prompt send results in that form.
fn is_tool_result(text: &str) -> bool {
    text.starts_with('[')
        && text
            .lines()
            .next()
            .is_some_and(|it| it.ends_with("] Result:"))
}

/// The name from `<skill name="pdf">` or `<skill><name>pdf</name>`.
fn skill_in_element(opening: &Tag<'_>, content: &str) -> Option<String> {
    let attribute = || opening.attributes.split_once(" name=\"")?.1.split_once('"');
    let child = || content.trim_start().strip_prefix("<name>")?.split_once('<');
    let (name, _) = attribute().or_else(child)?;
    Some(name.to_owned())
}

/// The name of the folder on the first line of a skill that Claude Code has expanded.
fn skill_in_folder(text: &str) -> Option<String> {
    let path = text.strip_prefix(SKILL_FOLDER)?.lines().next()?.trim();
    let name = path.rsplit(['/', '\\']).find(|name| !name.is_empty())?;
    Some(name.to_owned())
}
