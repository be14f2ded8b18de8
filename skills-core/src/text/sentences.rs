//! Tells the parts of a description that say when to use a skill from those that say when not.

/// A sentence of a description.
pub(crate) struct Sentence<'a> {
    /// The part about the skill itself.
    pub(crate) claim: &'a str,
    /// The rest, of the kind "do not use for X" or "for X, see Y".
    pub(crate) exclusion: &'a str,
}

pub(crate) fn split(text: &str) -> Vec<Sentence<'_>> {
    let bytes = text.as_bytes();
    let mut sentences = Vec::new();
    let (mut start, mut at) = (0, 0);
    let mut exclusion = None;
    while at < bytes.len() {
        at += 1;
        let (ends, opens_clause) = match (bytes[at - 1], bytes.get(at)) {
            (b'\n', _) | (b'.', Some(b' ')) | (_, None) => (true, false),
            (b';' | b'(', _) => (false, true),
            (0x82, _) => (bytes[..at].ends_with("。".as_bytes()), false),
            (0x94, _) => (false, bytes[..at].ends_with("—".as_bytes())),
            _ => continue,
        };
        if opens_clause && exclusion.is_none() && is_negative(&text[at..]) {
            exclusion = Some(at);
        }
        if ends {
            let sentence = &text[start..at];
            // A description cannot open with an exclusion: "Never lose a file again."
            let is_exclusion = start > 0 && (is_negative(sentence) || is_redirection(sentence));
            let claim_ends = if is_exclusion {
                start
            } else {
                exclusion.unwrap_or(at)
            };
            sentences.push(Sentence {
                claim: &text[start..claim_ends],
                exclusion: &text[claim_ends..at],
            });
            (start, exclusion) = (at, None);
        }
    }
    sentences
}

fn is_negative(clause: &str) -> bool {
    const OPENINGS: [&str; 8] = [
        "not ",
        "do not ",
        "don't ",
        "don’t ",
        "does not ",
        "never ",
        "skip ",
        "refuse ",
    ];
    OPENINGS.iter().any(|opening| opens_with(clause, opening))
}

fn is_redirection(sentence: &str) -> bool {
    let pointers = [" see ", ", use ", " instead", "→", "->"];
    opens_with(sentence, "for ")
        && pointers.iter().any(|pointer| sentence.contains(pointer))
        && !sentence.contains("use this")
}

fn opens_with(text: &str, opening: &str) -> bool {
    let start = text.as_bytes().trim_ascii_start().get(..opening.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(opening.as_bytes()))
}
