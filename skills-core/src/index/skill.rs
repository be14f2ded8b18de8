//! One skill of an index.

use std::cmp::Ordering;
use std::fmt;

use super::Index;
use super::layout::{self, RECORD, Section, Slot, number};
use crate::text::phrase::Phrase;
use crate::text::sentences;
use crate::{Definition, Format, SupportingFile, Text};

/// Marks the id of a skill in a view's layer.
const IN_LAYER: u32 = 1 << 31;

/// Stands for a skill in one [`Index`] or view. In an index, ids are ordered as the names are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillId(pub(crate) u32);

impl SkillId {
    /// The skill's position in [`Index::skills`].
    pub fn position(self) -> usize {
        (self.0 & !IN_LAYER) as usize
    }

    /// Whether the skill is in the index that [`View::with_layer`](crate::View::with_layer) added.
    pub fn is_in_layer(self) -> bool {
        self.0 & IN_LAYER != 0
    }

    pub(crate) fn in_layer(self) -> Self {
        Self(self.0 | IN_LAYER)
    }
}

/// A skill, borrowed from its [`Index`]. Absent text is empty.
#[derive(Clone, Copy)]
pub struct Skill<'a> {
    pub(crate) index: &'a Index,
    id: SkillId,
}

impl Index {
    /// Every skill, in order of name.
    pub fn skills(&self) -> impl ExactSizeIterator<Item = Skill<'_>> {
        (0..self.len() as u32).map(|number| self.skill(SkillId(number)))
    }

    /// The skill that `id`, which must come from this index, stands for.
    pub fn skill(&self, id: SkillId) -> Skill<'_> {
        Skill { index: self, id }
    }

    /// The skill with exactly this name.
    pub(crate) fn position(&self, name: &str) -> Option<SkillId> {
        let (mut low, mut high) = (0, self.len() as u32);
        while low < high {
            let middle = low.midpoint(high);
            match self
                .skill(SkillId(middle))
                .content(Slot::Name)
                .cmp(name.as_bytes())
            {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Some(SkillId(middle)),
            }
        }
        None
    }
}

impl<'a> Skill<'a> {
    /// What stands for this skill in its index.
    pub fn id(self) -> SkillId {
        self.id
    }

