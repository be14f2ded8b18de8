//! A term's precomputed score, or *impact*, in each skill that has the term.
//!
//! A table holds a term's posting itself when there is only one. Otherwise it holds where they
//! start, in units of four bytes: a count and the postings, or for a common term a zero and a row
//! with one byte for every skill.

use super::layout::number;
use crate::table;

const INLINE: u32 = 1 << 31;
/// A term in one of this many skills gets a row: twice the bytes at worst, but added by SIMD.
const DENSE_FROM: usize = 8;

/// The two low bits of an impact say where the skill has the term, at best.
pub(crate) const PLACE: u8 = 3;
pub(crate) const IN_DESCRIPTION: u8 = 1;
pub(crate) const IN_NAME: u8 = 2;
/// A term's weight of 1, as the byte that the term table holds.
pub(crate) const UNIT_WEIGHT: f32 = 64.0;

/// A skill's number, then a byte of impact.
#[inline(always)]
pub(crate) fn posting(skill: usize, impact: u8) -> u32 {
    (skill as u32) << 8 | impact as u32
}

/// Appends a term's postings, in order of skill, and returns its value for a table.
pub(crate) fn write(out: &mut Vec<u8>, postings: &[u32], skills: usize) -> u32 {
    if let &[only] = postings {
        return INLINE | only;
    }
    let start = out.len();
    let dense = postings.len() * DENSE_FROM >= skills;
    let count = if dense { 0 } else { postings.len() };
    out.extend_from_slice(&(count as u32).to_le_bytes());
    out.resize(
        start
            + 4
            + if dense {
                skills.next_multiple_of(4)
            } else {
                count * 4
            },
        0,
    );
    let body = &mut out[start + 4..];
    let mut at = 0;
    for &posting in postings {
        if dense {
            body[posting as usize >> 8] = posting as u8;
        } else {
            [body[at], body[at + 1], body[at + 2], body[at + 3]] = posting.to_le_bytes();
            at += 4;
        }
    }
    (start / 4) as u32
}

/// Brings the start of a value's postings into the cache.
#[inline]
pub(crate) fn warm(value: u32, section: &[u8]) {
    table::warm(
        section,
        if value & INLINE == 0 {
            value as usize * 4
        } else {
            0
        },
    );
}

#[derive(Clone, Copy)]
pub(crate) enum Postings<'a> {
    One(u32),
    Sparse(&'a [[u8; 4]]),
    Dense(&'a [u8]),
}

impl<'a> Postings<'a> {
    /// The postings for a table's value.
    #[inline]
    pub(crate) fn read(value: u32, section: &'a [u8], skills: usize) -> Self {
        if value & INLINE != 0 {
            return Self::One(value & !INLINE);
        }
        let body = section
            .as_chunks()
            .0
            .get(value as usize + 1..)
            .unwrap_or_default();
        match number(section, value as usize) as usize {
            0 => Self::Dense(body.as_flattened().get(..skills).unwrap_or_default()),
            count => Self::Sparse(body.get(..count).unwrap_or_default()),
        }
    }

    /// Adds `weight` times each skill's impact to its score.
    #[inline]
    pub(crate) fn add_to(self, scores: &mut [u32], weight: u16) {
        let mut add = |posting: u32| {
            if let Some(score) = scores.get_mut(posting as usize >> 8) {
                *score = score.wrapping_add((posting & 0xFF) * u32::from(weight));
            }
        };
        match self {
            Self::One(posting) => add(posting),
            Self::Sparse(postings) => postings.iter().for_each(|&p| add(u32::from_le_bytes(p))),
            Self::Dense(row) => {
                for (score, &impact) in scores.iter_mut().zip(row) {
                    *score = score.wrapping_add(u32::from(impact) * u32::from(weight));
                }
            }
        }
    }

    /// Calls `each` with the number of every skill that has the term.
    pub(crate) fn for_each_skill(self, mut each: impl FnMut(usize)) {
        match self {
            Self::One(posting) => each(posting as usize >> 8),
            Self::Sparse(postings) => postings
                .iter()
                .for_each(|&p| each(u32::from_le_bytes(p) as usize >> 8)),
            Self::Dense(row) => (0..row.len())
                .filter(|&skill| row[skill] != 0)
                .for_each(each),
        }
    }

    /// The impact in one skill; zero if it lacks the term.
    #[inline]
    pub(crate) fn impact(self, skill: usize) -> u8 {
        let candidate = match self {
            Self::Dense(row) => return row.get(skill).copied().unwrap_or(0),
            Self::One(posting) => posting,
            Self::Sparse(postings) => {
                let at = postings.partition_point(|&p| u32::from_le_bytes(p) < posting(skill, 0));
                number(postings.as_flattened(), at)
            }
        };
        if candidate as usize >> 8 == skill {
            candidate as u8
        } else {
            0
        }
    }
}
