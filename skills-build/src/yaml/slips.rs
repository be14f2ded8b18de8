//! Values that were meant as text, but that YAML rejects or cuts short.
//!
//! Each is overwritten with filler of the same length and handed to the tree builder on the side,
//! so every position that the parser reports is still a position in the file.

use std::collections::HashSet;

use super::build;
use crate::parse::keys;
use crate::source::{Source, Span};

/// The text that the scalar at `start` stands for.
pub(super) struct Literal {
    pub(super) start: usize,
    pub(super) text: String,
}

pub(super) struct Mended {
    pub(super) text: String,
    pub(super) literals: Vec<Literal>,
}

/// A `key: value` or `- value` line with the lines that continue it.
struct Field<'a> {
    /// Empty for an item of a list.
    key: &'a str,
    /// The top-level key that it has, or is under.
    owner: &'a str,
    value: &'a str,
    start: usize,
}

/// Warns of each slip in `span`, and returns the YAML without them if there were any.
pub(super) fn mend(source: &mut Source<'_>, span: Span, is_rejected: bool) -> Option<Mended> {
    let yaml = &source.text[span.clone()];
    let mut mended = Mended {
        text: yaml.to_owned(),
        literals: Vec::new(),
    };
    if is_rejected {
        mended.text = without_tabs(source, span.clone());
    }
    let spaced = mended.text.clone();
    let marks = anchors_and_aliases(yaml);
    for field in fields(&spaced) {
        let local = field.start..field.start + field.value.len();
        let place = span.start + local.start..span.start + local.end;
        let help = "put the value in quotes, so that other hosts read it too";
        if is_rejected && field.is_rejected_text(&marks) {
            source.warn(
                place.clone(),
                "this value is not valid YAML, and is read as plain text",
                help,
            );
        } else if field.loses_words(&marks) {
            source.warn(
                place.clone(),
                format!(
                    "YAML would drop part of this `{}`; it is read whole",
                    field.owner
                ),
                help,
            );
        } else {
            if let Some(at) = field.comment() {
                let message = format!(
                    "the rest of this line is a comment, not part of `{}`",
                    field.owner
                );
                source.warn(
                    place.start + at..place.end,
                    message,
                    "put the text that you mean in quotes",
                );
            }
            continue;
        }
        mended
            .text
            .replace_range(local, &"x".repeat(field.value.len()));
        mended.literals.push(Literal {
            start: place.start,
            text: field.as_meant(),
        });
    }
    (mended.text != yaml).then_some(mended)
}

/// Every `&name` and `*name`.
fn anchors_and_aliases(yaml: &str) -> HashSet<&str> {
    if !yaml.contains('&') {
        return HashSet::new();
    }
    yaml.split([' ', '\n', ',', '[', ']'])
        .filter(|word| word.starts_with(['&', '*']))
        .collect()
}

/// Indents with a space for each tab.
fn without_tabs(source: &mut Source<'_>, span: Span) -> String {
    let yaml = &source.text[span.clone()];
    if let Some(at) = yaml.find("\n\t").map(|at| span.start + at + 1) {
        source.warn(
            at..at + 1,
            "YAML does not allow tabs as indentation",
            "indent with spaces",
        );
    }
    let respace = |line: &str| {
        let rest = line.trim_start_matches('\t');
        " ".repeat(line.len() - rest.len()) + rest
    };
    yaml.split_inclusive('\n').map(respace).collect()
}

fn fields(yaml: &str) -> Vec<Field<'_>> {
    let (mut fields, mut owner) = (Vec::new(), "");
    let mut lines = crate::parse::lines(yaml).peekable();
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
        if is_bare && !(key == owner && keys::PROSE.contains(&key)) {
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
        keys::PROSE.contains(&self.key)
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
        let is_phrase = (self.owner == "title" || keys::LISTS.contains(&self.owner))
            && !self.value.contains('\n')
            && !self.value.starts_with(['[', '{']);
        let is_sentence = keys::PROSE.contains(&self.owner);
        (is_sentence || is_phrase)
            && !self.is_block()
            && !self
                .value
                .trim_start_matches(['[', '-', ' '])
                .starts_with(['"', '\''])
    }

    /// Whether YAML refuses the value, and text is the only thing that it can be.
    fn is_rejected_text(&self, marks: &HashSet<&str>) -> bool {
        let is_alias = self
            .value
            .strip_prefix('*')
            .is_some_and(|name| marks.contains(&*format!("&{name}")));
        // Markdown that strayed into the frontmatter often looks like a list.
        let is_stray = self.key.is_empty() && self.value.contains('\n');
        if self.is_block() || is_alias || is_stray || self.is_left_open() || self.swallows_a_key() {
            return false;
        }
        build::document(&format!("key: {}", self.value), 0, &[]).is_err_and(|fault| fault.is_syntax)
    }

    fn is_left_open(&self) -> bool {
        let count = |c| self.value.matches(c).count();
        match self.value.chars().next() {
            Some(quote @ ('"' | '\'')) => count(quote) == 1,
            Some('[') => count('[') > count(']') || keys::LISTS.contains(&self.key),
            Some('{') => count('{') > count('}'),
            _ => false,
        }
    }

    /// Whether a further line is more likely a key that was indented by mistake.
    fn swallows_a_key(&self) -> bool {
        let mut further = self.value.lines().skip(1).filter_map(split_key);
        further.any(|(key, _)| !self.is_prose() || keys::KNOWN.contains(&key))
    }

    /// Whether YAML would take words of the text for a comment, a tag or an anchor.
    fn loses_words(&self, marks: &HashSet<&str>) -> bool {
        if !self.is_unquoted_text() || self.swallows_a_key() {
            return false;
        }
        let first = self.value.split_whitespace().next().unwrap_or_default();
        let is_tag = first.starts_with('!') && !first.starts_with("!!");
        let is_idle_anchor = first
            .strip_prefix('&')
            .is_some_and(|name| !marks.contains(&*format!("*{name}")));
        let is_hash_word = |word: &str| word.starts_with('#') && word.len() > 1;
        let mut before_comment = self
            .value
            .split_whitespace()
            .take_while(|word| *word != "#");
        is_tag || is_idle_anchor || before_comment.any(is_hash_word)
    }

    /// Where a comment follows an unquoted description on its line.
    fn comment(&self) -> Option<usize> {
        let line = self
            .value
            .lines()
            .next()
            .filter(|_| self.is_prose() && self.is_unquoted_text())?;
        line.find(" # ").map(|at| at + 1)
    }

    /// The value on one line, without the quotes that were meant to enclose it.
    fn as_meant(&self) -> String {
        let text = crate::parse::unwrap_lines(self.value);
        crate::parse::unquote(&text).to_owned()
    }
}
