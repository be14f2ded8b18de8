//! Finds the skills that a message names: as `$name`, as `[$name](path)`, or by starting with
//! `/name`.

use std::collections::HashSet;
use std::ops::Range;

use crate::text::markdown::{is_indented_code, outside_code_spans, outside_fences};
use crate::text::words::Script;
use crate::{SkillId, View};

/// No file system allows a longer folder name.
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 4096;

/// Of more words that start with `$`, only so many at each end of the message are looked up.
const LOOKED_UP: usize = 2048;

impl View<'_> {
    /// The range of `text` that follows its first mention of a skill.
    pub fn after_mention(self, text: &str, skill: SkillId) -> Option<Range<usize>> {
        let (_, after) = all(self, text).into_iter().find(|&(id, _)| id == skill)?;
        Some(after.as_ptr().addr() - text.as_ptr().addr()..text.len())
    }
}

/// The mentioned skills, each once, in order.
pub(super) fn find(view: View<'_>, text: &str) -> Vec<SkillId> {
    let mut seen = HashSet::new();
    let ids = all(view, text).into_iter().map(|(id, _)| id);
    ids.filter(|&id| seen.insert(id)).collect()
}

/// Every mention, with the text that follows it on its line.
fn all<'t>(view: View<'_>, text: &'t str) -> Vec<(SkillId, &'t str)> {
    let command = text.trim_start().strip_prefix('/');
    let mut mentions = Vec::from_iter(command.and_then(|word| named(view, word)));
    if memchr::memchr(b'$', text.as_bytes()).is_none() {
        return mentions;
    }
    let lines = outside_fences(text).filter(|line| line.contains('$') && !is_indented_code(line));
    let prose: Vec<&str> = lines.flat_map(outside_code_spans).collect();
    let mut signs = (prose.iter())
        .flat_map(|prose| prose.match_indices('$').map(|(at, _)| prose.split_at(at)))
        .filter(|(before, _)| starts_word(before.strip_suffix('[').unwrap_or(before)));
    let first: Vec<_> = signs.by_ref().take(LOOKED_UP).collect();
    let last: Vec<_> = signs.rev().take(LOOKED_UP).collect();
    for (before, word) in first.iter().chain(last.iter().rev()) {
        let mention = named(view, &word[1..]);
        mentions.extend(if before.ends_with('[') {
            mention.and_then(|(id, after)| Some((id, after_link(after)?)))
        } else {
            mention
        });
    }
    mentions
}

/// What follows the `](path)` that ends a link.
fn after_link(text: &str) -> Option<&str> {
    let target = text.strip_prefix("](")?;
    let end = target[..target.floor_char_boundary(LONGEST_PATH)].find(')')?;
    Some(&target[end + 1..])
}

/// Whether a word can start after `before`: not so in `US$5`, `"$schema"` or `call($query)`.
fn starts_word(before: &str) -> bool {
    let last = before.trim_end_matches(['(', '*']).chars().next_back();
    last.is_none_or(|c| {
        c.is_whitespace() || c == ',' || !c.is_ascii() && Script::of(c) != Script::Spaced
    })
}

/// The skill whose name `text` starts with and the text after the name, unless that makes it a
/// variable or a path.
fn named<'t>(view: View<'_>, text: &'t str) -> Option<(SkillId, &'t str)> {
    const JOINERS: [char; 4] = ['.', '_', '-', ':'];
    if !text.starts_with(char::is_alphabetic) {
        return None;
    }
    // A plugin's skill is `plugin:name`.
    let qualified = text[..text.floor_char_boundary(LONGEST_NAME)]
        .split(|c| Script::of(c) == Script::None && !JOINERS.contains(&c))
        .next()?;
    let word = qualified.split(':').next()?;
    // In a script without spaces, the next word follows the name directly.
    let spaced = |word: &'t str| word.split(|c| Script::of(c) == Script::Unspaced).next();
    let names = [qualified, spaced(qualified)?, word, spaced(word)?];
    names.into_iter().find_map(|name| {
        let name = name.trim_end_matches(JOINERS);
        let after = &text[name.len()..];
        let is_code = after.starts_with(['[', '(', '/'])
            || after.starts_with("->")
            || after.trim_start_matches(' ').starts_with('=');
        let skill = view.get(name)?;
        (!is_code && !skill.hidden_from_mentions()).then_some((skill.id(), after))
    })
}
