//! Separates what a message asks for from what was pasted into it.

use super::markdown::outside_fences;
use super::words::{self, Word};

/// A message of up to this many bytes is read whole.
const SHORT: usize = 600;
/// Past this many bytes, a message is mostly paste, and only its ends are read.
const LONG: usize = 8 * 1024;
/// How many bytes of each end of a long message can be its request.
const END: usize = 800;
/// The most bytes of a request that follows its paste.
const CLOSING: usize = 400;
/// So many lines in a row that are not prose are a paste.
const PASTED_LINES: usize = 4;

/// Calls `each` with the words of a message that routing reads.
#[inline]
pub(crate) fn for_each_word(message: &str, mut each: impl FnMut(Word<'_>)) {
    /// With this many, the sum of their hits' weights times impacts fits a score's 32 bits.
    const MOST_WORDS: usize = 1500;
    let mut count = 0;
    for_each_part(message, |part| {
        words::split(part, |word| {
            count += 1;
            if count <= MOST_WORDS {
                each(word);
            }
        });
    });
}

/// Calls `each` with the parts of a message that make up its request: a few kilobytes at most.
#[inline]
fn for_each_part<'a>(message: &'a str, mut each: impl FnMut(&'a str)) {
    if message.len() <= SHORT {
        return each(message);
    }
    let mut parts = if message.len() <= LONG {
        prose(message)
    } else {
        ends(message)
    };
    if parts.is_empty() {
        // With nothing but a paste to go by, its start is the best guess.
        parts.push(&message[..message.floor_char_boundary(SHORT)]);
    }
    parts.into_iter().for_each(each);
}

/// The lines outside code fences and runs of data.
fn prose(message: &str) -> Vec<&str> {
    let lines = outside_fences(message).filter(|line| !line.trim().is_empty());
    let lines: Vec<_> = lines.map(|line| (line, is_prose(line))).collect();
    let mut parts = Vec::new();
    for run in lines.chunk_by(|a, b| a.1 == b.1) {
        let (first, is_prose) = run[0];
        let is_paste = run.len() >= PASTED_LINES || run.iter().any(|(line, _)| line.len() > SHORT);
        if is_prose || !is_paste {
            parts.extend(run.iter().map(|&(line, _)| line));
        } else {
            cut_at_introduction(&mut parts);
            parts.extend(introduction(first));
        }
    }
    parts
}

/// Given the lines before a paste, drops those that only look like prose: the last few, if they
/// come after a colon.
fn cut_at_introduction(parts: &mut Vec<&str>) {
    let last_few = parts.len().saturating_sub(PASTED_LINES)..parts.len();
    if let Some((at, words)) = last_few
        .rev()
        .find_map(|at| Some((at, introduction(parts[at])?)))
    {
        parts.truncate(at);
        parts.push(words);
    }
}

/// The words before the colon in `Review this: …`. One word alone is a label, as in `Date: …`.
fn introduction(line: &str) -> Option<&str> {
    let line = line[..line.floor_char_boundary(SHORT)].trim_end();
    let before = line
        .split_once(": ")
        .or_else(|| line.split_once('：'))
        .map(|(before, _)| before);
    let words = line.strip_suffix([':', '：']).or(before)?;
    (is_prose(words) && (words.contains(' ') || !words.is_ascii())).then_some(words)
}

/// The opening of a long message, up to its paste, and its closing after that.
fn ends(message: &str) -> Vec<&str> {
    let message = message.trim();
    let head = &message[..message.floor_char_boundary(END)];
    let tail = &message[message.ceil_char_boundary(message.len().saturating_sub(END))..];
    let mut parts = opening(head);
    parts.extend(closing(tail));
    parts
}

fn opening(head: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut lines = head
        .lines()
        .filter(|line| !line.trim().is_empty())
        .peekable();
    while let Some(line) = lines.next() {
        if let Some(words) = introduction(line) {
            parts.push(words);
            break;
        }
        if !is_prose(line) || lines.peek().is_some_and(|next| start_alike(line, next)) {
            break;
        }
        parts.push(line);
    }
    parts
}

/// The last lines, if a blank line or a line of data sets them apart from the paste; or else the
/// last line or sentence. Either must be too short to be a paragraph of an article.
fn closing(tail: &str) -> Vec<&str> {
    let Some((_, whole_lines)) = tail.split_once('\n') else {
        let last = tail
            .rsplit_once(". ")
            .or_else(|| tail.rsplit_once(['}', ']', '>', '。']));
        return Vec::from_iter(
            last.map(|(_, last)| last.trim_start())
                .filter(|last| is_prose(last)),
        );
    };
    let lines: Vec<_> = whole_lines.lines().collect();
    let is_pasted =
        |&at: &usize| !is_prose(lines[at]) || at > 0 && start_alike(lines[at], lines[at - 1]);
    let start = (0..lines.len())
        .rfind(is_pasted)
        .map_or(lines.len().saturating_sub(1), |at| at + 1);
    let length: usize = lines[start..].iter().map(|line| line.len()).sum();
    if length <= CLOSING {
        lines[start..].to_vec()
    } else {
        Vec::new()
    }
}

/// Lines of a log or a table start alike; those that people write seldom do.
fn start_alike(one: &str, other: &str) -> bool {
    const ALIKE: usize = 5;
    one.len() >= ALIKE && one.as_bytes().get(..ALIKE) == other.as_bytes().get(..ALIKE)
}

/// Whether a line reads like a sentence, a heading or a list item, rather than code or a log.
fn is_prose(line: &str) -> bool {
    let text = ["- ", "* ", "# ", "## ", "### "]
        .iter()
        .find_map(|mark| line.trim_start().strip_prefix(mark));
    let text = text
        .unwrap_or(line)
        .trim_start_matches(['*', '"', '`', '$']);
    let text = match text.split_once(". ") {
        Some((number, item)) if number.parse::<u8>().is_ok() => item.trim_start_matches(['*', '`']),
        _ => text,
    };
    let is_wordy =
        |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii() || b" ,'?".contains(byte);
    let first_word = text.split([' ', ':']).next().unwrap_or_default();
    text.starts_with(char::is_alphabetic)
        && ![
            "TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL",
        ]
        .contains(&first_word)
        && !text.starts_with("diff --")
        && !text.ends_with([';', '{', '}'])
        && text.bytes().filter(is_wordy).count() * 5 >= text.len() * 4
}
