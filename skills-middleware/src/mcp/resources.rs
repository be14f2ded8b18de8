//! Skills as resources, and their entries in the skills extension (SEP-2640).

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{self, Resource, ResourceContents, SKILL_MD, SkillResource, SkillResources};
use skills_build::write::Standard;
use skills_core::Skill;

use super::uri;
use crate::Snapshot;
use crate::tools::page::as_text;

/// A skill's line in `resources/list`. Its supporting files are in its [`entry`].
pub(super) fn listing(skill: Skill<'_>) -> Resource {
    Resource::new(uri::of(skill, SKILL_MD), skill.name())
        .with_title(skill.title())
        .with_description(skill.description())
        .with_mime_type("text/markdown")
}

/// A skill's frontmatter and the digest of each of its files, unless the extension cannot name it.
pub(super) fn entry(skill: Skill<'_>) -> Option<model::Skill> {
    let Standard { frontmatter, text } = Standard::of(skill);
    let files = std::iter::once((SKILL_MD, text.as_bytes()))
        .chain(skill.files())
        .map(|(path, bytes)| SkillResource::from_bytes(uri::of(skill, path), bytes))
        .collect();
    let entry = model::Skill::new(
        uri::of(skill, SKILL_MD),
        serde_json::from_value(frontmatter.into()).ok()?,
        SkillResources::Files(files),
    );
    // One bad entry would fail the whole listing.
    let checked = entry.validate().inspect_err(|error| {
        tracing::warn!(skill = skill.name(), %error, "left out of skills/list");
    });
    checked.ok().map(|()| entry)
}

pub(super) fn bytes<'a>(skills: &'a Snapshot, uri: &str) -> Option<Cow<'a, [u8]>> {
    let (skill, path) = uri::resolve(skills, uri)?;
    if path == SKILL_MD {
        return Some(Standard::of(skill).text.into_bytes().into());
    }
    skill.file(&path).map(Cow::Borrowed)
}

pub(super) fn read(skills: &Snapshot, uri: &str) -> Option<ResourceContents> {
    let bytes = bytes(skills, uri)?;
    let (contents, fallback) = match as_text(&bytes) {
        Some(text) => (ResourceContents::text(text, uri), "text/plain"),
        None => {
            let blob = ResourceContents::blob(BASE64_STANDARD.encode(&bytes), uri);
            (blob, "application/octet-stream")
        }
    };
    let mime_type = mime_guess::from_path(uri).first_raw().unwrap_or(fallback);
    Some(contents.with_mime_type(mime_type))
}
