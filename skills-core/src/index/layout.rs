//! Where things are in the blob. Numbers are little-endian, and nothing is aligned.
//!
//! | Part | Content |
//! |---|---|
//! | header | [`MAGIC`], the fingerprint, then the end of each [`Section`] |
//! | `Terms` | A hash table from a term to its postings and its weight |
//! | `Postings` | Each term's precomputed scores |
//! | `Triggers` | A hash table from a trigger to its postings; see `text::phrase` |
//! | `Centroids` | One vector for each skill |
//! | `Vectors` | The other vectors of each skill |
//! | `Counterexamples` | The vectors of the samples that need no skill |
//! | `Content` | Text, which slots point into |
//! | `Records` | For each skill, in order of name, one [`Slot`] after another |
//! | `Folders` | The numbers of the skills whose folder has another name, in order of folder |
//! | `Statistics` | How many skills can be routed to, and the mean length of their instructions |
//! | `Files` | The skills' own files and their supporting files. Always last: a compiled index keeps them apart |

/// The last byte is the version, which changes with the layout and with the analysis of text.
pub(crate) const MAGIC: [u8; 8] = *b"SKILLS\0\x08";
pub(crate) const FINGERPRINT_AT: usize = MAGIC.len();
pub(crate) const ENDS_AT: usize = FINGERPRINT_AT + 8;
pub(crate) const SECTIONS: usize = Section::Files as usize + 1;
pub(crate) const HEADER: usize = ENDS_AT + SECTIONS * 4;

#[derive(Clone, Copy)]
pub(crate) enum Section {
    Terms,
    Postings,
    Triggers,
    Centroids,
    Vectors,
    Counterexamples,
    Content,
    Records,
    Folders,
    Statistics,
    Files,
}

/// Two numbers of a skill's record: the start and length of some content, unless noted.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Name,
    Title,
    WhenToUse,
    Category,
    Folder,
    Plugin,
    Version,
    Path,
    /// This and the next four are in [`Section::Files`].
    Description,
    Frontmatter,
    Source,
    Instructions,
    Examples,
    /// A list: the content is a start and a length for each item.
    Tags,
    /// A list.
    Triggers,
    /// A list of paths and bytes in turn, the bytes in [`Section::Files`].
    Files,
    /// The same.
    SharedFiles,
    /// The number of words in the name, and in the description, tags and triggers.
    Lengths,
    /// The number of words in the samples, and a zero.
    Samples,
    /// The first of its vectors in their section, and how many it has.
    Vectors,
    /// The flags, and the number of the root.
    Settings,
}

pub(crate) const SLOTS: usize = Slot::Settings as usize + 1;
pub(crate) const RECORD: usize = SLOTS * 8;

pub(crate) const HAS_SECTIONS: u32 = 1;
pub(crate) const HIDDEN_FROM_MODEL: u32 = 2;
pub(crate) const HIDDEN_FROM_MENTIONS: u32 = 4;

/// The `n`th number of `bytes`, or zero past their end, so that a damaged index cannot panic.
#[inline]
pub(crate) fn number(bytes: &[u8], n: usize) -> u32 {
    bytes
        .as_chunks()
        .0
        .get(n)
        .map_or(0, |&bytes| u32::from_le_bytes(bytes))
}
