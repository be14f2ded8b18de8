//! `samples.jsonl`, as lines that people wrote and lines that a model did.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};
use skills_build::{SAMPLES_FILE_NAME, replace_file};

use super::request::{SampleRequest, digest, language};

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
    /// A digest of `query` as the model wrote it.
    hash: Option<String>,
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
        let bytes = match fs::read(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            result => result.with_context(|| format!("cannot read {}", self.0.display()))?,
        };
        let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let (text, is_malformed) = encoding.decode_without_bom_handling(&bytes);
        // Writing the file again would lose the characters that cannot be read.
        ensure!(
            !is_malformed,
            "{} is not UTF-8; save it as UTF-8",
            self.0.display()
        );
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
    pub(super) fn has(&self, request: &SampleRequest) -> bool {
        let mut own = self.all().filter(|sample| sample.is_for(request));
        match own.clone().find_map(|sample| sample.version_in(request)) {
            Some(version) => version == request.version,
            None => request.language.is_none() && own.any(|sample| sample.as_written().is_none()),
        }
    }

    /// Whether a model has written samples for this skill and language, current or not.
    pub(super) fn has_any_version(&self, request: &SampleRequest) -> bool {
        self.all().any(|sample| sample.is_replaced_by(request))
    }

    /// The languages that a model has written in, other than the library's own.
    pub(super) fn languages(&self) -> BTreeSet<String> {
        let codes = self
            .all()
            .filter_map(|it| it.written_for.as_ref()?.split(' ').nth(1));
        codes.flat_map(language).collect()
    }

    /// Removes the model's lines that `request` replaces.
    pub(super) fn remove_outdated(&mut self, request: &SampleRequest) {
        let is_outdated = |sample: &Sample| sample.is_replaced_by(request);
        (self.0).retain(|(_, sample)| !sample.as_ref().is_some_and(is_outdated));
    }

    pub(super) fn add(&mut self, request: &SampleRequest, model: &str, messages: &[String]) {
        let is_crlf = self
            .0
            .first()
            .is_some_and(|(line, _)| line.ends_with("\r\n"));
        let line_end = if is_crlf { "\r\n" } else { "\n" };
        if let Some((last, _)) = self.0.last_mut().filter(|(line, _)| !line.ends_with('\n')) {
            last.push_str(line_end);
        }
        let written_for = Vec::from_iter(
            [&*request.version]
                .into_iter()
                .chain(request.language.as_deref()),
        );
        for message in messages {
            let sample = Sample {
                query: message.clone(),
                expect: Vec::from_iter(request.skill.clone()),
                by: Some(model.to_owned()),
                written_for: Some(written_for.join(" ")),
                hash: Some(digest([&**message])),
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
    fn is_for(&self, request: &SampleRequest) -> bool {
        self.expect == request.skill.as_slice()
    }

    fn is_replaced_by(&self, request: &SampleRequest) -> bool {
        self.is_for(request) && self.version_in(request).is_some()
    }

    /// What a model wrote this for, unless a person has since changed its `query` or its `expect`.
    fn as_written(&self) -> Option<&str> {
        let written_for = self.written_for.as_deref()?;
        let (name, _) = written_for.rsplit_once('@')?;
        let has_same_query = (self.hash.as_ref()).is_none_or(|it| *it == digest([&*self.query]));
        (has_same_query && self.expect.concat() == name).then_some(written_for)
    }

    /// The version that a model wrote this for, if it did so in the request's language.
    fn version_in(&self, request: &SampleRequest) -> Option<&str> {
        let mut words = self.as_written()?.split(' ');
        words
            .next()
            .filter(|_| words.next() == request.language.as_deref())
    }
}
