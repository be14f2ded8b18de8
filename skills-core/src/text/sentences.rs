//! Tells the parts of a description that say when to use a skill from those that say when not.

/// A sentence of a description.
pub(crate) struct Sentence<'a> {
    /// The part about the skill itself.
    pub(crate) claim: &'a str,
    /// The rest, of the kind "do not use for X" or "for X, see Y".
    pub(crate) exclusion: &'a str,
}

/// `is_skill` says whether the library has a skill of some name.
pub(crate) fn split(text: &str, is_skill: impl Fn(&str) -> bool) -> Vec<Sentence<'_>> {
    let bytes = text.as_bytes();
    let mut sentences = Vec::new();
    let (mut start, mut at) = (0, 0);
    let (mut exclusion, mut is_in_excluded_list) = (None, false);
    while at < bytes.len() {
        at += 1;
        let (ends, opens_clause) = match (bytes[at - 1], bytes.get(at)) {
            (_, None) => (true, false),
            // A description may be wrapped in the middle of a sentence.
            (b'\n', Some(next)) => (
                !next.is_ascii_lowercase() || text[..at].ends_with(".\n"),
                false,
            ),
            (b'.', Some(b' ')) => (!is_abbreviation(&text[..at], &text[at + 1..]), false),
            // An exclusion in brackets ends with them, and the claim goes on.
            (b')', _) => (
                exclusion.is_some_and(|it: usize| bytes[it - 1] == b'('),
                false,
            ),
            (b';' | b'(', _) => (false, true),
            (b',', _) => (false, opens_with(&text[at..], "but not ")),
            (0x82, _) => (bytes[..at].ends_with("。".as_bytes()), false),
            (0x94, _) => (false, bytes[..at].ends_with("—".as_bytes())),
            _ => continue,
        };
        if opens_clause && exclusion.is_none() && is_negative(&text[at..]) {
            exclusion = Some(at);
        }
        if ends {
            let sentence = &text[start..at];
            // A list after "Do not use for:" goes on until a line starts without a bullet.
            let is_item = ["- ", "* ", "• "].iter().any(|it| opens_with(sentence, it));
            is_in_excluded_list &= is_item || !text[..start].ends_with('\n');
            // The first sentence says what the skill is for, however it is put.
            let is_exclusion = is_in_excluded_list
                || start > 0 && (is_negative(sentence) || is_redirection(sentence, &is_skill));
            is_in_excluded_list |= is_exclusion && sentence.trim_end().ends_with(':');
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

/// Whether the full stop that ends `before` leaves the sentence open.
fn is_abbreviation(before: &str, after: &str) -> bool {
    let word = before.rsplit([' ', '(']).next().unwrap_or_default();
    ["e.g.", "i.e.", "vs.", "incl."].contains(&word)
        || word == "etc." && after.starts_with(char::is_lowercase)
}

/// Whether a clause limits the use of the skill. "Never lose photos" does not.
fn is_negative(clause: &str) -> bool {
    const NEGATIONS: [&str; 6] = [
        "do not ",
        "don't ",
        "don’t ",
        "does not ",
        "doesn't ",
        "never ",
    ];
    const USES: [&str; 13] = [
        "use", "trigger", "invoke", "activate", "load", "select", "apply", "fire", "route",
        "cover", "handle", "include", "for ",
    ];
    const OPENINGS: [&str; 6] = [
        "not ",
        "skip for ",
        "skip if ",
        "skip when ",
        "skip this",
        "skip:",
    ];
    let clause = clause.trim_ascii_start();
    let clause = clause.strip_prefix("but ").unwrap_or(clause);
    let denies_use = |negation: &&str| {
        opens_with(clause, negation)
            && USES
                .iter()
                .any(|verb| opens_with(&clause[negation.len()..], verb))
    };
    NEGATIONS.iter().any(denies_use)
        || OPENINGS.iter().any(|opening| opens_with(clause, opening))
            && !["not only ", "not just ", "not sure ", "not limited "]
                .iter()
                .any(|it| opens_with(clause, it))
}

/// Whether a sentence sends a topic elsewhere. "For slow queries, use EXPLAIN" does not.
fn is_redirection(sentence: &str, is_skill: impl Fn(&str) -> bool) -> bool {
    if !opens_with(sentence, "for ") || sentence.contains("use this") {
        return false;
    }
    let names_a_skill = |(_, target): (&str, &str)| {
        let mut words = target.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
        words.any(|word| word == "skill" || word == "instead" || is_skill(word))
    };
    // After a comma, "see" is a command. In "for when users see errors" it is not.
    [", see ", "→", "->"].iter().any(|it| sentence.contains(it))
        || [" see ", " use "]
            .iter()
            .any(|verb| sentence.split_once(verb).is_some_and(names_a_skill))
}

pub(super) fn opens_with(text: &str, opening: &str) -> bool {
    let start = text.as_bytes().trim_ascii_start().get(..opening.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(opening.as_bytes()))
}
