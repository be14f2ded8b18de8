//! Our tags, and how other text is kept from closing or forging them.

use std::borrow::{Borrow, Cow};
use std::cell::OnceCell;

pub(crate) const CATALOG: &str = "available_skills";
pub(crate) const INSTRUCTIONS: &str = "skill-instructions";
pub(crate) const RUNTIME_CONTEXT: &str = "skills_runtime_context";
pub(crate) const POINTERS: &str = "routed_skills";
pub(crate) const INVOCATION: &str = "skill_invocation_packet";
pub(crate) const PAYLOAD: &str = "task_payload";

/// How the attributes of a [`PAYLOAD`] tag start.
pub(crate) const PAYLOAD_ATTRIBUTE: &str = " for_expanded_skills=";

/// Follows the person's words in a turn that mentions a skill.
pub(crate) const PAYLOAD_END: &str = "\n</task_payload>";

pub(crate) const ALL: [&str; 6] = [
    CATALOG,
    INSTRUCTIONS,
    RUNTIME_CONTEXT,
    POINTERS,
    INVOCATION,
    PAYLOAD,
];

/// What stands for the `<` of a tag that we did not write.
pub(crate) const ESCAPED: &str = "&lt;";

/// Escapes each of our tags. All other text, other markup included, stays.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    let mut escaped = String::new();
    let mut copied = 0;
    for (at, _) in find(text) {
        escaped.extend([&text[copied..at], ESCAPED]);
        copied = at + 1;
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    Cow::Owned(escaped + &text[copied..])
}

/// The position of each `<` that opens or closes one of our tags, with the tag.
pub(crate) fn find(text: &str) -> impl Iterator<Item = (usize, &'static str)> {
    memchr::memchr_iter(b'<', text.as_bytes()).filter_map(|at| Some((at, tag(&text[at + 1..])?)))
}

/// One of our tags in a message of several parts.
pub(crate) struct Found {
    /// Counted from the message's first part.
    pub(crate) part: usize,
    pub(crate) at: usize,
    pub(crate) tag: &'static str,
}

/// Each tag in a message that starts with `bracket`, which is `<` or [`ESCAPED`].
///
/// Providers join the parts, so a tag may begin in one and end in another. A part is also read alone,
/// since added text may come between it and the next.
pub(crate) fn find_in_parts(parts: &[impl Borrow<str>], bracket: &str) -> Vec<Found> {
    let joined = OnceCell::new();
    let (mut found, mut start) = (Vec::new(), 0);
    for (part, text) in parts.iter().map(Borrow::borrow).enumerate() {
        for at in memchr::memchr_iter(bracket.as_bytes()[0], text.as_bytes()) {
            let Some(rest) = text[at..].strip_prefix(bracket) else {
                continue;
            };
            let tag = tag(rest).or_else(|| {
                let joined =
                    (part + 1 < parts.len()).then(|| joined.get_or_init(|| parts.concat()))?;
                tag(&joined[start + at + bracket.len()..])
            });
            found.extend(tag.map(|tag| Found { part, at, tag }));
        }
        start += text.len();
    }
    found
}

/// Whether a message holds one of our tags, escaped or not.
pub(crate) fn occur_in(parts: &[&str]) -> bool {
    let has_bracket = |text: &&str| memchr::memchr2(b'<', b'&', text.as_bytes()).is_some();
    let has_tag = |bracket| !find_in_parts(parts, bracket).is_empty();
    parts.iter().any(has_bracket) && (has_tag("<") || has_tag(ESCAPED))
}

/// Which of our tags follows a `<`. As lenient as a model is: it would take `< /Skill_Instructions >`
/// for our tag too.
fn tag(after_bracket: &str) -> Option<&'static str> {
    let is_padding = |c: char| c == '/' || c.is_whitespace() || is_invisible(c);
    let text = after_bracket.trim_start_matches(is_padding);
    let fold = |c: char| {
        if c == '-' {
            '_'
        } else {
            c.to_ascii_lowercase()
        }
    };
    ALL.into_iter().find(|tag| {
        let mut name = text.chars().filter(|&c| !is_invisible(c)).map(fold);
        tag.chars().all(|c| name.next() == Some(fold(c)))
            && !name
                .next()
                .is_some_and(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// Unicode's default ignorable code points.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(
        u32::from(c),
        0xAD | 0x34F
            | 0x61C
            | 0x115F..=0x1160
            | 0x17B4..=0x17B5
            | 0x180B..=0x180F
            | 0x200B..=0x200F
            | 0x202A..=0x202E
            | 0x2060..=0x206F
            | 0x3164
            | 0xFE00..=0xFE0F
            | 0xFEFF
            | 0xFFA0
            | 0xFFF0..=0xFFF8
            | 0x1BCA0..=0x1BCA3
            | 0x1D173..=0x1D17A
            | 0xE0000..=0xE0FFF
    )
}
