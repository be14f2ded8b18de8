//! How one skill reads in a prompt: as instructions, as a pointer, or in the catalog.

use std::sync::Arc;

use skills_core::Skill;
use twox_hash::XxHash3_128;

use crate::{Snapshot, placeholders, tags};

const LINE_BREAKS: [char; 7] = ['\n', '\x0B', '\x0C', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// The lengths to which the catalog shortens descriptions, in turn, until every skill fits.
const CATALOG_DESCRIPTION_CHARS: [usize; 4] = [usize::MAX, 250, 100, 0];

/// Starts the instructions of each skill.
pub(super) const HEADING: &str = "--- Skill: ";

const REPLACES: &str = "This version replaces the instructions given earlier for this skill.\n";

/// Lines that are ready to stand inside one of our tags.
#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) text: Arc<str>,
    /// A digest of the text, under which the journal keeps it.
    pub(super) id: u128,
    /// Budgets count characters.
    pub(super) chars: usize,
    pub(super) takes_arguments: bool,
    /// The text as it stands in a JSON string. Escaping 89 KB of blocks again would add half to the
    /// time of a request.
    #[cfg(feature = "http")]
    pub(crate) json: std::sync::OnceLock<Box<[u8]>>,
}

impl Block {
    /// A block with exactly this text, which has been escaped before.
    pub(super) fn restore(text: &str) -> Self {
        Self {
            text: text.into(),
            id: XxHash3_128::oneshot(text.as_bytes()),
            chars: text.chars().count(),
            takes_arguments: placeholders::takes_arguments(text),
            #[cfg(feature = "http")]
            json: std::sync::OnceLock::new(),
        }
    }

    /// Escaping the whole block also catches a tag that two of its fields form together.
    fn new(lines: &str) -> Self {
        Self::restore(&tags::escape(lines))
    }

    /// `$ARGUMENTS` stays in the block, since the journal must hold no user's text.
    pub(super) fn instructions(
        skills: &Snapshot,
        skill: Skill<'_>,
        reader: Option<&str>,
        is_replacement: bool,
    ) -> Self {
        let folder = skills.folder(skill);
        let folder = folder.map(|path| one_line(&path.to_string_lossy()));
        let body =
            placeholders::fill_folder(skill.instructions(), folder.as_deref().unwrap_or("."));
        let replaces = if is_replacement { REPLACES } else { "" };
        let files = files_note(skill, folder.as_deref(), reader);
        Self::under_heading(skill, &[replaces, &files, &body].concat())
    }

    /// Stands for instructions that the conversation already holds.
    pub(super) fn reminder(skill: Skill<'_>) -> Self {
        Self::under_heading(skill, "Follow this skill's instructions, given above.")
    }

    fn under_heading(skill: Skill<'_>, body: &str) -> Self {
        let title = one_line(skill.title());
        Self::new(&format!(
            "{HEADING}{title} ---\n{}\n",
            escape_headings(body)
        ))
    }

    /// The instructions with the user's arguments in them, which stay text.
    pub(super) fn with_arguments(&self, arguments: Option<&str>) -> String {
        let (heading, body) = self.text.split_once('\n').unwrap_or_default();
        let body = escape_headings(&placeholders::fill_arguments(body, arguments));
        format!("{heading}\n{}", tags::escape(&body))
    }

    pub(super) fn pointer(
        skills: &Snapshot,
        skill: Skill<'_>,
        rank: usize,
        confidence: f32,
    ) -> Self {
        let file_name = skill.path().rsplit('/').next().unwrap_or_default();
        let location = match skills.folder(skill) {
            Some(folder) => folder.join(file_name).display().to_string(),
            None => skills.location(skill),
        };
        Self::new(&format!(
            "{rank}. {} (confidence {confidence:.2})\n   description: {}\n   location: {}\n",
            skill.name(),
            one_line(skill.description()),
            one_line(&location),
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

/// Tells the model how to reach a skill's supporting files, if it has any.
fn files_note(skill: Skill<'_>, folder: Option<&str>, reader: Option<&str>) -> String {
    if skill.files().next().is_none() {
        return String::new();
    }
    let place = match folder {
        Some(folder) => format!("are in the folder `{folder}`"),
        None => "are part of this application".to_owned(),
    };
    let way = match (reader, folder) {
        (Some(tool), _) => format!(" To read one, call {tool} with `skill` and the file's `path`."),
        (None, Some(_)) => " Its relative paths start there.".to_owned(),
        (None, None) => " No tool in this request can read them.".to_owned(),
    };
    format!(
        "This skill is named `{}`, and its files {place}.{way}\n\n",
        skill.name()
    )
}

/// Headings alone divide the skills of one tag, so no line of a body may pass for one.
fn escape_headings(body: &str) -> String {
    let (mut lines, mut copied) = (String::new(), 0);
    let colons = memchr::memchr_iter(b':', body.as_bytes());
    for start in colons.filter_map(|colon| heading_start(&body[..colon])) {
        lines.extend([&body[copied..start], "\\"]);
        copied = start;
    }
    lines + &body[copied..]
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
