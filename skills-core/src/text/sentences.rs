//! Tells the sentences of a description that say when to use a skill from those that say when not.

/// The sentences of `text`, with their closing punctuation.
pub(crate) fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['\n', '。'])
        .flat_map(|line| line.split_inclusive(". "))
}

/// Whether a sentence is of the kind "Do not use for X" or "For X, see Y".
pub(crate) fn is_exclusion(sentence: &str) -> bool {
    const OPENINGS: [&str; 6] = ["not ", "do not ", "don't ", "does not ", "never ", "skip "];
    let sentence = sentence.trim_start().to_ascii_lowercase();
    OPENINGS.iter().any(|opening| sentence.starts_with(opening))
        || sentence.starts_with("for ")
            && (sentence.contains(" see ") || sentence.contains(", use "))
}
