//! Tells prose from code in Markdown.

use std::collections::HashMap;

/// The lines that are not in a fenced code block.
pub(crate) fn outside_fences(text: &str) -> impl Iterator<Item = &str> {
    let mut open: Option<&str> = None;
    text.lines().filter(move |line| {
        let was_open = open.is_some();
        open = match (open, fence(line)) {
            (None, Some((marks, _))) => Some(marks),
            (Some(opening), Some((marks, ""))) if marks.starts_with(opening) => None,
            _ => open,
        };
        !was_open && open.is_none()
    })
}

/// Whether a line is indented as code is, and is not an item of a nested list.
pub(crate) fn is_indented_code(line: &str) -> bool {
    let is_item = ["- ", "* "]
        .iter()
        .any(|mark| line.trim_start().starts_with(mark));
    (line.starts_with("    ") || line.starts_with('\t')) && !is_item
}

/// The marks of a fence line, and what follows them.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|&c| c == '`' || c == '~')?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !info.contains('`')).then_some((marks, info))
}

/// The parts of a line around its code spans, which end with as many backticks as opened them.
pub(crate) fn outside_code_spans(line: &str) -> Vec<&str> {
    let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
    for (at, _) in line.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let last_of_length: HashMap<_, _> = runs.iter().map(|run| (run.len(), run.start)).collect();
    let (mut parts, mut start, mut open) = (Vec::new(), 0, None);
    for run in runs {
        if open == Some(run.len()) {
            (start, open) = (run.end, None);
        } else if open.is_none() && last_of_length[&run.len()] > run.start {
            parts.push(&line[start..run.start]);
            open = Some(run.len());
        }
    }
    parts.push(&line[start..]);
    parts
}
