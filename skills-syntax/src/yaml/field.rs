//! Frontmatter line by line, as its author sees it, which works even where it is not YAML.

use std::collections::HashSet;

use super::tree::{self, Literals};
use crate::{known_keys, text};

/// A `key: value` or `- value` line with the lines that continue it.
pub(super) struct Field<'a> {
    /// Empty for an item of a list.
    key: &'a str,
    /// The top-level key that it has, or is under.
    pub(super) owner: &'a str,
    pub(super) value: &'a str,
    pub(super) start: usize,
}

pub(super) fn fields(yaml: &str) -> Vec<Field<'_>> {
    let (mut fields, mut owner) = (Vec::new(), "");
    let mut lines = text::lines(yaml).peekable();
    while let Some((at, line)) = lines.next() {
        let Some((key, rest)) = split_key(line) else {
            continue;
        };
        if line.starts_with(key) && !key.is_empty() {
            owner = key;
        }
        // What follows is then a collection, with fields of its own.
        let is_bare = rest
            .split_whitespace()
            .next()
            .is_none_or(|word| word == "#");
        if is_bare && !(key == owner && known_keys::PROSE.contains(&key)) {
            continue;
        }
        let depth = if key.is_empty() {
            indent(line)
        } else {
            line.len() - line.trim_start_matches([' ', '-']).len()
        };
        let continues = |(_, next): &(usize, &str)| {
            next.trim().is_empty()
                || indent(next) > depth
                || next.trim_start().starts_with([']', '}'])
        };
        let mut end = at + line.len();
        let start = end - rest.len();
        while let Some((at, next)) = lines.next_if(continues) {
            end = at + next.len();
        }
        let value = yaml[start..end].trim_start();
        fields.push(Field {
            key,
            owner,
            value: value.trim_end(),
            start: end - value.len(),
        });
    }
    fields
}

/// A line's key, which is one word, and what follows the colon.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let item = line.trim_start().strip_prefix("- ");
    let is_word = |key: &str| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    let pair = item
        .unwrap_or(line)
        .split_once(':')
        .map(|(key, rest)| (key.trim(), rest));
    pair.filter(|(key, rest)| is_word(key) && (rest.is_empty() || rest.starts_with([' ', '\t'])))
        .or(item.map(|item| ("", item)))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

impl Field<'_> {
    fn is_prose(&self) -> bool {
        known_keys::PROSE.contains(&self.key)
    }

    fn is_block(&self) -> bool {
        let header = self
            .value
            .split(['\n', '#'])
            .next()
            .unwrap_or_default()
            .trim_end();
        header
            .strip_prefix(['|', '>'])
            .is_some_and(|rest| rest.chars().all(|c| "+-123456789".contains(c)))
    }

    /// Whether it is unquoted text that routing reads.
    fn is_unquoted_text(&self) -> bool {
        let is_phrase = (self.owner == "title" || known_keys::LISTS.contains(&self.owner))
            && !self.value.contains('\n')
            && !self.value.starts_with(['[', '{']);
        let is_sentence = known_keys::PROSE.contains(&self.owner);
        (is_sentence || is_phrase)
            && !self.is_block()
            && !self
                .value
                .trim_start_matches(['[', '-', ' '])
                .starts_with(['"', '\''])
    }

    /// Whether YAML refuses the value, and text is the only thing that it can be.
    pub(super) fn is_rejected_text(&self, marks: &HashSet<&str>) -> bool {
        let is_alias = self
            .value
            .strip_prefix('*')
            .is_some_and(|name| marks.contains(&*format!("&{name}")));
        // Markdown that strayed into the frontmatter often looks like a list.
        let is_stray = self.key.is_empty() && self.value.contains('\n');
        if self.is_block() || is_alias || is_stray || self.is_left_open() || self.has_indented_key()
        {
            return false;
        }
        let alone = format!("key: {}", self.value);
        tree::document(&alone, 0, &Literals::new()).is_err_and(|error| error.is_syntax)
    }

    fn is_left_open(&self) -> bool {
        let count = |c| self.value.matches(c).count();
        match self.value.chars().next() {
            Some(quote @ ('"' | '\'')) => count(quote) == 1,
            Some('[') => count('[') > count(']') || known_keys::LISTS.contains(&self.key),
            Some('{') => count('{') > count('}'),
            _ => false,
        }
    }

    /// Whether a further line is more likely a key that was indented by mistake.
    fn has_indented_key(&self) -> bool {
        let mut further = self.value.lines().skip(1).filter_map(split_key);
        further.any(|(key, _)| !self.is_prose() || known_keys::KNOWN.contains(&key))
    }

    /// Whether YAML would take words of the text for a comment, a tag or an anchor.
    pub(super) fn loses_words(&self, marks: &HashSet<&str>) -> bool {
        if !self.is_unquoted_text() || self.has_indented_key() {
            return false;
        }
        let first = self.value.split_whitespace().next().unwrap_or_default();
        let is_tag = first.starts_with('!') && !first.starts_with("!!");
        let is_unused_anchor = first
            .strip_prefix('&')
            .is_some_and(|name| !marks.contains(&*format!("*{name}")));
        let is_hash_word = |word: &str| word.starts_with('#') && word.len() > 1;
        let mut before_comment = self
            .value
            .split_whitespace()
            .take_while(|word| *word != "#");
        is_tag || is_unused_anchor || before_comment.any(is_hash_word)
    }

    /// Where a comment follows an unquoted description on its line.
    pub(super) fn comment(&self) -> Option<usize> {
        let line = self
            .value
            .lines()
            .next()
            .filter(|_| self.is_prose() && self.is_unquoted_text())?;
        line.find(" # ").map(|at| at + 1)
    }

    /// The value on one line, without the quotes that were meant to enclose it.
    pub(super) fn intended_text(&self) -> String {
        let text = text::unwrap_lines(self.value);
        text::unquote(&text).to_owned()
    }
}
