//! Our tags, and how other text is kept from closing or forging them.

use std::borrow::Cow;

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

/// Undoes [`escape`]. Any other `&lt;` stays.
pub(crate) fn unescape(text: &str) -> String {
    let mut pieces = text.split(ESCAPED);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        text + tag(piece).map_or(ESCAPED, |_| "<") + piece
    })
}

/// Whether [`escape`] may have changed this text.
pub(crate) fn has_escaped(text: &str) -> bool {
    text.split(ESCAPED).skip(1).any(|rest| tag(rest).is_some())
}

/// The position of each `<` that opens or closes one of our tags, with the tag.
pub(crate) fn find(text: &str) -> impl Iterator<Item = (usize, &'static str)> {
    memchr::memchr_iter(b'<', text.as_bytes()).filter_map(|at| Some((at, tag(&text[at + 1..])?)))
}

/// Which of our tags follows a `<`. As lenient as a model is: it would take `< /Skill_Instructions >`
/// for our tag too.
pub(crate) fn tag(after_bracket: &str) -> Option<&'static str> {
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
