//! Decides what to do with each path of a skill that a guarded command names.

use std::ops::Range;
use std::path::{Path, PathBuf};

use skills_core::Skill;
use skills_sandbox::{Script, Shell, Word};

use super::locations::{Location, Locations};
use super::operands::{self, Usage};

/// Files that are run or imported, and so need the files around them.
const CODE: [&str; 7] = ["py", "js", "mjs", "cjs", "ts", "sh", "rb"];

/// A replacement for part of the command's text.
pub(super) type Edit = (Range<usize>, String);

#[derive(Default)]
pub(super) struct Paths<'a> {
    /// Edits that replace a path with that of the skill's copy.
    pub(super) edits: Vec<Edit>,
    /// The skills that the command uses.
    pub(super) skills: Vec<Skill<'a>>,
    /// The skill of the first script that it runs.
    pub(super) script_owner: Option<Skill<'a>>,
    /// The text of each script that it runs.
    scripts: Vec<&'a [u8]>,
    /// Arguments that may be inputs or outputs.
    unknown: Vec<PathBuf>,
}

impl<'a> Paths<'a> {
    pub(super) fn find(
        text: &str,
        script: &Script,
        shell: &Shell,
        locations: &Locations<'a>,
    ) -> Self {
        let words = operands::classify(script);
        let mut paths = Self {
            skills: locations.named.clone(),
            ..Self::default()
        };
        // After the first command, a pattern may be meant for files that an earlier one made.
        let first_command_end = text.find([';', '&', '|', '\n']).unwrap_or(text.len());
        for &(word, usage) in &words {
            let (path, span) = path_in(word, text);
            let is_first_read =
                matches!(usage, Usage::Read | Usage::Browsed) && span.start <= first_command_end;
            let (path, span, usage) = match folder_of_pattern(path, &text[span.clone()]) {
                Some(folder) if is_first_read => (
                    folder,
                    span.start..span.start + folder.len(),
                    Usage::Browsed,
                ),
                _ => (path, span, usage),
            };
            let Some(location) = locations.find(path) else {
                continue;
            };
            if location.is_relative && is_written_before(&words, &location.inside, span.start) {
                continue;
            }
            // A word with a substitution may contain other words, and edits must not overlap.
            if should_redirect(path, &location, usage) && !text[span.clone()].contains(['$', '`']) {
                let copy = shell.quote_path("SKILLS_DIR", &location.copy());
                paths.edits.extend(copy.map(|copy| (span, copy)));
                paths.skills.push(location.skill);
                if is_code(&location.inside) {
                    paths.scripts.extend(location.file());
                    paths.script_owner.get_or_insert(location.skill);
                }
            } else if usage == Usage::Unknown {
                paths.unknown.push(location.inside);
            }
        }
        paths
    }

    /// Whether the command `text` may look for this file of its skill in the current folder.
    pub(super) fn may_open(&self, text: &str, file: &str) -> bool {
        let is_quoted_in = |source: &[u8]| {
            let forms =
                ["\"{}\"", "'{}'", "\"./{}\"", "'./{}'"].map(|form| form.replace("{}", file));
            forms
                .iter()
                .any(|form| memchr::memmem::find(source, form.as_bytes()).is_some())
        };
        let mut sources = self.scripts.iter().copied().chain([text.as_bytes()]);
        self.unknown.iter().any(|path| path == Path::new(file))
            || (file.contains('/') && !is_code(Path::new(file)) && sources.any(is_quoted_in))
    }
}

/// The word, or in `--template=PATH` and `NAME=PATH` what follows the sign, and where that is.
fn path_in<'w>(word: &'w Word, text: &str) -> (&'w str, Range<usize>) {
    let is_plain = |name: &str| {
        !name.contains('/') && text[word.span.clone()].starts_with(&format!("{name}="))
    };
    match word.text.split_once('=') {
        Some((name, path)) if is_plain(name) => {
            (path, word.span.start + name.len() + 1..word.span.end)
        }
        _ => (&word.text, word.span.clone()),
    }
}

/// `templates` in `templates/*.md`, if `path` is such a pattern and is `written` without quotes.
fn folder_of_pattern<'w>(path: &'w str, written: &str) -> Option<&'w str> {
    let (folder, _) = path[..path.find(['*', '?', '['])?].rsplit_once('/')?;
    (path == written).then_some(folder)
}

/// Whether an earlier part of the command writes `path`, so that it no longer means the skill's
/// file, as in `mkdir examples && cd examples`.
fn is_written_before(words: &[(&Word, Usage)], path: &Path, position: usize) -> bool {
    words.iter().any(|(word, usage)| {
        let output = Path::new(word.text.trim_start_matches("./"));
        *usage == Usage::Written && word.span.start < position && output.starts_with(path)
    })
}

fn should_redirect(path: &str, location: &Location<'_>, usage: Usage) -> bool {
    match usage {
        Usage::Written | Usage::Text => Path::new(path).is_absolute(),
        Usage::Browsed => true,
        _ if !location.is_relative => true,
        // A bare word such as `scripts` may be a pattern to search for.
        Usage::Read => path.contains(['/', '.']) || location.file().is_some(),
        Usage::Unknown => is_code(&location.inside),
    }
}

fn is_code(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| CODE.iter().any(|it| extension == *it))
}
