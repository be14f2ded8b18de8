//! Splits text into words.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::hash;

/// How a word stands to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    /// It follows the end of a sentence.
    Sentence,
    /// It starts the text, a line or a clause.
    First,
    /// It follows directly, so the two form a pair.
    Next,
    /// It spells the last few words again, as `GitHub` does after `Git` and `Hub`.
    Alias,
}

/// One word of a text.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    /// Normalised, except for the case of ASCII letters.
    pub(crate) text: &'a [u8],
    pub(crate) hash: u64,
    /// The hash before its last step, to which more letters can be added.
    pub(super) state: u64,
    pub(crate) link: Link,
    /// Whether it is one part of a word in camel case, which follows as an alias.
    pub(crate) is_part: bool,
}

impl<'a> Word<'a> {
    fn new(text: &'a str, link: Link) -> Self {
        let state = hash::extend(hash::WORD_START, text.as_bytes());
        Self {
            text: text.as_bytes(),
            hash: hash::mix(state),
            state,
            link,
            is_part: false,
        }
    }

    /// Whether it is in a script without spaces.
    pub(crate) fn is_unspaced(self) -> bool {
        let first = || str::from_utf8(self.text).ok()?.chars().next();
        !self.text.is_ascii() && first().map(Script::of) == Some(Script::Unspaced)
    }
}

const SPACE: u8 = 0;
const BREAK: u8 = 1;
/// Ends a sentence, if a space follows.
const STOP: u8 = 2;
const WIDE: u8 = 3;
/// A small letter or a digit.
const LOWER: u8 = 4;
/// The only class with this bit.
const UPPER: u8 = 8;

static CLASS: [u8; 256] = {
    let mut classes = [SPACE; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'0'..=b'9' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'\n' | b',' | b';' | b'|' => BREAK,
            b'.' | b'?' | b'!' => STOP,
            0x80.. => WIDE,
            _ => SPACE,
        };
        byte += 1;
    }
    classes
};

