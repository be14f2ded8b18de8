//! A hash table that is written once and read in place.
//!
//! A bucket holds eight checks, then their eight values. The high half of a key picks
//! the bucket and the low half is its check; a full bucket spills into the next.

const SLOTS: usize = 8;
/// Entries to a bucket, on average.
const LOAD: usize = 6;

/// Maps well-mixed hashes to values of `N` bytes. Shorter checks, of `C` bytes, save space, but
/// then about one absent key in 2^(8C − 4) is found.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a, const N: usize, const C: usize = 4>(pub(crate) &'a [u8]);

impl<const N: usize, const C: usize> Table<'_, N, C> {
    const BUCKET: usize = SLOTS * (C + N);

    /// The bytes of a table of distinct `keys` and their `values`.
    pub(crate) fn build(keys: &[u64], values: &[[u8; N]]) -> Vec<u8> {
        let buckets = keys.len().div_ceil(LOAD);
        let mut bytes = vec![0; buckets * Self::BUCKET].into_boxed_slice();
        let mut filled = vec![0_u8; buckets].into_boxed_slice();
        for (&key, value) in keys.iter().zip(values) {
            let mut bucket = home(key, buckets);
            while filled[bucket] as usize == SLOTS {
                bucket = (bucket + 1) % buckets;
            }
            let (start, slot) = (bucket * Self::BUCKET, filled[bucket] as usize);
            filled[bucket] += 1;
            let (check_at, value_at) = (start + slot * C, start + SLOTS * C + slot * N);
            bytes[check_at..check_at + C].copy_from_slice(&check::<C>(key));
            bytes[value_at..value_at + N].copy_from_slice(value);
        }
        bytes.into()
    }

    /// Brings the bucket of `key` into the cache. Unlike lookups, many of these wait at once.
    #[inline]
    pub(crate) fn warm(self, key: u64) {
        warm(
            self.0,
            home(key, self.0.len() / Self::BUCKET) * Self::BUCKET,
        );
    }

    #[inline]
    pub(crate) fn get(self, key: u64) -> Option<[u8; N]> {
        let buckets = self.0.len() / Self::BUCKET;
        let mut at = home(key, buckets);
        for _ in 0..buckets {
            let (checks, values) = self.0[at * Self::BUCKET..][..Self::BUCKET].split_at(SLOTS * C);
            let checks = checks.as_chunks::<C>().0;
            // Comparing all eight without a branch is faster than stopping at the match.
            let mut matches = 0_u32;
            for (slot, stored) in checks.iter().enumerate() {
                matches |= u32::from(*stored == check(key)) << slot;
            }
            if matches != 0 {
                return Some(values.as_chunks().0[matches.trailing_zeros() as usize]);
            }
            if checks[SLOTS - 1] == [0; C] {
                break;
            }
            at = if at + 1 == buckets { 0 } else { at + 1 };
        }
        None
    }
}

/// Brings the two cache lines from `at` on into the cache, by reading from them.
#[inline]
pub(crate) fn warm(bytes: &[u8], at: usize) {
    std::hint::black_box([at, at + 64].map(|at| bytes.get(at).copied().unwrap_or(0)));
}

#[inline(always)]
fn home(key: u64, buckets: usize) -> usize {
    (((key >> 32) * buckets as u64) >> 32) as usize
}

/// Never zero, which marks an empty slot.
#[inline(always)]
fn check<const C: usize>(key: u64) -> [u8; C] {
    *(key | 1)
        .to_le_bytes()
        .first_chunk()
        .expect("a check is part of a key")
}
