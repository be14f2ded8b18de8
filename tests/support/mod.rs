//! Small skill libraries on a real file system.

#![allow(dead_code, reason = "each test binary uses its own part")]

pub(crate) mod user;

use std::fs;
use std::path::Path;

use skills_middleware::Skills;
use tempfile::TempDir;

pub(crate) fn skill_file(name: &str, description: &str, instructions: &str) -> String {
    let description = serde_json::to_string(description).unwrap();
    format!("---\nname: {name}\ndescription: {description}\n---\n\n{instructions}\n")
}

pub(crate) fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Writes `<root>/<folder>/SKILL.md`, named after the last part of `folder`.
pub(crate) fn write_skill(root: &Path, folder: &str, description: &str, instructions: &str) {
    let name = folder.rsplit('/').next().unwrap();
    let path = root.join(folder).join("SKILL.md");
    write(path, skill_file(name, description, instructions));
}

/// Loads skills given as (folder, description, instructions).
pub(crate) fn library(skills: &[(&str, &str, &str)]) -> Skills {
    let root = TempDir::new().unwrap();
    for (folder, description, instructions) in skills {
        write_skill(root.path(), folder, description, instructions);
    }
    Skills::load(root.path()).unwrap()
}
