//! Reads the values of frontmatter keys.

use crate::known_keys::{KNOWN, RESTRICTIONS};
use crate::source::SourceFile;
use crate::suggest::{closest, normalize};
use crate::text::{unquote, unwrap_lines};
use crate::yaml::{Entry, Mapping, Node, Value};

/// Warns of keys that look like a known key which is absent, and renames those that differ from it
/// only in case or separators.
pub(super) fn correct_spelling(source: &mut SourceFile<'_>, mapping: &mut Mapping) {
    let mut absent: Vec<_> = KNOWN
        .into_iter()
        .filter(|key| mapping.get(key).is_none())
        .collect();
    for entry in mapping
        .entries
        .iter_mut()
        .filter(|entry| !KNOWN.contains(&&*entry.key))
    {
        let Some(known) = closest(&entry.key, &absent) else {
            continue;
        };
        let mut message = format!("unknown key `{}`", entry.key);
        let help = format!("did you mean `{known}`?");
        // Some hosts have spelt `user-invocable` with a k.
        if normalize(&entry.key).replace("invokable", "invocable") == normalize(known) {
            message.push_str(&format!(", read as `{known}`"));
            known.clone_into(&mut entry.key);
            absent.retain(|key| *key != known);
        } else if RESTRICTIONS.contains(&known) {
            source.error(entry.key_span.clone(), message, help);
            continue;
        }
        source.warn(entry.key_span.clone(), message, help);
    }
}

/// Warns if the closing `---` seems to be missing, so that a `---` rule in the body closed the frontmatter.
pub(super) fn check_for_body(source: &mut SourceFile<'_>, mapping: &Mapping) {
    let is_prose = |entry: &&Entry| {
        let starts_paragraph = source.text[..entry.key_span.start].ends_with("\n\n");
        starts_paragraph && (entry.key.contains(' ') || entry.key.starts_with(char::is_uppercase))
    };
    if let Some(entry) = mapping.entries.iter().skip(1).find(is_prose) {
        let message = "this is read as frontmatter, so the model never sees it";
        source.warn(
            entry.key_span.clone(),
            message,
            "if it is part of the instructions, put `---` above it",
        );
    }
}

/// A single value, unless it is absent or blank.
pub(super) fn text(source: &mut SourceFile<'_>, mapping: &Mapping, key: &str) -> Option<String> {
    let entry = mapping.get(key)?;
    let text = scalar(&entry.node);
    if text.is_none() {
        let help = "write one value, in quotes if it starts with a bracket";
        source.error(
            entry.key_span.clone(),
            format!("`{key}` must be text"),
            help,
        );
    }
    text.filter(|text| !text.is_empty())
}

/// A sentence, even if YAML took it for a list or a mapping.
pub(super) fn prose(source: &mut SourceFile<'_>, mapping: &Mapping, key: &str) -> Option<String> {
    let entry = mapping.get(key)?;
    let text = scalar(&entry.node).unwrap_or_else(|| {
        if key == "description" {
            let message = "`description` is a YAML list or mapping, and is read as text";
            source.warn(
                entry.key_span.clone(),
                message,
                "write one value, in quotes",
            );
        }
        bracketed(source, &entry.node).unwrap_or_else(|| flatten(&entry.node))
    });
    Some(text).filter(|text| !text.is_empty())
}

/// `[Draft]` and the like, as typed.
fn bracketed(source: &SourceFile<'_>, node: &Node) -> Option<String> {
    let typed = source
        .text
        .get(node.span.start..source.line_at(node.span.end).end)?;
    let inside = typed.strip_prefix(['[', '{'])?;
    (!inside.trim_start().starts_with(['"', '\'', ']', '}'])).then(|| unwrap_lines(typed))
}

/// A list, or one string with commas. Phrases that are grouped under keys are all taken.
pub(super) fn list(mapping: &Mapping, key: &str) -> Option<Vec<String>> {
    let node = &mapping.get(key)?.node;
    let mut items = match node.as_str() {
        Some(text) => text
            .split([',', '，', '、', '\n'])
            .map(|item| unquote(item.trim()).to_owned())
            .collect(),
        None => phrases(node),
    };
    items.retain(|item| !item.is_empty());
    Some(items).filter(|items| !items.is_empty())
}

fn phrases(node: &Node) -> Vec<String> {
    match node.value {
        Value::Mapping(_) => node.children().into_iter().flat_map(phrases).collect(),
        _ => node.items().iter().map(flatten).collect(),
    }
}

/// A value that must be true or false: a guess could expose a skill that was meant to be hidden.
pub(crate) fn flag(source: &mut SourceFile<'_>, mapping: &Mapping, key: &str) -> Option<bool> {
    let node = &mapping.get(key)?.node;
    let flag = node.as_bool();
    if flag.is_none() {
        source.error(
            node.span.clone(),
            format!("`{key}` must be true or false"),
            format!("write `{key}: true` or `{key}: false`"),
        );
    }
    flag
}

fn scalar(node: &Node) -> Option<String> {
    match &node.value {
        // Only a word processor's quotes can be left around a plain scalar.
        Value::Plain(text) => Some(unquote(text.trim()).to_owned()),
        _ => node.as_str().map(|text| text.trim().to_owned()),
    }
}

fn flatten(node: &Node) -> String {
    let pair = |entry: &Entry| format!("{}: {}", entry.key, flatten(&entry.node));
    let parts: Vec<_> = match &node.value {
        _ if node.is_null() => Vec::new(),
        Value::List(items) => items.iter().map(flatten).collect(),
        Value::Mapping(mapping) => mapping.entries.iter().map(pair).collect(),
        Value::Plain(_) | Value::Text(_) => scalar(node).into_iter().collect(),
    };
    parts.join(" ")
}
