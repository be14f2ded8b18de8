//! Values that were meant as text, but that YAML rejects or cuts short.
//!
//! Each is overwritten with filler of the same length and passed to the tree builder separately,
//! so every position that the parser reports is still a position in the file.

use std::collections::HashSet;

use super::field::fields;
use super::tree::Literals;
use crate::source::{SourceFile, Span};

/// Warns of each mistake in `span`, and if there were any, returns the repaired YAML and the
/// values that it has filler for.
pub(super) fn repair(
    source: &mut SourceFile<'_>,
    span: Span,
    is_rejected: bool,
) -> Option<(String, Literals)> {
    let yaml = &source.text[span.clone()];
    let spaced = if is_rejected {
        with_plain_spaces(source, span.clone())
    } else {
        yaml.to_owned()
    };
    let (mut repaired, mut literals) = (spaced.clone(), Literals::new());
    let marks = anchors_and_aliases(yaml);
    for field in fields(&spaced) {
        let local = field.start..field.start + field.value.len();
        let place = span.start + local.start..span.start + local.end;
        let owner = field.owner;
        let message = if is_rejected && field.is_rejected_text(&marks) {
            "this value is not valid YAML, and is read as plain text".to_owned()
        } else if field.loses_words(&marks) {
            format!("YAML would drop part of this `{owner}`; it is read whole")
        } else {
            if let Some(at) = field.comment() {
                let message = format!("the rest of this line is a comment, not part of `{owner}`");
                let help = "put the text that you mean in quotes";
                source.warn(place.start + at..place.end, message, help);
            }
            continue;
        };
        repaired.replace_range(local, &"x".repeat(field.value.len()));
        literals.insert(place.start, field.intended_text());
        let help = "put the value in quotes, so that other hosts read it too";
        source.warn(place, message, help);
    }
    (repaired != yaml).then_some((repaired, literals))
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

/// Replaces the tabs and no-break spaces that indent a line or follow its key, keeping the length.
fn with_plain_spaces(source: &mut SourceFile<'_>, span: Span) -> String {
    let yaml = &source.text[span.clone()];
    let is_blank = |c| matches!(c, ' ' | '\t' | '\u{a0}');
    let mut spaced = String::new();
    for line in yaml.split_inclusive('\n') {
        let text = line.trim_start_matches(is_blank);
        spaced += &" ".repeat(line.len() - text.len());
        match text.split_once(':') {
            Some((key, rest)) if let Some(value) = rest.strip_prefix('\u{a0}') => {
                spaced.extend([key, ":  ", value])
            }
            _ => spaced += text,
        }
    }
    if let Some(at) = yaml.bytes().zip(spaced.bytes()).position(|(a, b)| a != b) {
        let place = span.start + at..span.start + at + 1;
        source.warn(
            place,
            "YAML needs plain spaces here",
            "replace the tabs or no-break spaces",
        );
    }
    spaced
}
