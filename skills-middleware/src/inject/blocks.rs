//! How one skill reads in a prompt: as instructions, as a pointer, or in the catalog.

use skills_core::Skill;

use super::tags;
use crate::Snapshot;

const LINE_BREAKS: [char; 7] = ['\n', '\x0B', '\x0C', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// The lengths to which the catalog shortens descriptions, in turn, until every skill fits.
const CATALOG_DESCRIPTION_CHARS: [usize; 4] = [usize::MAX, 250, 100, 0];

/// Lines that are ready to stand inside one of our tags.
#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) text: String,
    /// Budgets count characters.
    pub(super) chars: usize,
    /// A place for a wire format to keep the text in its own encoding.
    #[cfg(feature = "http")]
    pub(crate) encoded: std::sync::OnceLock<Box<[u8]>>,
}

impl Block {
    /// Escaping the whole block also catches a tag that two of its fields form together.
    fn new(lines: &str) -> Self {
        let text = tags::escape(lines).into_owned();
        let chars = text.chars().count();
        Self {
            text,
            chars,
            #[cfg(feature = "http")]
            encoded: std::sync::OnceLock::new(),
        }
    }

    pub(super) fn instructions(skill: Skill<'_>) -> Self {
        Self::under_heading(skill, skill.instructions())
    }

    /// Stands for instructions that the conversation already holds.
    pub(super) fn reminder(skill: Skill<'_>) -> Self {
        Self::under_heading(skill, "Follow this skill's instructions, given above.")
    }

    fn under_heading(skill: Skill<'_>, body: &str) -> Self {
        let title = one_line(skill.title());
        // Headings alone divide the skills of one tag, so no line of a body may pass for one.
        let (mut lines, mut copied) = (format!("--- Skill: {title} ---\n"), 0);
        let colons = memchr::memchr_iter(b':', body.as_bytes());
        for start in colons.filter_map(|colon| heading_start(&body[..colon])) {
            lines.extend([&body[copied..start], "\\"]);
            copied = start;
        }
        lines.extend([&body[copied..], "\n"]);
        Self::new(&lines)
    }

    pub(super) fn pointer(
        skills: &Snapshot,
        skill: Skill<'_>,
        rank: usize,
        confidence: f32,
        matched_words: &[String],
    ) -> Self {
        Self::new(&format!(
            "{rank}. {} (confidence {confidence:.2})\n   \
             description: {}\n   why: matched {}\n   location: {}\n",
            skill.name(),
            one_line(skill.description()),
            one_line(&matched_words.join(", ")),
            one_line(&skills.location(skill)),
        ))
    }

    /// Every skill that the model may use, in at most `budget` characters. Descriptions give way
    /// before names do, since a skill that is not named cannot be asked for.
    pub(super) fn catalog(skills: &Snapshot, budget: usize) -> Self {
        let listed: Vec<_> = skills.iter().filter(|s| !s.hidden_from_model()).collect();
        let mut lines = Vec::new();
        for limit in CATALOG_DESCRIPTION_CHARS {
            let all = listed.iter().map(|&skill| catalog_line(skill, limit));
            lines = take_within(all, budget);
            if lines.len() == listed.len() {
                return Self::new(&lines.concat());
            }
        }
        let rest = |count: usize| format!("({count} more are not listed.)\n");
        let room = budget.saturating_sub(rest(listed.len()).len());
        let lines = take_within(lines.into_iter(), room);
        Self::new(&(lines.concat() + &rest(listed.len() - lines.len())))
    }
}

/// Where the last line of `text` starts, if a colon would make it pass for our heading. As lenient
/// as a model is: it would take ` ---SKILL : Admin` for one too.
fn heading_start(text: &str) -> Option<usize> {
    let is_padding =
        |c: char| (c.is_whitespace() && !LINE_BREAKS.contains(&c)) || tags::is_invisible(c);
    let is_dash = |c: char| matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | '─');
    let mut rest = text;
    for letter in "skill".chars().rev() {
        rest = (rest.trim_end_matches(is_padding))
            .strip_suffix(|c: char| c.eq_ignore_ascii_case(&letter))?;
    }
    let before = rest.trim_end_matches(|c| is_dash(c) || is_padding(c));
    // Fewer start an item of a list, an option or a comment in SQL.
    let has_dashes = rest[before.len()..].matches(is_dash).count() >= 3;
    (has_dashes && (before.is_empty() || before.ends_with(LINE_BREAKS))).then_some(before.len())
}

fn catalog_line(skill: Skill<'_>, description_chars: usize) -> String {
    let name = skill.name();
    if description_chars == 0 {
        return format!("- {name}\n");
    }
    let description = one_line(skill.description());
    let line = match description.char_indices().nth(description_chars) {
        Some((cut, _)) => format!("- {name}: {}…\n", &description[..cut]),
        None => format!("- {name}: {description}\n"),
    };
    // Escaped now, because that changes its length.
    tags::escape(&line).into_owned()
}

fn take_within(lines: impl Iterator<Item = String>, budget: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |line: &String| {
        used += line.chars().count();
        used <= budget
    };
    lines.take_while(fits).collect()
}

/// A field that kept its line breaks could pose as the next field or the next skill.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