/// Calls `each` with every word of `text`, in order.
#[inline]
pub(crate) fn split(text: &str, mut each: impl FnMut(Word<'_>)) {
    let bytes = text.as_bytes();
    let (mut at, mut link) = (0, Link::First);
    while at < bytes.len() {
        let class = CLASS[bytes[at] as usize];
        if class < WIDE {
            at += 1;
            if class == STOP && at < bytes.len() && bytes[at] <= b' ' {
                link = Link::Sentence;
            } else if class == BREAK && link != Link::Sentence {
                link = Link::First;
            }
            continue;
        }
        // One pass hashes the word and notes whether it has a capital.
        let (start, mut state, mut classes) = (at, hash::WORD_START, 0);
        while at < bytes.len() && CLASS[bytes[at] as usize] >= LOWER {
            classes |= CLASS[bytes[at] as usize];
            state = hash::step(state, bytes[at] | 0x20);
            at += 1;
        }
        if at < bytes.len() && bytes[at] >= 0x80 {
            while at < bytes.len() && CLASS[bytes[at] as usize] >= WIDE {
                at += 1;
            }
            link = split_unicode(&text[start..at], link, &mut each);
            continue;
        }
        if at < bytes.len() && (bytes[at] == b'+' || bytes[at] == b'#') {
            for &sign in language_suffix(&bytes[at..]) {
                state = hash::step(state, sign);
                at += 1;
            }
        }
        if classes & UPPER != 0 && bytes[start + 1..at].iter().any(u8::is_ascii_uppercase) {
            link = split_camel_case(&text[start..at], link, &mut each);
        }
        let (text, hash) = (&bytes[start..at], hash::mix(state));
        each(Word {
            text,
            hash,
            state,
            link,
            is_part: false,
        });
        link = Link::Next;
    }
}

/// The signs that end `C++` and `C#`, but not those inside `a+b` or `page#top`.
fn language_suffix(rest: &[u8]) -> &[u8] {
    match rest {
        [b'+', b'+', ..] => b"++",
        [b'#', next, ..] if next.is_ascii_alphanumeric() => b"",
        [b'#', ..] => b"#",
        _ => b"",
    }
}

fn emit(text: &str, link: Link, each: &mut dyn FnMut(Word<'_>)) {
    each(Word::new(text, link));
}

/// Emits the parts of `parseHTTPHeader`, if it has several. Returns the link of the whole.
fn split_camel_case(word: &str, mut link: Link, each: &mut dyn FnMut(Word<'_>)) -> Link {
    let mut emit_part = |text, link| {
        each(Word {
            is_part: true,
            ..Word::new(text, link)
        })
    };
    let mut start = 0;
    for at in 1..word.len() {
        let starts_part = match word.as_bytes()[at - 1..] {
            [b'a'..=b'z', b'A'..=b'Z', ..] => true,
            // Two small letters, so that `APIs` stays whole.
            [_, b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..] => true,
            _ => false,
        };
        if starts_part {
            emit_part(&word[start..at], link);
            (start, link) = (at, Link::Next);
        }
    }
    if start == 0 {
        return link;
    }
    emit_part(&word[start..], link);
    Link::Alias
}

/// Splits a run with characters outside ASCII. Returns the link of the word after it.
fn split_unicode(run: &str, mut link: Link, each: &mut dyn FnMut(Word<'_>)) -> Link {
    let folded = fold(run);
    let mut rest = folded.as_str();
    while let Some(first) = rest.chars().next() {
        let script = Script::of(first);
        let end = rest.find(|c| Script::of(c) != script);
        let piece;
        (piece, rest) = rest.split_at(end.unwrap_or(rest.len()));
        match script {
            Script::None if matches!(piece, "’" | " ") => continue,
            Script::None => {}
            Script::Unspaced => split_unspaced(piece, each),
            Script::Spaced if piece.is_ascii() => {
                let link = split_camel_case(piece, link, each);
                emit(piece, link, each);
            }
            Script::Spaced => emit(&piece.to_lowercase(), link, each),
        }
        link = match script {
            Script::Spaced => Link::Next,
            _ => Link::First,
        };
    }
    link
}

/// Compatibility forms become plain ones, and accents go, since people often type without them.
fn fold(run: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    let is_plain = |c| matches!(c, '\0'..='\x7F' | '—' | '’' | '→' | '。' | '、' | 'ぁ'..='ゖ' | 'ァ'..='ー' | '一'..='鿿');
    if run.chars().all(is_plain) {
        return run.to_owned();
    }
    run.nfkd().filter(|c| !is_accent(c)).nfc().collect()
}

/// Without spaces to go by, every two adjacent characters count as a word.
fn split_unspaced(piece: &str, each: &mut dyn FnMut(Word<'_>)) {
    let mut characters = piece.char_indices().skip(1).peekable();
    if characters.peek().is_none() {
        emit(piece, Link::First, each);
    }
    let mut start = 0;
    for (at, second) in characters {
        emit(&piece[start..at + second.len_utf8()], Link::First, each);
        start = at;
    }
}

/// How a character's script marks the ends of words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    /// Punctuation and symbols.
    None,
    Spaced,
    /// Chinese, Japanese, Korean (which attaches its particles), Thai, Lao, Burmese and Khmer.
    Unspaced,
}

impl Script {
    pub(crate) fn of(c: char) -> Self {
        match c as u32 {
            0x30FB => Self::None,
            0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF => Self::Unspaced,
            0x3041..=0x30FF | 0x3400..=0x9FFF | 0xAC00..=0xD7AF | 0x2_0000..=0x3_FFFF => {
                Self::Unspaced
            }
            0x2000..=0x206F | 0x2190..=0x2BFF | 0xFE00..=0xFE0F => Self::None,
            _ if c.is_alphanumeric() || is_combining_mark(c) => Self::Spaced,
            _ => Self::None,
        }
    }
}
