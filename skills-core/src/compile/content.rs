//! Writes the skills' own text and files.

use std::collections::HashMap;

use super::analysis::{Analysis, Field};
use super::sections::Sections;
use super::too_large::TooLarge;
use crate::index::layout::{self, SLOTS, Slot};
use crate::{Definition, FileBytes, Format, SupportingFile};

/// The start and length of some content.
type Span = [u32; 2];

/// Larger files are stored once only if they are one copy in memory, since comparing would make
/// every reload read them.
const MAX_DEDUPLICATED: usize = 1 << 20;

struct Content<'a> {
    sections: &'a mut Sections,
    /// Each with its offset in its section.
    files: Vec<(u32, FileBytes)>,
    files_length: u32,
    /// Positions in `files` by digest, so that equal files are stored once.
    known_files: HashMap<u64, usize>,
}

/// Writes the sections `Content`, `Records` and `Folders`, and returns the files that they refer to.
pub(super) fn write(
    sections: &mut Sections,
    skills: &[&Definition],
    analyses: &[&Analysis],
) -> Result<Vec<(u32, FileBytes)>, TooLarge> {
    let mut content = Content {
        sections,
        files: Vec::new(),
        files_length: 0,
        known_files: HashMap::new(),
    };
    let (mut records, mut first_vector) = (Vec::new(), 0);
    for (skill, analysis) in skills.iter().zip(analyses) {
        let mut record = content.record(skill)?;
        let length = |field: Field| analysis.lengths[field as usize];
        // The centroid is in a section of its own.
        let vectors = analysis.vectors.len() as u32 - 1;
        record[Slot::Lengths as usize] = [length(Field::Name), length(Field::Description)];
        record[Slot::Samples as usize] = [length(Field::Samples), 0];
        record[Slot::Vectors as usize] = [first_vector, vectors];
        first_vector += vectors;
        records.push(encode(&record));
    }
    let mut folders: Vec<(&str, u32)> = (skills.iter().zip(0..))
        .filter(|(skill, _)| !skill.folder.is_empty() && skill.folder != skill.name)
        .map(|(skill, id)| (skill.folder.as_str(), id))
        .collect();
    folders.sort_unstable();

    let files = content.files;
    sections.end();
    sections.add(records);
    sections.add(folders.iter().map(|(_, id)| id.to_le_bytes()));
    Ok(files)
}

impl Content<'_> {
    fn record(&mut self, skill: &Definition) -> Result<[Span; SLOTS], TooLarge> {
        let mut record = [Span::default(); SLOTS];
        for (slot, text) in [
            (Slot::Name, &skill.name),
            (Slot::Title, &skill.title),
            (Slot::WhenToUse, &skill.when_to_use),
            (Slot::Category, &skill.category),
            (Slot::Folder, &skill.folder),
            (Slot::Plugin, &skill.plugin),
            (Slot::Version, &skill.version),
            (Slot::Path, &skill.path),
        ] {
            record[slot as usize] = self.push(text.as_bytes())?;
        }
        let [source, _] = self.push_file(&skill.source.file())?;
        for (slot, text) in [
            (Slot::Description, &skill.source.share(&skill.description)),
            (Slot::Frontmatter, &skill.frontmatter),
            (Slot::Source, &skill.source),
            (Slot::Instructions, &skill.instructions),
            (Slot::Examples, &skill.examples),
        ] {
            let file = if text.is_in_same_file(&skill.source) {
                source
            } else {
                self.push_file(&text.file())?[0]
            };
            record[slot as usize] = [file + text.range.start as u32, text.len() as u32];
        }
        record[Slot::Files as usize] = self.push_files(&skill.files)?;
        record[Slot::SharedFiles as usize] = self.push_files(&skill.shared_files)?;
        record[Slot::Tags as usize] = self.push_list(skill.tags.iter().map(String::as_bytes))?;
        record[Slot::Triggers as usize] =
            self.push_list(skill.triggers.iter().map(String::as_bytes))?;
        record[Slot::Settings as usize] = [flags(skill), skill.root as u32];
        Ok(record)
    }

    fn push(&mut self, bytes: &[u8]) -> Result<Span, TooLarge> {
        let start = self.sections.push(bytes);
        u32::try_from(start + bytes.len()).map_err(|_| TooLarge::Bytes)?;
        Ok([start as u32, bytes.len() as u32])
    }

    fn push_files(&mut self, files: &[SupportingFile]) -> Result<Span, TooLarge> {
        let mut spans = Vec::new();
        for SupportingFile { path, bytes } in files {
            spans.extend([self.push(path.as_bytes())?, self.push_file(bytes)?]);
        }
        self.push(&encode(&spans))
    }

    fn push_file(&mut self, bytes: &FileBytes) -> Result<Span, TooLarge> {
        let length = u32::try_from(bytes.len()).map_err(|_| TooLarge::Bytes)?;
        if bytes.is_empty() {
            return Ok([0, 0]);
        }
        let first = *self
            .known_files
            .entry(bytes.digest)
            .or_insert(self.files.len());
        if let Some((offset, known)) = self.files.get(first)
            && (bytes.len() <= MAX_DEDUPLICATED || std::ptr::eq(&**known, &**bytes))
            && known == bytes
        {
            return Ok([*offset, length]);
        }
        let offset = self.files_length;
        self.files_length = offset.checked_add(length).ok_or(TooLarge::Bytes)?;
        self.files.push((offset, bytes.clone()));
        Ok([offset, length])
    }

    fn push_list<'a>(&mut self, items: impl Iterator<Item = &'a [u8]>) -> Result<Span, TooLarge> {
        let spans: Vec<Span> = items
            .map(|item| self.push(item))
            .collect::<Result<_, _>>()?;
        self.push(&encode(&spans))
    }
}

fn flags(skill: &Definition) -> u32 {
    (u32::from(skill.format == Format::Sections) * layout::HAS_SECTIONS)
        | (u32::from(skill.hidden_from_model) * layout::HIDDEN_FROM_MODEL)
        | (u32::from(skill.hidden_from_mentions) * layout::HIDDEN_FROM_MENTIONS)
}

fn encode(spans: &[Span]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(spans.len() * 8);
    for number in spans.as_flattened() {
        bytes.extend_from_slice(&number.to_le_bytes());
    }
    bytes
}
