//! Edits one key of the frontmatter in place.

use skills_core::Format;

use super::{Document, Rejection, scalar};
use crate::source::Span;
use crate::text::lines;
use crate::yaml::{Entry, Mapping, Node, Value};

/// Gives `key` the YAML text `value`. The comments in and around the old value stay.
pub(super) fn set(document: &mut Document, key: &str, value: &str) -> Result<(), Rejection> {
    let Some((yaml, keys)) = document.frontmatter()? else {
        document.splice(0..0, &format!("---\n{key}: {value}\n---\n\n"));
        return Ok(());
    };
    let Some(entry) = keys.entries.iter().find(|entry| entry.key == key) else {
        let indent = keys
            .entries
            .first()
            .map_or("", |first| line_before(document, first.key_span.start));
        document.splice(yaml.end..yaml.end, &format!("{indent}{key}: {value}\n"));
        return Ok(());
    };
    let span = extent(document, &keys, entry, yaml.end);
    let comments = comments(document.text(), span.clone(), &entry.node);
    // After a plain description, the parser takes ` #word` for more of the text.
    let needs_quotes =
        key == "description" && comments.starts_with([' ', '\t']) && !value.starts_with('"');
    let quote = if needs_quotes { "\"" } else { "" };
    document.splice(span, &format!("{key}: {quote}{value}{quote}{comments}"));
    Ok(())
}

/// The Agent Skills specification has no `version` key, so many files keep it under `metadata`.
pub(super) fn set_version(
    document: &mut Document,
    value: &str,
    format: Format,
) -> Result<(), Rejection> {
    if format == Format::Folder
        && let Some((_, keys)) = document.frontmatter()?
        && keys.get("version").is_none()
        && let Some(span) = keys.nested("metadata").and_then(|it| it.span("version"))
    {
        document.splice(span, value);
        return Ok(());
    }
    set(document, "version", value)
}

/// Adds `new` to the list `old`: as further lines if each item has a line of its own.
pub(super) fn extend_list(
    document: &mut Document,
    key: &str,
    old: &[String],
    new: &[String],
) -> Result<(), Rejection> {
    if let Some((_, keys)) = document.frontmatter()?
        && let Some(Value::List(items)) = keys.get(key).map(|entry| &entry.node.value)
        && let Some(last) = items.last()
        && let bullet = line_before(document, last.span.start)
        && bullet.trim() == "-"
    {
        let added: String = new
            .iter()
            .map(|item| format!("\n{bullet}{}", scalar::write(item)))
            .collect();
        let end = document.source().line_at(last.span.end).end;
        document.splice(end..end, &added);
        return Ok(());
    }
    set(document, key, &scalar::list(old.iter().chain(new)))
}

fn line_before(document: &Document, offset: usize) -> &str {
    &document.text()[document.source().line_at(offset).start..offset]
}

/// From a key to its last line with anything on it before the next key.
fn extent(document: &Document, keys: &Mapping, entry: &Entry, yaml_end: usize) -> Span {
    let start = entry.key_span.start;
    let starts = keys.entries.iter().map(|other| other.key_span.start);
    let next = starts
        .filter(|&other| other > start)
        .min()
        .unwrap_or(yaml_end);
    start..start + document.text()[start..next].trim_end().len()
}

/// The comments in `span`, each on the line that it had or a line of its own.
fn comments(text: &str, span: Span, value: &Node) -> String {
    let mut kept = String::new();
    for (offset, line) in lines(&text[span.clone()]) {
        let starts_comment = |&at: &usize| {
            (at == 0 || line[..at].ends_with([' ', '\t']))
                && !holds(value, span.start + offset + at)
        };
        if let Some(at) = line
            .match_indices('#')
            .map(|(at, _)| at)
            .find(starts_comment)
        {
            let line_end = if offset == 0 { "" } else { "\n" };
            kept.extend([line_end, &line[line[..at].trim_end().len()..]]);
        }
    }
    kept
}

/// Whether `offset` is inside one of the scalars of `node`.
fn holds(node: &Node, offset: usize) -> bool {
    (node.as_str().is_some() && node.span.contains(&offset))
        || node.children().iter().any(|child| holds(child, offset))
}
