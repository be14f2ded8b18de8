//! What git ignores, read from its files so that no `git` need be installed.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::rc::Rc;
use std::{env, io};

use super::Seen;
use super::listing::Entry;
use super::pattern::Pattern;
use crate::{limits, roots, source};

/// The rules in force in a folder, the strongest last.
#[derive(Clone, Default)]
pub(super) struct Ignores(Vec<Rc<Rules>>);

/// The rules of one file.
#[derive(Clone)]
struct Rules {
    base: String,
    /// Each pattern, and whether it ignores rather than excepts.
    patterns: Vec<(Pattern, bool)>,
}

impl Ignores {
    /// The rules that `folder` inherits. Without a repository, as in a container or an unpacked
    /// archive, every `.gitignore` above it still counts.
    pub(super) fn above(folder: &Path, seen: &mut Seen) -> io::Result<Self> {
        let mut ancestors: Vec<_> = folder.ancestors().collect();
        if let Some(top) = ancestors
            .iter()
            .position(|folder| folder.join(".git").exists())
        {
            ancestors.truncate(top + 1);
        }
        let mut ignores = Self::default();
        for pair in ancestors.windows(2).rev() {
            let (child, parent) = (pair[0], pair[1]);
            if parent.join(".git").exists() {
                ignores = Self::of_repository(parent, seen)?;
            }
            ignores.add(parent, &parent.join(".gitignore"), seen)?;
            ignores.exempt(child, true);
        }
        Ok(ignores)
    }

    /// Takes on the rules that `folder`, which holds the sorted `entries`, has of its own.
    pub(super) fn enter(
        &mut self,
        folder: &Path,
        entries: &[Entry],
        seen: &mut Seen,
    ) -> io::Result<()> {
        for entry in entries {
            match &*entry.name {
                ".git" => *self = Self::of_repository(folder, seen)?,
                ".gitignore" => {
                    self.add(entry.real.parent().unwrap_or(folder), &entry.real, seen)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The user's own rules and the repository's private ones.
    fn of_repository(top: &Path, seen: &mut Seen) -> io::Result<Self> {
        let mut ignores = Self::default();
        ignores.add(top, &user_file(), seen)?;
        ignores.add(top, &top.join(".git/info/exclude"), seen)?;
        Ok(ignores)
    }

    /// Adds the rules in `file`, if it exists, for what is under `base`.
    fn add(&mut self, base: &Path, file: &Path, seen: &mut Seen) -> io::Result<()> {
        if !seen.stat(file).is_ok_and(|metadata| metadata.is_file()) {
            return Ok(());
        }
        // Going on without these rules would embed what they keep out.
        let text = source::read_lossy(file, limits::SKILL_FILE_BYTES)
            .map_err(|error| io::Error::other(format!("`{}`: {error}", file.display())))?;
        seen.inputs.insert(file.to_owned());
        self.0.push(Rc::new(Rules {
            base: with_slashes(base),
            patterns: text.lines().filter_map(rule).collect(),
        }));
        seen.rule_files.insert(file.to_owned(), text);
        Ok(())
    }

    /// Drops the patterns that ignore `path`, a skill's file or a folder on the way to it: a skill
    /// that is kept out of git still needs its files. Every other pattern goes on applying.
    pub(super) fn exempt(&mut self, path: &Path, is_folder: bool) {
        if !self.ignores(path, is_folder) {
            return;
        }
        let path = with_slashes(path);
        for rules in self.0.iter_mut().map(Rc::make_mut) {
            let inside = rules.inside(&path).unwrap_or_default();
            let name = super::file_name(inside);
            rules
                .patterns
                .retain(|(pattern, _)| !pattern.matches(inside, name, is_folder));
        }
    }

    pub(super) fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let path = with_slashes(path);
        let mut strongest_first = self.0.iter().rev();
        strongest_first.find_map(|rules| rules.verdict(&path, is_folder)) == Some(true)
    }
}

impl Rules {
    fn inside<'a>(&self, path: &'a str) -> Option<&'a str> {
        Some(path.strip_prefix(&*self.base)?.trim_start_matches('/'))
    }

    /// Whether the last pattern that matches `path` ignores it.
    fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        let (inside, name) = (self.inside(path)?, super::file_name(path));
        let mut patterns = self.patterns.iter();
        let (_, ignores) =
            patterns.rfind(|(pattern, _)| pattern.matches(inside, name, is_folder))?;
        Some(*ignores)
    }
}

fn rule(line: &str) -> Option<(Pattern, bool)> {
    let line = if line.ends_with("\\ ") {
        line
    } else {
        line.trim_end()
    };
    let glob = line.strip_prefix('!').unwrap_or(line);
    // Git has no `{a,b}`.
    let pattern = || Pattern::new(&glob.replace('{', "\\{").replace('}', "\\}"));
    (!glob.is_empty() && !line.starts_with('#')).then(|| (pattern(), glob.len() == line.len()))
}

/// `core.excludesFile`, or git's default for it.
fn user_file() -> PathBuf {
    let expand = |path: &str| roots::resolve(path.as_ref(), "".as_ref());
    let folder = env::var_os("XDG_CONFIG_HOME")
        .filter(|path| !path.is_empty())
        .map_or_else(|| expand("~/.config"), PathBuf::from);
    let configured = |config: &PathBuf| {
        let text = source::read_lossy(config, limits::SKILL_FILE_BYTES).ok()?;
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        let (_, path) =
            settings.rfind(|(key, _)| key.trim().eq_ignore_ascii_case("excludesfile"))?;
        Some(expand(path.trim().trim_matches('"')))
    };
    [expand("~/.gitconfig"), folder.join("git/config")]
        .iter()
        .find_map(configured)
        .unwrap_or_else(|| folder.join("git/ignore"))
}

fn with_slashes(path: &Path) -> String {
    let path = path.to_string_lossy();
    if MAIN_SEPARATOR == '/' {
        path.into_owned()
    } else {
        path.replace(MAIN_SEPARATOR, "/")
    }
}
