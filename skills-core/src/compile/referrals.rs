//! "For invoices, see billing", in the description of one skill, is evidence for another.

use crate::Definition;
use crate::text::sentences;

/// For each of the skills, which are sorted by name, what the others send to it.
pub(super) fn collect(skills: &[&Definition]) -> Vec<String> {
    let mut referrals = vec![String::new(); skills.len()];
    for (from, skill) in skills
        .iter()
        .enumerate()
        .filter(|(_, skill)| !skill.hidden_from_model)
    {
        let sentences = [&skill.description, &skill.when_to_use].map(|text| sentences::split(text));
        let exclusions = sentences
            .iter()
            .flatten()
            .map(|sentence| sentence.exclusion);
        for exclusion in exclusions.filter(|exclusion| !exclusion.is_empty()) {
            for (topic, to) in pointers(exclusion, skills)
                .into_iter()
                .filter(|&(_, to)| to != from && is_always_beside(skill, skills[to]))
            {
                referrals[to].extend([topic, "\n"]);
            }
        }
    }
    referrals
}

/// Whether every view by category or by tag that shows `to` also shows `from`. Tenants that share
/// a library must not steer each other's routing.
fn is_always_beside(from: &Definition, to: &Definition) -> bool {
    let has = |tag: &String| {
        from.tags
            .iter()
            .any(|own| own.to_lowercase() == tag.to_lowercase())
    };
    from.root == to.root && from.category == to.category && to.tags.iter().all(has)
}

/// Each skill that an exclusion names, with the words that lead up to its name.
fn pointers<'a>(exclusion: &'a str, skills: &[&Definition]) -> Vec<(&'a str, usize)> {
    let bytes = exclusion.as_bytes();
    let (mut found, mut topic, mut at) = (Vec::new(), 0, 0);
    while at < bytes.len() {
        let start = at;
        while at < bytes.len()
            && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_')
        {
            at += 1;
        }
        if at > start {
            let (lead, name) = (&exclusion[topic..start], &exclusion[start..at]);
            // A name that is a plain word must be pointed at, or it may be just that word.
            let is_pointed_at = || {
                ["see ", "use ", "→", "→ ", "-> ", "`"]
                    .iter()
                    .any(|end| lead.ends_with(end))
            };
            if (name.contains('-') || is_pointed_at())
                && let Ok(skill) = skills.binary_search_by(|skill| skill.name.as_str().cmp(name))
            {
                found.push((lead, skill));
                topic = at;
            }
        }
        at += 1;
    }
    found
}
