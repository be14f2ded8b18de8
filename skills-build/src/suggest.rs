//! "Did you mean" for keys.

/// The one of `known` that `key` is probably a misspelling of.
pub(crate) fn near_miss<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    let plain = |key: &str| key.to_lowercase().replace(['-', '_', ' '], "");
    let typed = plain(key);
    let is_near = |known: &&str| {
        let known = plain(known);
        let slips = if known.len() > 8 { 2 } else { 1 };
        typed.len().abs_diff(known.len()) <= slips && strsim::osa_distance(&typed, &known) <= slips
    };
    if known.contains(&key) {
        None
    } else {
        known.iter().copied().find(is_near)
    }
}
