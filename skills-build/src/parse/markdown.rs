//! The little of Markdown's block structure that skills depend on.
//!
//! Build scripts run unoptimised, where a full parse of every body would take most of the time.

use super::text::{lines, unwrap_lines};

/// The lines outside code fences, with their offsets. Each line of a fence counts as blank.
pub(super) fn prose_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut open: Option<Fence<'_>> = None;
    lines(text).map(move |(at, line)| {
        match (&open, Fence::starting(line)) {
            (None, None) => return (at, line),
            (None, fence) => open = fence,
            (Some(opening), Some(fence)) if fence.closes(opening) => open = None,
            (Some(_), _) => {}
        }
        (at, "")
    })
}

struct Fence<'a> {
    indent: usize,
    marks: &'a str,
    info: &'a str,
}

impl<'a> Fence<'a> {
    fn starting(line: &'a str) -> Option<Self> {
        let text = line.trim_ascii_start();
        let text = match text.as_bytes() {
            [b'`' | b'~', ..] => text,
            [b'-' | b'*' | b'+' | b'0'..=b'9', ..] => list_item(text)?,
            _ => return None,
        };
        let mark = match text.as_bytes() {
            [b'`', b'`', b'`', ..] => '`',
            [b'~', b'~', b'~', ..] => '~',
            _ => return None,
        };
        let info = text.trim_start_matches(mark);
        let marks = &text[..text.len() - info.len()];
        (mark == '~' || !info.contains('`')).then_some(Self {
            indent: line.len() - text.len(),
            marks,
            info,
        })
    }

    fn closes(&self, opening: &Self) -> bool {
        self.marks.starts_with(opening.marks)
            && self.info.trim().is_empty()
            && self.indent < opening.indent + 4
    }
}

/// The level and text of a `#` heading.
pub(super) fn heading(line: &str) -> Option<(usize, &str)> {
    let marked = line.trim_start_matches(' ');
    let text = marked.trim_start_matches('#');
    let level = marked.len() - text.len();
    let is_heading = line.len() - marked.len() < 4
        && (1..=6).contains(&level)
        && text.chars().next().is_none_or(char::is_whitespace);
    is_heading.then(|| (level, text.trim().trim_end_matches('#').trim_end()))
}

/// The text of a bulleted or numbered item.
pub(super) fn list_item(line: &str) -> Option<&str> {
    let line = line.trim_ascii_start();
    let text = match line.as_bytes().first()? {
        b'0'..=b'9' => line
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .strip_prefix(['.', ')']),
        _ => line.strip_prefix(['-', '*', '+', '•', '–']),
    }?;
    text.chars()
        .next()
        .is_none_or(char::is_whitespace)
        .then(|| text.trim_start())
}

/// Whether a line is a rule, or the underline of a heading.
pub(super) fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3
        && ['-', '=', '*', '_']
            .iter()
            .any(|&mark| line.trim_matches([mark, ' ']).is_empty())
}

/// What follows the blank space and comments at the start of `text`.
pub(super) fn skip_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    let comment = |text: &str, (open, close)| {
        Some(
            text.strip_prefix::<&str>(open)?
                .split_once::<&str>(close)?
                .1
                .len(),
        )
    };
    while let Some(left) = [("<!--", "-->"), ("/*", "*/")]
        .into_iter()
        .find_map(|marks| comment(rest, marks))
    {
        rest = rest[rest.len() - left..].trim_start();
    }
    rest
}

/// The first run of prose, past any headings, comments, badges, tables and code.
pub(super) fn first_paragraph(body: &str) -> Option<String> {
    let mut paragraph = String::new();
    let mut in_comment = false;
    for (_, line) in prose_lines(skip_comments(body)) {
        let text = line.trim().trim_start_matches('>').trim_start();
        in_comment |= text.starts_with("<!--");
        let is_markup = ["<", "![", "[![", "|"]
            .iter()
            .any(|start| text.starts_with(start));
        if is_rule(line) && paragraph.lines().count() == 1 && text.starts_with('=') {
            paragraph.clear();
        } else if !(in_comment
            || is_markup
            || text.is_empty()
            || is_rule(line)
            || heading(line).is_some())
        {
            paragraph.extend([text, "\n"]);
        } else if !paragraph.is_empty() {
            break;
        }
        in_comment &= !text.contains("-->");
    }
    Some(unwrap_lines(&paragraph)).filter(|text| !text.is_empty())
}
