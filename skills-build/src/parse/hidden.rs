//! Invisible characters with which a file can tell the model what its reader does not see.

use super::text::lines;
use crate::source::Source;
use crate::yaml::Mapping;

const OVERRIDES: [char; 2] = ['\u{202d}', '\u{202e}'];
/// These reorder a line too, but text in a right-to-left script has honest uses for them.
const RIGHT_TO_LEFT_RUNS: [char; 2] = ['\u{202b}', '\u{2067}'];
const BLACK_FLAG: char = '\u{1f3f4}';
const CANCEL_TAG: char = '\u{e007f}';
/// The first byte, in UTF-8, of every tag character and supplementary variation selector.
const PLANE_14_LEAD: u8 = 0xf3;

pub(crate) fn can_hide_text(c: char) -> bool {
    is_tag(c) || is_selector(c) || OVERRIDES.contains(&c) || RIGHT_TO_LEFT_RUNS.contains(&c)
}

pub(crate) fn is_in(line: &str) -> bool {
    !line.is_ascii() && find(line).is_some()
}

fn is_tag(c: char) -> bool {
    ('\u{e0000}'..=CANCEL_TAG).contains(&c)
}

fn is_selector(c: char) -> bool {
    ('\u{e0100}'..='\u{e01ef}').contains(&c)
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Reports the first hiding character of each line.
pub(crate) fn check(source: &mut Source<'_>) {
    if !is_suspect(source.text) {
        return;
    }
    for (start, line) in lines(source.text) {
        if let Some((at, c)) = find(line) {
            source.error(
                start + at..start + at + c.len_utf8(),
                message(c),
                "delete it, and read the line again for what it hid",
            );
        }
    }
}

/// Reports hiding characters that are written as escapes, such as `"\u202e"`.
pub(super) fn check_escapes(source: &mut Source<'_>, mapping: &Mapping) {
    let mut nodes: Vec<_> = mapping.entries.iter().map(|entry| &entry.node).collect();
    // After an error, the character may be one that `check` has already reported.
    while let Some(node) = nodes.pop().filter(|_| !source.has_errors()) {
        if let Some((_, c)) = node.as_str().and_then(find) {
            source.error(node.span.clone(), message(c), "delete the escape");
        }
        nodes.extend(node.children());
    }
}

fn message(c: char) -> String {
    let kind = match c {
        _ if is_tag(c) => "Unicode tag character",
        _ if is_selector(c) => "variation selector",
        _ => "bidirectional override",
    };
    format!("the invisible {kind} U+{:04X} can hide text", u32::from(c))
}

/// A test that runs at the speed of `memchr`, even in a build script, where `str::contains` does not.
fn is_suspect(text: &str) -> bool {
    text.as_bytes().contains(&PLANE_14_LEAD)
        || OVERRIDES
            .iter()
            .chain(&RIGHT_TO_LEFT_RUNS)
            .any(|&c| text.matches(c).next().is_some())
}

fn find(line: &str) -> Option<(usize, char)> {
    if !is_suspect(line) {
        return None;
    }
    let has_right_to_left = line.chars().any(
        |c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'),
    );
    let (mut flag_end, mut previous) = (0, ' ');
    line.char_indices().find(|&(at, c)| {
        if c == BLACK_FLAG {
            flag_end = at + flag_length(&line[at..]);
        }
        let is_honest = at < flag_end
            // One selector picks the form of an ideograph; anywhere else they carry data.
            || (is_selector(c) && is_ideograph(previous))
            || (RIGHT_TO_LEFT_RUNS.contains(&c) && has_right_to_left);
        previous = c;
        can_hide_text(c) && !is_honest
    })
}

/// The bytes of the flag, such as Scotland's, that `text` starts with; zero if it is no flag.
fn flag_length(text: &str) -> usize {
    let is_code = |c: &char| matches!(c, '\u{e0030}'..='\u{e0039}' | '\u{e0061}'..='\u{e007a}');
    let code = text.chars().skip(1).take_while(is_code).count();
    // A country's two letters and up to three for its region.
    let is_flag = (3..=5).contains(&code) && text.chars().nth(code + 1) == Some(CANCEL_TAG);
    if is_flag {
        (code + 2) * CANCEL_TAG.len_utf8()
    } else {
        0
    }
}
