//! The scores of a chunk of skills, which SIMD handles together.

use crate::index::postings::CHUNK;

/// Signed, since every SIMD instruction set can compare those.
pub(super) type Scores = [i32; CHUNK];

/// A bit for each score that is over `floor`.
#[inline(always)]
pub(super) fn over(scores: &Scores, floor: i32) -> u16 {
    let mut bits = 0;
    for (at, &score) in scores.iter().enumerate() {
        bits |= u16::from(score > floor) << at;
    }
    bits
}

/// The places of the bits that are set.
#[inline(always)]
pub(super) fn places(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
