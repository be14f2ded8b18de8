//! A root's `skills.yaml`.

mod pattern;

use std::path::Path;

pub use self::pattern::Pattern;
use crate::Diagnostic;
use crate::parse::keys::flag;
use crate::source::SourceFile;
use crate::suggest::suggest_key;
use crate::yaml::{self, Mapping, Node};

/// The name of the file, at the top of a root.
pub const FILE_NAME: &str = "skills.yaml";
/// The file beside it whose routing cases the build runs.
pub const CASES_FILE_NAME: &str = "cases.jsonl";
/// The file beside it whose messages teach the router.
pub const SAMPLES_FILE_NAME: &str = "samples.jsonl";
const KEYS: [&str; 6] = [
    "exclude",
    "include",
    "force-include",
    "strict",
    "skip-invalid",
    "deny-warnings",
];
/// Each `{a,b}` multiplies the work of a match.
const MAX_BRACES: usize = 4;

/// The options of one root.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Skills, folders and files to leave out.
    pub exclude: Vec<Glob>,
    /// Chooses among the skills, and says nothing about their files.
    pub include: Vec<Glob>,
    /// Names supporting files that would stay out.
    pub force_include: Vec<Glob>,
    /// Whether departures from a format's specification are errors.
    pub strict: bool,
    /// Whether a load goes on without the invalid skills.
    pub skip_invalid: bool,
    /// Whether warnings are errors.
    pub deny_warnings: bool,
}

/// A glob, and where it was written.
#[derive(Clone, Debug)]
pub struct Glob {
    /// What it matches.
    pub pattern: Pattern,
    /// Quotes the glob and points at it.
    place: Diagnostic,
}

impl Glob {
    /// A warning that the glob has no effect.
    pub fn unused(&self, problem: &str, help: &str) -> Diagnostic {
        self.place.clone().append(problem).with_help(help)
    }
}

impl Options {
    /// Parses the `text` of the file that diagnostics call `shown`.
    pub fn parse(shown: &Path, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let mut source = SourceFile::new(shown, text).strict(true);
        let options =
            yaml::parse(&mut source, 0..text.len()).map(|mapping| Self::new(&mut source, &mapping));
        options
            .filter(|_| !source.has_errors())
            .ok_or(source.diagnostics)
    }

    fn new(source: &mut SourceFile<'_>, mapping: &Mapping) -> Self {
        for entry in mapping
            .entries
            .iter()
            .filter(|it| !KEYS.contains(&&*it.key))
        {
            let message = format!("unknown option `{}`", entry.key);
            let help = suggest_key(&entry.key, &KEYS);
            source.error(entry.key_span.clone(), message, help);
        }
        // It could mean every skill or none.
        if let Some(entry) = mapping.entries.iter().find(|entry| entry.key == "include")
            && nodes(mapping, "include").is_empty()
        {
            let help = "list the skills to load, or remove the key to load them all";
            source.error(entry.key_span.clone(), "`include` is empty", help);
        }
        Self {
            exclude: globs(source, mapping, "exclude"),
            include: globs(source, mapping, "include"),
            force_include: globs(source, mapping, "force-include"),
            strict: flag(source, mapping, "strict") == Some(true),
            skip_invalid: flag(source, mapping, "skip-invalid") == Some(true),
            deny_warnings: flag(source, mapping, "deny-warnings") == Some(true),
        }
    }
}

/// The items of a list, or its one value.
fn nodes<'a>(mapping: &'a Mapping, key: &str) -> &'a [Node] {
    mapping.get(key).map_or(&[], |entry| entry.node.items())
}

fn globs(source: &mut SourceFile<'_>, mapping: &Mapping, key: &str) -> Vec<Glob> {
    let nodes = nodes(mapping, key).iter();
    nodes.filter_map(|node| glob(source, node)).collect()
}

fn glob(source: &mut SourceFile<'_>, node: &Node) -> Option<Glob> {
    // People on Windows type `\` between folders.
    let text = node.as_str().unwrap_or_default().trim().replace('\\', "/");
    if let Some(problem) = problem(&text) {
        source.error(
            node.span.clone(),
            problem,
            r#"write a glob relative to the root, such as "drafts" or "**/*.png""#,
        );
        return None;
    }
    let place = Diagnostic::warning(source.path, format!("`{text}`"));
    Some(Glob {
        pattern: Pattern::new(&text),
        place: place.at(source.text, node.span.clone()),
    })
}

fn problem(glob: &str) -> Option<&'static str> {
    if glob.is_empty() {
        Some("expected a glob")
    } else if glob.starts_with(['/', '~'])
        || glob.contains(":/")
        || glob.split('/').any(|part| part == "..")
    {
        Some("a glob cannot reach outside the root")
    } else if glob.starts_with('!') {
        Some("a glob cannot be negated")
    } else if fast_glob::validate(glob).is_err() {
        Some("this glob has an unclosed bracket")
    } else if glob.matches('{').count() > MAX_BRACES {
        Some("a glob is limited to four groups in braces")
    } else {
        None
    }
}
