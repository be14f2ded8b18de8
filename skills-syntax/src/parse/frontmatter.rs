//! Finds the frontmatter and the body of a file.

use super::markdown::skip_comments;
use crate::source::{SourceFile, Span};
use crate::text::lines;

/// How many lines from the top a frontmatter that is out of place is looked for.
const NEAR_THE_TOP: usize = 8;

/// The parts of a file.
pub(crate) struct Layout {
    /// Text above the frontmatter, other than comments. It belongs to the body.
    pub(crate) preamble: Span,
    /// What lies between the two `---` lines.
    pub(crate) yaml: Option<Span>,
    pub(crate) body: Span,
}

pub(crate) fn split(source: &mut SourceFile<'_>) -> Option<Layout> {
    let text = source.text;
    let top = text.len() - skip_comments(text.trim_start_matches('\u{feff}')).len();
    let Some(opening) = opening(&text[top..]).map(|at| top + at) else {
        return without_frontmatter(source, top);
    };
    let opening_line = source.line_at(opening);
    if opening > top {
        source.warn(
            opening_line.clone(),
            "there is text above the frontmatter",
            "move it below: other hosts look for `---` on the first line",
        );
    }
    let start = text.len().min(opening_line.end + 1);
    // The closing line may be indented as the opening one is.
    let indent = text[opening_line.clone()].trim_end().strip_suffix("---");
    let indent = indent.filter(|it| it.trim().is_empty()).unwrap_or("");
    let closes = |line: &str| {
        is_dashes(line.strip_prefix(indent).unwrap_or(line)) || line.trim_end() == "..."
    };
    let Some((length, closing)) = lines(&text[start..]).find(|(_, line)| closes(line)) else {
        source.error(
            opening_line,
            "the frontmatter is never closed",
            "add a line with only `---` after the last key",
        );
        return None;
    };
    let end = start + length;
    Some(Layout {
        preamble: top..opening,
        yaml: Some(start..end),
        body: end + closing.len()..text.len(),
    })
}

/// The first few lines, up to any code fence: keys inside a fence are an example.
fn top_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_fence = |line: &str| matches!(line.trim_start().get(..3), Some("```" | "~~~"));
    lines(text)
        .take(NEAR_THE_TOP)
        .take_while(move |(_, line)| !is_fence(line))
}

fn is_dashes(line: &str) -> bool {
    line.starts_with("---") && line.trim_start_matches('-').trim().is_empty()
}

/// Where the first `---` is: at the top, or under a title if a skill's keys follow it.
fn opening(text: &str) -> Option<usize> {
    let (at, line) = top_lines(text).find(|(_, line)| is_dashes(line))?;
    let next = text[at + line.len()..].trim_start();
    (at == 0 || is_main_key(next)).then_some(at)
}

fn is_main_key(line: &str) -> bool {
    let starts = ["name:", "name = ", "description:", "description = "];
    starts.iter().any(|start| line.starts_with(start))
}

/// Treats the whole file as the body, unless it starts with keys that were meant as frontmatter.
fn without_frontmatter(source: &mut SourceFile<'_>, top: usize) -> Option<Layout> {
    let text = &source.text[top..];
    let is_wrapped =
        text.starts_with("```") && lines(text).nth(1).is_some_and(|(_, line)| is_dashes(line));
    let (at, message, help) = if "--".starts_with(text.trim()) {
        let help = "write the skill's frontmatter and instructions";
        (0, "the file is cut short", help)
    } else if is_wrapped {
        let help = "remove the fence around the file";
        (0, "the frontmatter is inside a code fence", help)
    } else if let Some((at, _)) = top_lines(text).find(|(_, line)| is_main_key(line)) {
        let help = "write the keys as YAML, between two lines that hold only `---`";
        (at, "this key is outside any frontmatter", help)
    } else {
        return Some(Layout {
            preamble: 0..0,
            yaml: None,
            body: 0..source.text.len(),
        });
    };
    source.error(source.line_at(top + at), message, help);
    None
}
