//! What one user turn gains, and the text that stands for it.

use std::sync::Arc;

use skills_core::Candidate;

use super::blocks::Block;
use super::{InjectionKind, Wrapping, tags};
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

impl Addition {
    pub(super) fn is_empty(&self) -> bool {
        self.catalog.is_none() && self.entries.is_empty()
    }

    pub(super) fn chars(&self) -> usize {
        let entries = self.entries.iter().map(|entry| &entry.block);
        self.catalog
            .iter()
            .chain(entries)
            .map(|block| block.chars)
            .sum()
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

    pub(super) fn render(&self, skills: &Snapshot, offers_reader: bool) -> Wrapping {
        let mut text = Wrapping::default();
        if self.is_empty() {
            return text;
        }
        let how = |without_tool| {
            if offers_reader {
                READ_WITH_TOOL
            } else {
                without_tool
            }
        };
        if let Some(catalog) = &self.catalog {
            let note = [CATALOG_NOTE, " ", how(ASK_FOR_MENTION), "\n"];
            write_element(&mut text, tags::CATALOG, &note, [catalog]);
        }
        if let Some(blocks) = self.section(&[InjectionKind::AlwaysOn, InjectionKind::Routed]) {
            write_element(&mut text, tags::INSTRUCTIONS, &[], blocks);
        }
        if let Some(blocks) = self.section(&[InjectionKind::Pointer]) {
            let note = [POINTERS_NOTE, " ", how(READ_AT_LOCATION), "\n"];
            write_element(&mut text, tags::RUNTIME_CONTEXT, &note, []);
            write_element(&mut text, tags::POINTERS, &[], blocks);
        }
        if let Some(blocks) = self.section(&[InjectionKind::Mention]) {
            write_element(
                &mut text,
                tags::INVOCATION,
                &[INVOCATION_NOTE, "\n\n"],
                blocks,
            );
            let mentions = self
                .entries
                .iter()
                .filter(|e| e.kind == InjectionKind::Mention);
            let names = Vec::from_iter(mentions.map(|e| skills.skill(e.candidate.id).name()));
            let names = names.join(", ");
            text.write(&[
                "<",
                tags::PAYLOAD,
                " for_expanded_skills=\"",
                &names,
                "\">\n",
            ]);
            text.after = PAYLOAD_END;
        }
        text
    }

    /// The blocks of these kinds, if there are any.
    fn section<'a>(
        &'a self,
        kinds: &'a [InjectionKind],
    ) -> Option<impl Iterator<Item = &'a Arc<Block>>> {
        let entries = self.entries.iter().filter(|e| kinds.contains(&e.kind));
        let mut blocks = entries.map(|entry| &entry.block).peekable();
        blocks.peek().is_some().then_some(blocks)
    }
}

/// Writes the note, then the blocks with blank lines between them.
fn write_element<'a>(
    text: &mut Wrapping,
    tag: &str,
    note: &[&str],
    blocks: impl IntoIterator<Item = &'a Arc<Block>>,
) {
    text.write(&["<", tag, ">\n"]);
    text.write(note);
    for (at, block) in blocks.into_iter().enumerate() {
        if at > 0 {
            text.write(&["\n"]);
        }
        text.insert(block);
    }
    text.write(&["</", tag, ">\n\n"]);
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