    /// The identifier, unique in a library.
    pub fn name(self) -> &'a str {
        text(self.content(Slot::Name))
    }

    /// The name for people.
    pub fn title(self) -> &'a str {
        text(self.content(Slot::Title))
    }

    /// What the skill does.
    pub fn description(self) -> &'a str {
        self.file_text(Slot::Description)
    }

    /// When the skill applies, if its file says so apart from the description.
    pub fn when_to_use(self) -> &'a str {
        text(self.content(Slot::WhenToUse))
    }

    /// The folders between the root and the skill, joined by `/`.
    pub fn category(self) -> &'a str {
        text(self.content(Slot::Category))
    }

    /// The name of the skill's own folder.
    pub fn folder(self) -> &'a str {
        text(self.content(Slot::Folder))
    }

    /// The plugin that the skill is part of. `plugin:name` also finds the skill.
    pub fn plugin(self) -> &'a str {
        text(self.content(Slot::Plugin))
    }

    /// The version, as written.
    pub fn version(self) -> &'a str {
        text(self.content(Slot::Version))
    }

    /// The text that is injected.
    pub fn instructions(self) -> &'a str {
        self.file_text(Slot::Instructions)
    }

    /// The `## Examples` section.
    pub fn examples(self) -> &'a str {
        self.file_text(Slot::Examples)
    }

    /// The skill's file, relative to its root and joined by `/`.
    pub fn path(self) -> &'a str {
        text(self.content(Slot::Path))
    }

    /// The whole frontmatter, unknown keys included, as a JSON object.
    pub fn frontmatter(self) -> &'a str {
        self.file_text(Slot::Frontmatter)
    }

    /// The whole file.
    pub fn source(self) -> &'a str {
        self.file_text(Slot::Source)
    }

    /// Keywords for routing and filters.
    pub fn tags(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.list(Slot::Tags).map(text)
    }

    /// Phrases that should select the skill.
    pub fn triggers(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.list(Slot::Triggers).map(text)
    }

    /// The path and content of each supporting file, in order of path.
    pub fn files(self) -> impl ExactSizeIterator<Item = (&'a str, &'a [u8])> + Clone {
        self.file_list(Slot::Files)
    }

    /// The files outside every skill's folder that this skill names, by their paths from the root.
    pub fn shared_files(self) -> impl ExactSizeIterator<Item = (&'a str, &'a [u8])> + Clone {
        self.file_list(Slot::SharedFiles)
    }

    /// The supporting file at `path`, which is relative to the skill's folder and joined by `/`.
    pub fn file(self, path: &str) -> Option<&'a [u8]> {
        self.files()
            .find_map(|(other, bytes)| (other == path).then_some(bytes))
    }

    /// The format of the skill's file.
    pub fn format(self) -> Format {
        if self.has(layout::HAS_SECTIONS) {
            Format::Sections
        } else {
            Format::Folder
        }
    }

    /// Whether the skill is never routed or listed to the model.
    pub fn hidden_from_model(self) -> bool {
        self.has(layout::HIDDEN_FROM_MODEL)
    }

    /// Whether `$name` does not activate the skill.
    pub fn hidden_from_mentions(self) -> bool {
        self.has(layout::HIDDEN_FROM_MENTIONS)
    }

    /// The position of the skill's root among the library's roots.
    pub fn root(self) -> usize {
        number(self.slot(Slot::Settings), 1) as usize
    }

    /// The parts of the description and of `when_to_use` that say when not to use the skill, such
    /// as "Not for refunds." Their words do not count for it.
    pub fn exclusions(self) -> Vec<&'a str> {
        let texts = [self.description(), self.when_to_use()].into_iter();
        let is_skill = |name: &str| self.index.position(name).is_some();
        let sentences = texts.flat_map(|text| sentences::split(text, is_skill));
        let exclusions = sentences.map(|sentence| sentence.exclusion.trim());
        exclusions.filter(|it| !it.is_empty()).collect()
    }

    /// The triggers that cannot select the skill by themselves: one everyday word, or no word.
    pub fn weak_triggers(self) -> impl Iterator<Item = &'a str> {
        self.triggers().filter(|it| Phrase::of(it).is_none())
    }

    #[inline]
    pub(crate) fn numbers(self, slot: Slot) -> [u32; 2] {
        let slot = self.slot(slot);
        [number(slot, 0), number(slot, 1)]
    }

    fn has(self, flag: u32) -> bool {
        number(self.slot(Slot::Settings), 0) & flag != 0
    }

    fn slot(self, slot: Slot) -> &'a [u8] {
        let records = self.index.section(Section::Records).as_chunks::<RECORD>().0;
        records
            .get(self.id.position())
            .map_or(&[], |record| &record[slot as usize * 8..])
    }

    fn content(self, slot: Slot) -> &'a [u8] {
        self.follow(self.slot(slot))
    }

    fn file_text(self, slot: Slot) -> &'a str {
        let [offset, length] = self.numbers(slot);
        text(self.index.file(offset, length).unwrap_or_default())
    }

    fn list(self, slot: Slot) -> impl ExactSizeIterator<Item = &'a [u8]> + Clone {
        self.content(slot)
            .chunks_exact(8)
            .map(move |span| self.follow(span))
    }

    fn file_list(self, slot: Slot) -> impl ExactSizeIterator<Item = (&'a str, &'a [u8])> + Clone {
        self.content(slot).chunks_exact(16).map(move |spans| {
            let bytes = self.index.file(number(spans, 2), number(spans, 3));
            (text(self.follow(spans)), bytes.unwrap_or_default())
        })
    }

    fn follow(self, span: &[u8]) -> &'a [u8] {
        let rest = self
            .index
            .section(Section::Content)
            .get(number(span, 0) as usize..);
        rest.and_then(|rest| rest.get(..number(span, 1) as usize))
            .unwrap_or_default()
    }
}

impl From<Skill<'_>> for Definition {
    fn from(skill: Skill<'_>) -> Self {
        let file = |(path, bytes): (&str, &[u8])| SupportingFile {
            path: path.to_owned(),
            bytes: bytes.to_vec().into(),
        };
        Self {
            name: skill.name().to_owned(),
            title: skill.title().to_owned(),
            description: skill.description().to_owned(),
            when_to_use: skill.when_to_use().to_owned(),
            category: skill.category().to_owned(),
            folder: skill.folder().to_owned(),
            version: skill.version().to_owned(),
            instructions: skill.instructions().into(),
            examples: skill.examples().into(),
            path: skill.path().to_owned(),
            frontmatter: skill.frontmatter().into(),
            source: Text::default(),
            format: skill.format(),
            hidden_from_model: skill.hidden_from_model(),
            hidden_from_mentions: skill.hidden_from_mentions(),
            root: skill.root(),
            tags: skill.tags().map(str::to_owned).collect(),
            triggers: skill.triggers().map(str::to_owned).collect(),
            files: skill.files().map(file).collect(),
            shared_files: skill.shared_files().map(file).collect(),
            plugin: skill.plugin().to_owned(),
        }
        .with_source(skill.source())
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

impl fmt::Debug for Skill<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Skill").field(&self.name()).finish()
    }
}
