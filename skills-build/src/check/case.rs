//! One line of `cases.jsonl` or `samples.jsonl`.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Map, Value};
use skills_core::Skill;
use skills_syntax::source::{SourceFile, Span};
use skills_syntax::text::lines;
use skills_syntax::{Error, suggest_key};

use crate::files::{self, Location};
use crate::limits;

const SHAPE: &str = r#"write one a line: {"query": "…", "expect": ["skill-name"]}"#;
const KEYS: [&str; 6] = ["query", "expect", "require", "forbid", "earlier", "note"];
/// The proxy's log and `skills learn` write these, and their lines can be pasted as they are.
const IGNORED_KEYS: [&str; 11] = [
    "time",
    "path",
    "skills",
    "left_out",
    "held",
    "catalog",
    "size",
    "request_size",
    "by",
    "for",
    "hash",
];

/// A message, and the skills that it should select: `{"query": "…", "expect": ["name", …]}`.
///
/// If `expect`, `require` and `forbid` are all empty, no skill should be selected.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// A user's message.
    pub query: String,
    /// The user's messages before it, oldest first.
    pub earlier: Vec<String>,
    /// At least one of these skills must be selected.
    pub expect: Vec<String>,
    /// All of these must be.
    pub require: Vec<String>,
    /// None of these may be.
    pub forbid: Vec<String>,
    /// The keys of its line that mean nothing.
    pub unknown_keys: Vec<String>,
    /// Its line in the file, counted from 1.
    pub line: usize,
}

impl Case {
    /// The file in a root whose cases the build runs.
    pub const FILE_NAME: &str = skills_syntax::options::CASES_FILE_NAME;

    /// Reads a file of cases. Blank lines are skipped.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or with the lines that are not cases.
    pub fn read(path: &Path) -> Result<Vec<Self>, Error> {
        let text = Location::on_disk(path.to_owned()).read_lossy(limits::CASES_BYTES);
        let text = text.map_err(|error| files::unreadable(path, &error))?;
        let mut source = SourceFile::new(path, &text);
        let cases = parse_all(&mut source, "case");
        if source.has_errors() {
            return Err(Error::new(source.diagnostics));
        }
        Ok(cases.into_iter().map(|(case, _)| case).collect())
    }

    /// Replaces each name that `find` knows, such as `plugin:name`, with that skill's own name.
    pub fn resolve_names<'a>(&mut self, find: impl Fn(&str) -> Option<Skill<'a>>) {
        for name in [&mut self.expect, &mut self.require, &mut self.forbid]
            .into_iter()
            .flatten()
        {
            if let Some(skill) = find(name) {
                skill.name().clone_into(name);
            }
        }
    }

    /// The skills that are right for it: those of `expect` and of `require`.
    pub fn wanted(&self) -> impl Iterator<Item = &String> {
        self.expect.iter().chain(&self.require)
    }

    /// Whether one of `names` is right.
    pub fn is_among(&self, names: &[&str]) -> bool {
        self.wanted().any(|name| names.contains(&name.as_str()))
    }

    /// What to judge after `earlier`: the skills that the message adds to those `held`, and the
    /// held ones that the case wants.
    pub fn outcome<'a>(&self, selected: &[&'a str], held: &[&'a str]) -> Vec<&'a str> {
        let added = selected.iter().filter(|name| !held.contains(name));
        let kept = held.iter().filter(|name| self.is_among(&[name]));
        added.chain(kept).copied().collect()
    }

    /// Whether selecting these skills passes the case.
    pub fn passes(&self, selected: &[&str]) -> bool {
        let is_selected = |name: &String| selected.contains(&name.as_str());
        if self.wanted().chain(&self.forbid).next().is_none() {
            return selected.is_empty();
        }
        (self.expect.is_empty() || self.expect.iter().any(is_selected))
            && self.require.iter().all(is_selected)
            && !self.forbid.iter().any(is_selected)
    }

    /// What it asks for, in words: `` `a` or `b`, and not `c` ``.
    pub fn expectation(&self) -> String {
        let lists = [
            (&self.expect, "", "or"),
            (&self.require, "", "and"),
            (&self.forbid, "not ", "or"),
        ];
        let given = lists.into_iter().filter(|(names, ..)| !names.is_empty());
        let parts = given
            .map(|(names, not, joint)| format!("{not}`{}`", names.join(&format!("` {joint} `"))));
        let words = Vec::from_iter(parts).join(", and ");
        if words.is_empty() {
            "no skill".to_owned()
        } else {
            words
        }
    }

    fn parse(text: &str, line: usize) -> Result<Self, String> {
        let value: Value = serde_json::from_str(text)
            .map_err(|error| format!("it is not JSON from column {}", error.column()))?;
        let Value::Object(mut object) = value else {
            return Err("it is not an object".to_owned());
        };
        let is_unknown = |key: &&String| !KEYS.iter().chain(&IGNORED_KEYS).any(|it| it == key);
        let unknown_keys = Vec::from_iter(object.keys().filter(is_unknown).cloned());
        let query = object
            .remove("query")
            .ok_or_else(|| missing("query", &unknown_keys))?;
        let Value::String(query) = query else {
            return Err("`query` is not a string".to_owned());
        };
        let has_expect = object.contains_key("expect");
        let mut case = Self {
            query,
            earlier: take_strings(&mut object, "earlier")?,
            expect: take_strings(&mut object, "expect")?,
            require: take_strings(&mut object, "require")?,
            forbid: take_strings(&mut object, "forbid")?,
            unknown_keys,
            line,
        };
        let wants_none = case.wanted().count() == 0;
        match (has_expect, wants_none) {
            (false, true) if case.forbid.is_empty() => {
                return Err(missing("expect", &case.unknown_keys));
            }
            // An empty `expect` forbids every skill.
            (true, true) => case.forbid.clear(),
            _ => {}
        }
        Ok(case)
    }
}

/// Says that `key` is missing. It also names an unknown key, which is often a misspelling of it.
fn missing(key: &str, unknown_keys: &[String]) -> String {
    match unknown_keys.first() {
        Some(unknown) => format!("it has no `{key}`, and the key `{unknown}` is unknown"),
        None => format!("it has no `{key}`"),
    }
}

fn take_strings(object: &mut Map<String, Value>, key: &str) -> Result<Vec<String>, String> {
    let list = object
        .remove(key)
        .map_or(Ok(Vec::new()), serde_json::from_value);
    list.map_err(|_| format!("`{key}` is not a list of strings"))
}

/// The valid lines. Each other line gets an error, and each unknown key one warning. `noun` is
/// what the file calls a line.
pub(super) fn parse_all(source: &mut SourceFile<'_>, noun: &str) -> Vec<(Case, Span)> {
    let (mut cases, mut reported) = (Vec::new(), HashSet::new());
    for ((at, text), line) in lines(source.text).zip(1..) {
        let span = at..at + text.trim_end().len();
        match Case::parse(text, line) {
            Ok(case) => {
                for key in &case.unknown_keys {
                    if reported.insert(key.clone()) {
                        let message = format!("the key `{key}` has no effect");
                        source.warn(span.clone(), message, suggest_key(key, &KEYS));
                    }
                }
                cases.push((case, span));
            }
            Err(_) if span.is_empty() => {}
            Err(fault) => source.error(span, format!("this is not a {noun}: {fault}"), SHAPE),
        }
    }
    cases
}
