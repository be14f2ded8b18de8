//! Libraries with labelled requests.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use skills_build::{Case, Loader};
use skills_core::Definition;

/// The folder of everyday messages that need no skill.
const OFF_TOPIC: &str = "off-topic";
/// These libraries serve everyday requests, so such messages are not off-topic for them.
const EVERYDAY: [&str; 2] = ["clinc150", "metatool"];

pub(crate) struct Suite {
    pub(crate) name: String,
    pub(crate) skills: Vec<Definition>,
    /// The requests that need a skill.
    pub(crate) requests: Vec<Case>,
    /// Those close to its topic that need none.
    pub(crate) near: Vec<Case>,
    pub(crate) off_topic: Vec<Case>,
}

/// Every folder with `skills/` and `cases.jsonl`, in order of name.
pub(crate) fn read_all(folder: &Path) -> Result<Vec<Suite>> {
    let off_topic = Case::read(&folder.join(OFF_TOPIC).join(Case::FILE_NAME))?;
    let mut suites = Vec::new();
    for entry in folder
        .read_dir()
        .with_context(|| format!("cannot list {}", folder.display()))?
    {
        let entry = entry?;
        let (path, name) = (
            entry.path(),
            entry.file_name().to_string_lossy().into_owned(),
        );
        if path.join("skills").is_dir() {
            let index = Loader::new(path.join("skills"))
                .skip_invalid(true)
                .load()?
                .index;
            let cases = Case::read(&path.join(Case::FILE_NAME))?;
            let (near, requests) = cases.into_iter().partition(|case| case.expect.is_empty());
            let off_topic = if EVERYDAY.contains(&&*name) {
                Vec::new()
            } else {
                off_topic.clone()
            };
            suites.push(Suite {
                name,
                skills: index.skills().map(Definition::from).collect(),
                requests,
                near,
                off_topic,
            });
        }
    }
    ensure!(suites.len() > 1, "leaving a suite out takes two of them");
    suites.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(suites)
}

/// A skill without its body.
pub(crate) fn bodiless(skill: &Definition) -> Definition {
    Definition {
        instructions: "Follow the description.".to_owned(),
        source: String::new(),
        ..skill.clone()
    }
}

/// A skill as a catalogue of tools would have it: a name and one line.
pub(crate) fn one_line(skill: &Definition) -> Definition {
    let sentence = skill.description.split(". ").next().unwrap_or_default();
    let line = &sentence[..sentence.floor_char_boundary(160)];
    // A description too short to say anything is eked out by a trigger.
    let example = skill
        .triggers
        .first()
        .filter(|_| line.len() < 60)
        .map_or("", String::as_str);
    Definition {
        description: format!("{line} {example}"),
        when_to_use: String::new(),
        tags: Vec::new(),
        triggers: Vec::new(),
        ..bodiless(skill)
    }
}
