//! The rules that hold between skills, and between roots.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use skills_core::Definition;
use skills_syntax::Diagnostic;
use skills_syntax::text::lines;

use super::Report;
use crate::roots::Root;

/// Skills by their path from the root.
pub(crate) type SkillsByPath = BTreeMap<String, Arc<Definition>>;

/// The skills of all roots, with distinct names. The first root that has a name wins, except that
/// skills of different plugins are all kept, and are then named `plugin:name`.
pub(crate) fn merge(
    roots: &[&Root],
    served: &[SkillsByPath],
    report: &mut Report,
) -> Vec<Arc<Definition>> {
    let mut by_name: HashMap<&str, Vec<&Arc<Definition>>> = HashMap::new();
    for skill in served.iter().flat_map(SkillsByPath::values) {
        let namesakes = by_name.entry(&skill.name).or_default();
        let shadows = |other: &&&Arc<Definition>| {
            other.root != skill.root
                && (other.plugin == skill.plugin
                    || other.plugin.is_empty()
                    || skill.plugin.is_empty())
        };
        let Some(winner) = namesakes.iter().find(shadows) else {
            namesakes.push(skill);
            continue;
        };
        // The same skill, installed for two hosts, is no conflict.
        if winner.source == skill.source && winner.files == skill.files {
            continue;
        }
        let first = roots[winner.root].shown(&winner.path);
        let (name, first) = (&skill.name, first.display());
        let message = format!("`{name}` is shadowed by `{first}`, in an earlier root");
        let help = "rename one of them to use both";
        let warning = roots[skill.root].warning(&skill.path, message, help);
        report.diagnostics.push(at_name(warning, skill));
    }
    let mut skills = Vec::new();
    for namesakes in by_name.into_values() {
        for &skill in &namesakes {
            let mut skill = Arc::clone(skill);
            if namesakes.len() > 1 && !skill.plugin.is_empty() {
                let skill = Arc::make_mut(&mut skill);
                let full_name = format!("{}:{}", skill.plugin, skill.name);
                // The model sees the title above the instructions, and must tell the skills apart.
                if skill.title == skill.name {
                    skill.title.clone_from(&full_name);
                }
                skill.name = full_name;
            }
            skills.push(skill);
        }
    }
    skills
}

/// What must be unique in one root.
fn key(skill: &Definition) -> (&str, &str) {
    (&skill.plugin, &skill.name)
}

/// The `valid` skills of one root, with a `last_good` version in place of each that is invalid or
/// whose name is taken.
pub(crate) fn one_per_name(
    root: &Root,
    valid: &SkillsByPath,
    last_good: &SkillsByPath,
    diagnostics: &mut Vec<Diagnostic>,
) -> SkillsByPath {
    let mut owners = HashMap::new();
    // A skill keeps its name, so an edit elsewhere that takes the name is the one that is refused.
    for (path, old) in last_good {
        let current = valid.get(path).unwrap_or(old);
        if key(current) == key(old) {
            owners.insert(key(current), current);
        }
    }
    let mut refused = Vec::new();
    let mut in_order = Vec::from_iter(valid.values());
    // The first skill gets the name, so `pdf` must come before a copy such as `pdf-v1`. Paths are
    // compared folder by folder, which also puts `skills/pdf` before `skills 2/pdf`.
    in_order.sort_by_cached_key(|&skill| (!is_named_for_skill(skill), Path::new(&skill.path)));
    for skill in in_order {
        let owner = *owners.entry(key(skill)).or_insert(skill);
        if owner.path != skill.path {
            diagnostics.push(same_name(root, skill, owner));
            refused.extend(last_good.get(&skill.path));
        }
    }
    for old in refused {
        owners.entry(key(old)).or_insert(old);
    }
    let skills = owners.into_values().cloned();
    skills.map(|skill| (skill.path.clone(), skill)).collect()
}

/// Whether the skill's folder or `.skill.md` file has the skill's name.
fn is_named_for_skill(skill: &Definition) -> bool {
    let mut names = skill.path.rsplit('/').take(2);
    names.any(|name| name.trim_end_matches(".skill.md") == skill.name)
}

pub(crate) fn same_name(root: &Root, skill: &Definition, owner: &Definition) -> Diagnostic {
    let (name, owner) = (&skill.name, root.shown(&owner.path));
    let message = format!(
        "the name `{name}` is already taken by `{}`",
        owner.display()
    );
    let help = "rename one of them, or list one under `exclude` in skills.yaml";
    at_name(root.error(&skill.path, message, help), skill)
}

fn at_name(diagnostic: Diagnostic, skill: &Definition) -> Diagnostic {
    let (at, line) = lines(&skill.source)
        .find(|(_, line)| line.starts_with("name:"))
        .unwrap_or_default();
    diagnostic.at(&skill.source, at..at + line.len())
}

/// The errors for a library without skills.
pub(crate) fn empty(roots: &[&Root]) -> Vec<Diagnostic> {
    if roots.is_empty() {
        let error = Diagnostic::error("", "no skills directory was given");
        return vec![error.with_help("name one, such as `skills`")];
    }
    let error = |root: &&Root| {
        let message = if root.is_in_memory() {
            "no skills were found among the files".to_owned()
        } else {
            format!("no skills were found in `{}`", root.given.display())
        };
        root.error(
            "",
            message,
            "add a `<folder>/SKILL.md` or a `<name>.skill.md`",
        )
    };
    roots.iter().map(error).collect()
}
