//! A root's `skills.yaml`.

use std::path::Path;

use super::pattern::Pattern;
use super::{Root, Seen};
use crate::parse::keys::flag;
use crate::source::{self, Source};
use crate::suggest::near_miss;
use crate::yaml::{self, Mapping, Node, Value};
use crate::{Diagnostic, limits};

pub(super) const FILE_NAME: &str = "skills.yaml";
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(super) exclude: Vec<Glob>,
    /// Chooses among the skills, and says nothing about their files.
    pub(super) include: Vec<Glob>,
    /// Names supporting files that would stay out.
    pub(super) force_include: Vec<Glob>,
    pub(crate) strict: bool,
    pub(crate) skip_invalid: bool,
    pub(crate) deny_warnings: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Glob {
    pub(super) pattern: Pattern,
    /// Quotes the glob and points at it.
    place: Diagnostic,
}

impl Glob {
    /// An error that the glob has no effect.
    pub(super) fn unused(&self, fault: &str, help: &str) -> Diagnostic {
        self.place.clone().adding(fault).with_help(help)
    }
}

impl Options {
    /// The defaults if the root has no such file. A reload passes the options that are `in_use`.
    pub(crate) fn read(
        root: &Root,
        in_use: Option<&Self>,
        seen: &mut Seen,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (path, shown) = (root.path.join(FILE_NAME), root.shown(FILE_NAME));
        if seen.stat(&path).is_err() && path.symlink_metadata().is_err() {
            return misnamed(root).map_or_else(|| Ok(Self::default()), |error| Err(vec![error]));
        }
        let text = read_inside(&root.path, &path, &shown).map_err(|error| vec![error])?;
        seen.rule_files.insert(path, text.clone());
        // An editor empties a file before it writes it.
        let has_globs = |old: &Self| {
            let lists = [&old.exclude, &old.include, &old.force_include];
            lists.iter().any(|globs| !globs.is_empty())
        };
        if text.trim().is_empty() && in_use.is_some_and(has_globs) {
            let error =
                Diagnostic::error(shown, "the file is empty, so its last options stay in use");
            return Err(vec![error.with_help("to do without options, delete it")]);
        }
        let mut source = Source::new(&shown, &text);
        let options =
            yaml::parse(&mut source, 0..text.len()).map(|mapping| Self::new(&mut source, &mapping));
        options
            .filter(|_| !source.has_errors())
            .ok_or(source.diagnostics)
    }

    /// Whether `exclude` matches the file `path`, or a folder that holds it.
    pub(crate) fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|glob| glob.pattern.covers(path))
    }

    /// Whether the globs let in the skill whose file is `path`.
    pub(crate) fn chooses(&self, path: &str) -> bool {
        let mut include = self.include.iter();
        !self.excludes(path)
            && (self.include.is_empty() || include.any(|glob| glob.pattern.covers(path)))
    }

    fn new(source: &mut Source<'_>, mapping: &Mapping) -> Self {
        for entry in mapping
            .entries
            .iter()
            .filter(|entry| !KEYS.contains(&&*entry.key))
        {
            let help = match near_miss(&entry.key, &KEYS) {
                Some(key) => format!("did you mean `{key}`?"),
                None => format!("the options are `{}`", KEYS.join("`, `")),
            };
            source.error(
                entry.key_span.clone(),
                format!("unknown option `{}`", entry.key),
                help,
            );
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

/// Ignoring such a file would embed what its author excluded.
fn misnamed(root: &Root) -> Option<Diagnostic> {
    let name = "skills.yml";
    let error = || {
        Diagnostic::error(root.shown(name), "the options file has the wrong extension")
            .with_help("rename it to `skills.yaml`")
    };
    root.path.join(name).is_file().then(error)
}

fn read_inside(root: &Path, path: &Path, shown: &Path) -> Result<String, Diagnostic> {
    let unreadable = |error| source::unreadable(shown, &error);
    if !path
        .canonicalize()
        .map_err(unreadable)?
        .starts_with(root.canonicalize().map_err(unreadable)?)
    {
        return Err(
            Diagnostic::error(shown, "the options file is a link that leaves the root")
                .with_help("replace it with a copy"),
        );
    }
    source::decode(
        shown,
        &source::read(path, limits::SKILL_FILE_BYTES).map_err(unreadable)?,
    )
}

/// The items of a list, or its one value.
fn nodes<'a>(mapping: &'a Mapping, key: &str) -> Vec<&'a Node> {
    match mapping.get(key).map(|entry| &entry.node) {
        Some(Node {
            value: Value::List(items),
            ..
        }) => items.iter().collect(),
        single => Vec::from_iter(single),
    }
}

fn globs(source: &mut Source<'_>, mapping: &Mapping, key: &str) -> Vec<Glob> {
    let nodes = nodes(mapping, key).into_iter();
    nodes.filter_map(|node| glob(source, node)).collect()
}

fn glob(source: &mut Source<'_>, node: &Node) -> Option<Glob> {
    // People on Windows type `\` between folders.
    let text = node.as_str().unwrap_or_default().trim().replace('\\', "/");
    if let Some(fault) = fault(&text) {
        source.error(
            node.span.clone(),
            fault,
            r#"write a glob relative to the root, such as "drafts" or "**/*.png""#,
        );
        return None;
    }
    let place = Diagnostic::error(source.path, format!("`{text}`"));
    Some(Glob {
        pattern: Pattern::new(&text),
        place: place.at(source.text, node.span.clone()),
    })
}

fn fault(glob: &str) -> Option<&'static str> {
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
