//! "Did you mean" for keys and names.

/// Advice on a `name` that none of the `known` skills has: the one that was probably meant, or
/// where to look.
pub fn suggest_skill(name: &str, known: &[&str]) -> String {
    match near_miss(name, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`skills list` shows the names".to_owned(),
    }
}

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
