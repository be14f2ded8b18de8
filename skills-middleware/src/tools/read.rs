//! `read_skill_file` and `list_skill_files`. Both answer from the index, never from the disk, so
//! a file that was not compiled in cannot be reached by any path.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skills_build::write::examples_in;
use skills_core::{Format, Skill};
use skills_syntax::text::file_name;

use super::error::{ErrorKind, ToolError};
use super::lookup;
use super::page::{self, DEFAULT_ITEMS, MAX_ITEMS};
use crate::{Skills, Snapshot};

/// Read a skill's instructions; do so before starting a task that the skill covers. With `section`
/// or `path`, read another part of the skill or one of its supporting files instead.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ReadSkillFile {
    /// The skill's name.
    skill: String,
    /// One part of the skill, as it is written. Leave out to get the instructions, ready to follow.
    section: Option<Section>,
    /// A file's path inside the skill's folder, such as `references/guide.md`, or a path
    /// with `../` that the skill names.
    path: Option<String>,
    /// To continue a long text, the `next_offset` of the previous result.
    #[serde(default)]
    offset: usize,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Section {
    Metadata,
    Description,
    Triggers,
    Instructions,
    Examples,
}

impl ReadSkillFile {
    pub(super) fn run(self, skills: &Skills) -> Result<Value, ToolError> {
        let skills = skills.snapshot();
        let skill = lookup::skill(&skills, &self.skill)?;
        let path = self.path.as_deref().filter(|path| !path.is_empty());
        let mut result = match (path, self.section) {
            // Models that fill in every argument send the default section along with a path.
            (Some(path), None | Some(Section::Instructions)) => {
                page::of_text(file(&skills, skill, path)?, self.offset)?
            }
            (Some(_), Some(_)) => {
                let message = "give `section` or `path`, not both";
                return Err(ToolError::invalid_arguments(message));
            }
            (None, None) => overview(
                skill,
                &lookup::instructions(&skills, skill, None),
                self.offset,
            )?,
            (None, Some(Section::Instructions)) => {
                overview(skill, skill.instructions(), self.offset)?
            }
            (None, Some(section)) => page::of_text(section.of(skill).as_bytes(), self.offset)?,
        };
        result["skill"] = skill.name().into();
        Ok(result)
    }
}

impl Section {
    fn of(self, skill: Skill<'_>) -> Cow<'_, str> {
        match self {
            Self::Metadata => metadata(skill).to_string().into(),
            Self::Description => skill.description().into(),
            Self::Triggers => skill.triggers().collect::<Vec<_>>().join("\n").into(),
            Self::Instructions => skill.instructions().into(),
            Self::Examples => match skill.format() {
                Format::Sections => skill.examples().into(),
                Format::Folder => examples_in(skill.instructions()).into(),
            },
        }
    }
}

/// The fields that a listing shows, and every other key of the frontmatter.
fn metadata(skill: Skill<'_>) -> Value {
    let mut metadata = super::list::describe(skill, true);
    if let Ok(Value::Object(frontmatter)) = serde_json::from_str(skill.frontmatter()) {
        for (key, value) in frontmatter {
            if metadata.get(&key).is_none() {
                metadata[key] = value;
            }
        }
    }
    metadata
}

/// The instructions, and what else there is to read, which saves the model a call.
fn overview(skill: Skill<'_>, instructions: &str, offset: usize) -> Result<Value, ToolError> {
    let mut result = page::of_text(instructions.as_bytes(), offset)?;
    let paths = skill
        .files()
        .take(DEFAULT_ITEMS)
        .map(|(path, _)| path.into());
    let files = page::fit_items(paths, page::CONTENT_BYTES - page::TEXT_BYTES);
    if files.len() < skill.files().len() {
        result["more_files"] = true.into();
    }
    if !files.is_empty() {
        result["files"] = files.into();
    }
    if !skill.examples().is_empty() {
        result["has_examples"] = true.into();
    }
    Ok(result)
}

fn file<'a>(skills: &'a Snapshot, skill: Skill<'a>, path: &str) -> Result<&'a [u8], ToolError> {
    // Instructions name shared files and other skills' files with `..`, and links escape spaces.
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    if path.contains("../")
        && !path.starts_with('/')
        && let Some(bytes) = skills
            .file(skill, path)
            .or_else(|| skills.file(skill, &decoded))
    {
        return Ok(bytes);
    }
    let path = lookup::relative_path("path", path)
        .map_err(|error| error.suggesting(paths_named(skills, skill, file_name(&decoded))))?
        .join("/");
    // Models ask for `SKILL.md` whatever the skill's own file is called.
    if path == lookup::own_file(skill) || path.eq_ignore_ascii_case("SKILL.md") {
        return Ok(skill.source().as_bytes());
    }
    lookup::file(skills, skill, &path).ok_or_else(|| {
        let name = skill.name();
        let message = format!("`{name}` has no readable file {path:?}; see `list_skill_files`");
        let paths: Vec<_> = lookup::files(skill).map(|(path, _)| path).collect();
        ToolError::new(ErrorKind::FileNotFound, message)
            .suggesting(lookup::suggestions(&path, &paths))
    })
}

/// The paths by which `skill` can read files of this `name`, its own or shared.
fn paths_named(skills: &Snapshot, skill: Skill<'_>, name: &str) -> Vec<String> {
    let own = lookup::files(skill).map(|(path, _)| path.to_owned());
    own.chain(lookup::shared_files(skill).map(|(path, _)| path))
        .filter(|path| file_name(path) == name && skills.file(skill, path).is_some())
        .take(lookup::MAX_SUGGESTIONS)
        .collect()
}

/// List the files of a skill (references, scripts, templates) with their sizes in bytes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ListSkillFiles {
    /// The skill's name.
    skill: String,
    /// For the next page, the `next_offset` of the previous result.
    #[serde(default)]
    offset: usize,
    /// The most files to return. Default: 50.
    #[schemars(range(min = 1, max = MAX_ITEMS))]
    limit: Option<usize>,
}

impl ListSkillFiles {
    pub(super) fn run(self, skills: &Skills) -> Result<Value, ToolError> {
        let skills = skills.snapshot();
        let skill = lookup::skill(&skills, &self.skill)?;
        let describe = |(path, bytes): (&str, &[u8])| json!({ "path": path, "size": bytes.len() });
        let mut result = page::of_list(
            "files",
            lookup::files(skill),
            self.offset,
            self.limit,
            describe,
        )?;
        result["skill"] = skill.name().into();
        Ok(result)
    }
}
