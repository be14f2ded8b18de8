//! Whether a file is meant as a skill, which is asked before it is parsed.

use std::path::Path;

use skills_core::Format;

use super::frontmatter;
use crate::source::SourceFile;
use crate::suggest::resembles;
use crate::text::unquote;

/// The format of a file with this name, if it is a skill's.
pub fn format_of(file_name: &str) -> Option<Format> {
    match &*file_name.to_ascii_lowercase() {
        "skill.md" => Some(Format::Folder),
        // Editors and macOS leave `.#a.skill.md` and `._a.skill.md` beside the real file.
        name if name.ends_with(".skill.md") && !name.starts_with('.') => Some(Format::Sections),
        _ => None,
    }
}

/// Whether a file inside another skill has the name and description that make it a skill too.
///
/// It looks at lines rather than YAML, and accepts misspelt keys, so that a mistake in such a skill
/// is reported.
pub fn declares_a_skill(text: &str) -> bool {
    let header = match frontmatter::split(&mut SourceFile::new(Path::new(""), text)) {
        Some(layout) => &text[layout.yaml.unwrap_or_default()],
        None => text,
    };
    let keys = header.lines().filter_map(|line| line.split_once(':'));
    let keys = keys.map(|(key, _)| unquote(key.trim_end()));
    let outermost = keys.filter(|key| key.starts_with(char::is_alphabetic));
    let has = |key| outermost.clone().any(|written| resembles(written, key));
    let has_section = || text.to_lowercase().contains("## description");
    has("name") && (has("description") || (has("title") && has_section()))
}

/// Whether the lower-case `name` is a mistake for a skill file's, as when an editor adds `.txt`.
pub fn is_misnamed_skill(name: &str) -> bool {
    matches!(
        name,
        "skill.md.txt"
            | "skill.md.md"
            | "skill.txt"
            | "skill.markdown"
            | "skill.mdx"
            | "skills.md"
            | "skill .md"
            | "skill.md "
    ) || name.ends_with(".skill.md.txt")
        || name.ends_with(".skills.md")
}
