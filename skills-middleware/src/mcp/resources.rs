//! Skills as resources, and their entries in the skills extension (SEP-2640).

use std::borrow::Cow;
use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{self, Resource, ResourceContents, SKILL_MD, SkillResource, SkillResources};
use skills_build::write::Standard;
use skills_core::Skill;

use super::uri;
use crate::Snapshot;
use crate::tools::ResultFile;
use crate::tools::lookup::{self, nested_files};
use crate::tools::page::as_text;

/// The largest file of a command that is served. Its text in one message is a third larger.
const MAX_RESULT_BYTES: u64 = 32 << 20;

/// A skill's line in `resources/list`. Its supporting files are in its [`entry`].
pub(super) fn listing(skill: Skill<'_>) -> Resource {
    Resource::new(uri::of(skill, SKILL_MD), skill.name())
        .with_title(skill.title())
        .with_description(skill.description())
        .with_mime_type("text/markdown")
}

/// A skill's frontmatter and the digest of each of its files, unless the extension cannot name it.
pub(super) fn entry(skills: &Snapshot, skill: Skill<'_>) -> Option<model::Skill> {
    let Standard { frontmatter, text } = Standard::of(skill);
    let resource = |path: &str, bytes| SkillResource::from_bytes(uri::of(skill, path), bytes);
    let files = std::iter::once((SKILL_MD, text.as_bytes()))
        .chain(skill.files())
        .map(|(path, bytes)| resource(path, bytes))
        .chain(nested_files(skills, skill).map(|(path, bytes)| resource(&path, bytes)))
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
    lookup::file(skills, skill, &path).map(Cow::Borrowed)
}

pub(super) fn read(skills: &Snapshot, uri: &str) -> Option<ResourceContents> {
    Some(contents(uri, &bytes(skills, uri)?))
}

/// The line in `resources/list` of a file that a command made.
pub(super) fn result_listing((uri, file): (String, ResultFile)) -> Resource {
    let name = file
        .relative
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string();
    Resource::new(uri, name)
        .with_description("Made or changed by a command")
        .with_size(file.size)
}

pub(super) fn read_result(file: &ResultFile) -> io::Result<ResourceContents> {
    let mut bytes = Vec::new();
    file.open()?
        .take(MAX_RESULT_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_RESULT_BYTES {
        return Err(io::Error::other(
            "it is over the limit of 32 MiB; open it from its location",
        ));
    }
    Ok(contents(&file.uri(), &bytes))
}

fn contents(uri: &str, bytes: &[u8]) -> ResourceContents {
    let guess = mime_guess::from_path(uri).first_raw();
    match as_text(bytes) {
        Some(text) => {
            // Source code shares extensions with media: `.ts` is also a video stream.
            let is_text = |kind: &&str| {
                kind.starts_with("text/")
                    || kind.starts_with("application/")
                    || kind.ends_with("+xml")
            };
            ResourceContents::text(text, uri)
                .with_mime_type(guess.filter(is_text).unwrap_or("text/plain"))
        }
        None => ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri)
            .with_mime_type(guess.unwrap_or("application/octet-stream")),
    }
}
