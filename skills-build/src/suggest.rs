//! "Did you mean" for keys.

/// The one of `known` that `key` is probably a misspelling of.
pub(crate) fn near_miss<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    if known.contains(&key) {
        return None;
    }
    let typed = plain(key);
    let is_near = |known: &&str| {
        let known = plain(known);
        let slips = if known.len() > 8 { 2 } else { 1 };
        typed.len().abs_diff(known.len()) <= slips && strsim::osa_distance(&typed, &known) <= slips
    };
    known.iter().copied().find(is_near)
}

/// `key` without its case and separators.
pub(crate) fn plain(key: &str) -> String {
    key.to_ascii_lowercase().replace(['-', '_', ' '], "")
}
