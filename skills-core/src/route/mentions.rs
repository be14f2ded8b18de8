//! Finds the skills that a message names as `$name`.

use std::collections::HashSet;

use crate::text::markdown::{is_indented_code, outside_code_spans, outside_fences};
use crate::text::words::Script;
use crate::{Skill, SkillId, View};

/// No file system allows a longer folder name.
const LONGEST_NAME: usize = 255;

/// Of more words that start with `$`, only so many at each end of the message are looked up.
const LOOKED_UP: usize = 2048;

/// The mentioned skills, each once, in order.
pub(super) fn find(view: View<'_>, text: &str) -> Vec<SkillId> {
    if !text.contains('$') {
        return Vec::new();
    }
    let lines = outside_fences(text).filter(|line| line.contains('$') && !is_indented_code(line));
    let prose: Vec<&str> = lines.flat_map(outside_code_spans).collect();
    let mut words = prose.iter().flat_map(|prose| {
        let starts = prose
            .match_indices('$')
            .filter(|&(at, _)| starts_word(&prose[..at]));
        starts.map(|(at, _)| &prose[at + 1..])
    });
    let first: Vec<_> = words.by_ref().take(LOOKED_UP).collect();
    let last: Vec<_> = words.rev().take(LOOKED_UP).collect();
    let skills = first
        .iter()
        .chain(last.iter().rev())
        .filter_map(|word| named(view, word));
    let mut seen = HashSet::new();
    skills
        .map(Skill::id)
        .filter(|&id| seen.insert(id))
        .collect()
}

/// Whether a word can start after `before`: not so in `US$5`, `"$schema"` or `call($query)`.
fn starts_word(before: &str) -> bool {
    let last = before.trim_end_matches(['(', '*']).chars().next_back();
    last.is_none_or(|c| {
        c.is_whitespace() || c == ',' || !c.is_ascii() && Script::of(c) != Script::Spaced
    })
}

/// The skill whose name `text` starts with, unless what follows makes it a variable.
fn named<'a>(view: View<'a>, text: &str) -> Option<Skill<'a>> {
    const JOINERS: [char; 3] = ['.', '_', '-'];
    if !text.starts_with(char::is_alphabetic) {
        return None;
    }
    let text = &text[..text.floor_char_boundary(LONGEST_NAME)];
    let word = text
        .split(|c| Script::of(c) == Script::None && !JOINERS.contains(&c))
        .next()?;
    // In a script without spaces, the next word follows the name directly.
    let spaced = word.split(|c| Script::of(c) == Script::Unspaced).next()?;
    [word, spaced].into_iter().find_map(|name| {
        let name = name.trim_end_matches(JOINERS);
        let after = &text[name.len()..];
        let is_code = after.starts_with(['[', '(', '/'])
            || after.starts_with("->")
            || after.trim_start_matches(' ').starts_with('=');
        view.get(name)
            .filter(|skill| !is_code && !skill.hidden_from_mentions())
    })
}
