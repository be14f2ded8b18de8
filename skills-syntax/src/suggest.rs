//! "Did you mean" for keys and names.

/// Advice on a `name` that none of the `known` skills has: the one that was probably meant, or
/// where to look.
pub fn suggest_skill(name: &str, known: &[&str]) -> String {
    let is_in_plugin = |known: &&str| known.split_once(':').is_some_and(|(_, it)| it == name);
    let in_plugins = Vec::from_iter(known.iter().copied().filter(is_in_plugin));
    if !in_plugins.is_empty() {
        return format!("did you mean `{}`?", in_plugins.join("` or `"));
    }
    did_you_mean(name, known).unwrap_or_else(|| "`skills list` shows the names".to_owned())
}

/// Advice on a `key` that is not among the `known` ones: the one that was probably meant, or all.
pub fn suggest_key(key: &str, known: &[&str]) -> String {
    did_you_mean(key, known).unwrap_or_else(|| format!("the keys are `{}`", known.join("`, `")))
}

pub(crate) fn did_you_mean(key: &str, known: &[&str]) -> Option<String> {
    Some(format!("did you mean `{}`?", closest(key, known)?))
}

/// The one of `known` that `key` is probably a misspelling of.
pub fn closest<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    if known.contains(&key) {
        return None;
    }
    let typed = normalize(key);
    let is_near = |known: &&str| {
        let known = normalize(known);
        let edits = if known.len() > 8 { 2 } else { 1 };
        typed.len().abs_diff(known.len()) <= edits && strsim::osa_distance(&typed, &known) <= edits
    };
    known.iter().copied().find(is_near)
}

/// Whether `typed` is `known`, or probably a misspelling of it.
pub(crate) fn resembles(typed: &str, known: &str) -> bool {
    typed == known || closest(typed, &[known]).is_some()
}

/// `key` without its case and separators.
pub(crate) fn normalize(key: &str) -> String {
    key.to_ascii_lowercase().replace(['-', '_', ' '], "")
}
