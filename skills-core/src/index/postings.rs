//! A term's precomputed score, or *impact*, in each skill that has the term.
//!
//! The term table's value is the posting itself when there is only one. Otherwise it is the start,
//! in units of four bytes, of a head (the count, then a byte of rarity) and what follows it: the
//! postings, or for a common term a row with one byte for every skill.

use super::layout::number;

const INLINE: u32 = 1 << 31;
/// A term in one of this many skills gets a row: twice the bytes at worst, but added by SIMD.
const DENSE_FROM: usize = 8;

/// A skill's number, then a byte of impact.
#[inline(always)]
pub(crate) fn posting(skill: usize, impact: u8) -> u32 {
    (skill as u32) << 8 | impact as u32
}

/// Appends a term's postings, in order of skill, and returns its value for the term table.
pub(crate) fn write(out: &mut Vec<u8>, postings: &[u32], rarity: u8, skills: usize) -> [u8; 4] {
    if let &[only] = postings {
        return (INLINE | only).to_le_bytes();
    }
    let start = out.len();
    let dense = postings.len() * DENSE_FROM >= skills;
    let count = if dense { 0 } else { postings.len() };
    out.extend_from_slice(&posting(count, rarity).to_le_bytes());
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
    (start as u32 / 4).to_le_bytes()
}

#[derive(Clone, Copy)]
pub(crate) enum Postings<'a> {
    One(u32),
    Sparse(&'a [[u8; 4]]),
    Dense(&'a [u8]),
}

impl<'a> Postings<'a> {
    /// The postings and the rarity for a value of the term table.
    #[inline]
    pub(crate) fn read(value: u32, section: &'a [u8], skills: usize) -> (Self, u8) {
        if value & INLINE != 0 {
            return (Self::One(value & !INLINE), u8::MAX);
        }
        let head = number(section, value as usize);
        let body = section
            .as_chunks()
            .0
            .get(value as usize + 1..)
            .unwrap_or_default();
        let postings = match head as usize >> 8 {
            0 => Self::Dense(body.as_flattened().get(..skills).unwrap_or_default()),
            count => Self::Sparse(body.get(..count).unwrap_or_default()),
        };
        (postings, head as u8)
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
