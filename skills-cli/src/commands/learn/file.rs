//! `samples.jsonl`, as lines that people wrote and lines that a model did.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use skills_build::{SAMPLES_FILE_NAME, replace_file};

use super::lesson::Lesson;

pub(super) struct SamplesFile(PathBuf);

/// Every line of the file, as it was written.
pub(super) struct Samples(Vec<(String, Option<Sample>)>);

#[derive(Serialize, Deserialize)]
struct Sample {
    query: String,
    expect: Vec<String>,
    /// The model that wrote it.
    by: Option<String>,
    /// The version of the skill that it was written for, then any language after a space.
    #[serde(rename = "for")]
    written_for: Option<String>,
}

impl SamplesFile {
    /// The file is created now, so that a folder that cannot be written costs no request.
    pub(super) fn in_root(root: &Path) -> Result<Self> {
        let Self(path) = Self::to_read(root);
        let opened = fs::File::options().create(true).append(true).open(&path);
        opened.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(path))
    }

    /// The file need not exist.
    pub(super) fn to_read(root: &Path) -> Self {
        Self(root.join(SAMPLES_FILE_NAME))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn read(&self) -> Result<Samples> {
        let text = match fs::read_to_string(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            result => result.with_context(|| format!("cannot read {}", self.0.display()))?,
        };
        let parse = |line: &str| serde_json::from_str(line.trim_start_matches('\u{feff}')).ok();
        let lines = text.split_inclusive('\n');
        Ok(Samples(
            lines.map(|line| (line.to_owned(), parse(line))).collect(),
        ))
    }

    /// Replaces the file in one step, so that an interruption leaves it whole.
    pub(super) fn write(&self, samples: &Samples) -> Result<()> {
        let text = String::from_iter(samples.0.iter().map(|(line, _)| &**line));
        replace_file(&self.0, |file| {
            file.write_all(text.as_bytes())?;
            file.sync_all()
        })
        .with_context(|| format!("cannot write {}", self.0.display()))
    }
}

impl Samples {
    pub(super) fn queries(&self) -> impl Iterator<Item = &str> {
        self.all().map(|sample| sample.query.as_str())
    }

    /// Whether there are current samples for this skill and language. People's lines count for the
    /// library's own language, unless a model has written in it too.
    pub(super) fn has(&self, lesson: &Lesson) -> bool {
        let mut own = self.all().filter(|sample| sample.is_for(lesson));
        match own.clone().find_map(|sample| sample.version_in(lesson)) {
            Some(version) => version == lesson.version,
            None => lesson.language.is_none() && own.any(|sample| sample.as_written().is_none()),
        }
    }

    /// Removes the model's lines that `lesson` replaces.
    pub(super) fn remove_outdated(&mut self, lesson: &Lesson) {
        let is_outdated = |it: &Sample| it.is_for(lesson) && it.version_in(lesson).is_some();
        (self.0).retain(|(_, sample)| !sample.as_ref().is_some_and(is_outdated));
    }

    pub(super) fn add(&mut self, lesson: &Lesson, model: &str, messages: &[String]) {
        let is_crlf = self
            .0
            .first()
            .is_some_and(|(line, _)| line.ends_with("\r\n"));
        let line_end = if is_crlf { "\r\n" } else { "\n" };
        if let Some((last, _)) = self.0.last_mut().filter(|(line, _)| !line.ends_with('\n')) {
            last.push_str(line_end);
        }
        let written_for = Vec::from_iter(
            [&*lesson.version]
                .into_iter()
                .chain(lesson.language.as_deref()),
        );
        for message in messages {
            let sample = Sample {
                query: message.clone(),
                expect: Vec::from_iter(lesson.skill.clone()),
                by: Some(model.to_owned()),
                written_for: Some(written_for.join(" ")),
            };
            let line = serde_json::to_string(&sample).expect("strings and lists are JSON");
            self.0.push((line + line_end, Some(sample)));
        }
    }

    fn all(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.0.iter().filter_map(|(_, sample)| sample.as_ref())
    }
}

impl Sample {
    fn is_for(&self, lesson: &Lesson) -> bool {
        self.expect == lesson.skill.as_slice()
    }

    /// What a model wrote this for, unless a person has since corrected its `expect`.
    fn as_written(&self) -> Option<&str> {
        let written_for = self.written_for.as_deref()?;
        let (name, _) = written_for.rsplit_once('@')?;
        (self.expect.concat() == name).then_some(written_for)
    }

    /// The version that a model wrote this for, if it did so in the lesson's language.
    fn version_in(&self, lesson: &Lesson) -> Option<&str> {
        let mut words = self.as_written()?.split(' ');
        words
            .next()
            .filter(|_| words.next() == lesson.language.as_deref())
    }
}
