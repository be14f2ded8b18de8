//! Links from a skill's instructions to its own files.

use super::markdown::prose_lines;
use crate::source::Span;

/// The place and the path of each Markdown link, outside code, to a file in the skill's folder.
pub(crate) fn local_links(text: &str) -> Vec<(Span, String)> {
    // Most bodies have none, and finding the fences costs more than finding the brackets.
    if targets(text).next().is_none() {
        return Vec::new();
    }
    let mut links = Vec::new();
    for (start, line) in prose_lines(text).filter(|(_, line)| line.contains(']')) {
        let mut at = start;
        for (position, piece) in line.split('`').enumerate() {
            if position % 2 == 0 {
                links.extend(
                    targets(piece).map(|(span, path)| (at + span.start..at + span.end, path)),
                );
            }
            at += piece.len() + 1;
        }
    }
    links
}

fn targets(text: &str) -> impl Iterator<Item = (Span, String)> {
    let mut next = 0;
    text.split(']').filter_map(move |piece| {
        let start = next;
        next += piece.len() + 1;
        let (inside, _) = piece
            .strip_prefix('(')
            .filter(|_| start > 0)?
            .split_once(')')?;
        Some((start + 1..start + 1 + inside.len(), local_path(inside)?))
    })
}

fn local_path(destination: &str) -> Option<String> {
    if destination.contains(':') {
        return None;
    }
    let target = match destination.strip_prefix('<') {
        Some(enclosed) => enclosed.split('>').next(),
        None => destination.split_whitespace().next(),
    }?;
    let path = target.split(['#', '?']).next()?.trim_start_matches("./");
    let is_elsewhere =
        path.starts_with(['/', '~']) || path.starts_with("www.") || path.contains("..");
    // `[text](url)` and `[text]({path})` show the model a format.
    let is_placeholder =
        !path.contains(['.', '/']) || path.contains(['{', '$', '<', '*', '[', '(']);
    (!is_elsewhere && !is_placeholder).then(|| {
        percent_encoding::percent_decode_str(path)
            .decode_utf8_lossy()
            .into_owned()
    })
}
