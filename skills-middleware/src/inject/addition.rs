//! What one user turn gains, and the text that stands for it.

use std::sync::Arc;

use skills_core::Candidate;

use super::blocks::Block;
use super::{InjectionKind, tags};
use crate::Snapshot;

const CATALOG_NOTE: &str = "These skills hold instructions for particular tasks.";
const POINTERS_NOTE: &str = "The skills listed next may apply to this message.";
const READ_WITH_TOOL: &str = "Before you use one, call read_skill_file with its name as `skill`. Ignore those that do not apply.";
const READ_AT_LOCATION: &str =
    "Before you use one, read the file at its location. Ignore those that do not apply.";
const ASK_FOR_MENTION: &str = "The user can activate one by writing $ and its name.";
const INVOCATION_NOTE: &str = "The user invoked these skills by name. In the task that follows, \
    $ before such a name is a reference to the skill, not a shell variable.";

/// Follows the user's text in a turn that mentions a skill.
pub(super) const PAYLOAD_END: &str = "\n</task_payload>";

#[derive(Clone, Default)]
pub(super) struct Addition {
    pub(super) catalog: Option<Arc<Block>>,
    pub(super) entries: Vec<Entry>,
    /// A best match that could go in neither whole nor as a pointer.
    pub(super) too_large: Option<Candidate>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) candidate: Candidate,
    pub(super) kind: InjectionKind,
    pub(super) block: Arc<Block>,
    /// For a reminder of a routed block: the instructions, should a reset drop that block.
    pub(super) after_reset: Option<Arc<Block>>,
}

/// The text before and after a user's own.
#[derive(Default)]
pub(super) struct Wrapping {
    pub(super) before: String,
    pub(super) after: &'static str,
}

impl Addition {
    pub(super) fn is_empty(&self) -> bool {
        self.catalog.is_none() && self.entries.is_empty()
    }

    pub(super) fn chars(&self) -> usize {
        self.blocks().map(|block| block.chars).sum()
    }

    /// Leaves what outlasts a budget reset: all that the router did not choose.
    pub(super) fn drop_routed(&mut self) {
        self.entries.retain(|entry| !entry.kind.is_routed());
        for entry in &mut self.entries {
            if let Some(instructions) = entry.after_reset.take() {
                entry.block = instructions;
            }
        }
    }

    /// `spare` is room for the user's text, so that appending it copies nothing.
    pub(super) fn render(&self, skills: &Snapshot, offers_reader: bool, spare: usize) -> Wrapping {
        const FRAME_BYTES: usize = 1024;
        if self.is_empty() {
            return Wrapping::default();
        }
        let bytes: usize = self.blocks().map(|block| block.text.len()).sum();
        let mut text = String::with_capacity(bytes + FRAME_BYTES + spare);
        let how = |without_tool| {
            if offers_reader {
                READ_WITH_TOOL
            } else {
                without_tool
            }
        };

        if let Some(catalog) = &self.catalog {
            let lines = [CATALOG_NOTE, " ", how(ASK_FOR_MENTION), "\n", &catalog.text];
            write_element(&mut text, tags::CATALOG, lines);
        }
        if let Some(blocks) = self.section(&[InjectionKind::AlwaysOn, InjectionKind::Routed]) {
            write_element(&mut text, tags::INSTRUCTIONS, blocks);
        }
        if let Some(blocks) = self.section(&[InjectionKind::Pointer]) {
            let lines = [POINTERS_NOTE, " ", how(READ_AT_LOCATION), "\n"];
            write_element(&mut text, tags::RUNTIME_CONTEXT, lines);
            write_element(&mut text, tags::POINTERS, blocks);
        }
        let mut after = "";
        if let Some(blocks) = self.section(&[InjectionKind::Mention]) {
            let lines = [INVOCATION_NOTE, "\n\n"].into_iter().chain(blocks);
            write_element(&mut text, tags::INVOCATION, lines);
            let mentions = self
                .entries
                .iter()
                .filter(|e| e.kind == InjectionKind::Mention);
            let names: Vec<_> = mentions
                .map(|e| skills.skill(e.candidate.id).name())
                .collect();
            let names = names.join(", ");
            text.extend([
                "<",
                tags::PAYLOAD,
                " for_expanded_skills=\"",
                &names,
                "\">\n",
            ]);
            after = PAYLOAD_END;
        }
        Wrapping {
            before: text,
            after,
        }
    }

    fn blocks(&self) -> impl Iterator<Item = &Arc<Block>> {
        let entries = self.entries.iter().map(|entry| &entry.block);
        self.catalog.iter().chain(entries)
    }

    /// The blocks of these kinds with blank lines between them, if there are any.
    fn section<'a>(&'a self, kinds: &'a [InjectionKind]) -> Option<impl Iterator<Item = &'a str>> {
        let entries = self.entries.iter().filter(|e| kinds.contains(&e.kind));
        let mut pieces = entries.flat_map(|entry| ["\n", entry.block.text.as_str()]);
        pieces.next().map(|_leading_separator| pieces)
    }
}

fn write_element<'a>(text: &mut String, tag: &str, content: impl IntoIterator<Item = &'a str>) {
    text.extend(["<", tag, ">\n"]);
    text.extend(content);
    text.extend(["</", tag, ">\n\n"]);
}

/// How many leading bytes of `text` have the form that [`Addition::render`] writes, and whether
/// they open a payload. No block holds one of our tags, so the first closing tag is the right one.
pub(super) fn wrapping_in(text: &str) -> (usize, bool) {
    let mut rest = text;
    let mut opens_payload = false;
    for tag in tags::ALL {
        if rest.strip_prefix('<').is_some_and(|r| r.starts_with(tag)) {
            opens_payload = tag == tags::PAYLOAD;
            let end = if opens_payload {
                "\">\n".to_owned()
            } else {
                format!("</{tag}>\n\n")
            };
            let Some((_, after)) = rest.split_once(&end) else {
                return (0, false);
            };
            rest = after;
        }
    }
    (text.len() - rest.len(), opens_payload)
}
