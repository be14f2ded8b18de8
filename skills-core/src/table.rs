//! A hash table that is written once and read in place.
//!
//! The high half of a key picks a bucket. Of its low half, one byte is the entry's tag and the rest
//! its check. There are no empty slots, and a key that is absent rarely gets past the tags.
//!
//! | Part | Content |
//! |---|---|
//! | count | The number of entries |
//! | starts | Where each bucket starts, and the last ends |
//! | tags | One for each entry, in order of bucket; then padding |
//! | entries | The check and the value of each |

/// Entries to a bucket, on average. Only one bucket in fifty then has more than a [`GROUP`].
const LOAD: usize = 4;
/// So many tags are compared at once, as one number.
const GROUP: usize = 8;
const ONES: u64 = u64::from_le_bytes([1; GROUP]);
const LOW_BITS: u64 = ONES * 0x7F;

/// Maps well-mixed hashes to values of `N` bytes. Shorter checks, of `C` bytes, save space, but
/// then about one absent key in 2^(8C + 5) is found.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a, const N: usize, const C: usize = 3> {
    starts: &'a [[u8; 4]],
    tags: &'a [u8],
    entries: &'a [u8],
}

impl<'a, const N: usize, const C: usize> Table<'a, N, C> {
    /// The bytes of a table of distinct `keys` and their `values`.
    pub(crate) fn build(keys: &[u64], values: &[[u8; N]]) -> Vec<u8> {
        let (mut writer, mut bytes) = TableWriter::<N, C>::new(keys.len());
        writer.add(&mut bytes, keys, values);
        bytes
    }

    /// Reads the bytes of [`Table::build`]. Damaged ones give an empty table, or wrong values.
    #[inline]
    pub(crate) const fn read(bytes: &'a [u8]) -> Self {
        if let Some((count, rest)) = bytes.split_first_chunk()
            && let count = u32::from_le_bytes(*count) as usize
            && count < rest.len()
            && let Some((starts, rest)) = rest.split_at_checked((count / LOAD + 2) * 4)
            && let Some((tags, entries)) = rest.split_at_checked(count + GROUP)
        {
            let starts = starts.as_chunks().0;
            return Self {
                starts,
                tags,
                entries,
            };
        }
        Self {
            starts: &[[0; 4]; 2],
            tags: &[],
            entries: &[],
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<[u8; N]> {
        let [mut start, end] = self.bucket(key);
        loop {
            let tags = u64::from_le_bytes(*self.tags.get(start..)?.first_chunk()?);
            let differences = tags ^ (ONES * (key & 0xFF));
            // The high bit of each byte that is zero.
            let mut alike = !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
            while alike != 0 {
                let slot = start + alike.trailing_zeros() as usize / 8;
                let entry = self.entries.get(slot * (C + N)..(slot + 1) * (C + N))?;
                let mut stored = [0; 4];
                stored[..C].copy_from_slice(&entry[..C]);
                if u32::from_le_bytes(stored) == check::<C>(key) {
                    return entry.last_chunk().copied();
                }
                alike &= alike - 1;
            }
            start += GROUP;
            if start >= end {
                return None;
            }
        }
    }

    /// Two bytes of the bucket of `key`, combined. Reading them brings it into the processor's cache.
    #[inline(always)]
    pub(crate) fn touch(&self, key: u64) -> u8 {
        let [start, _] = self.bucket(key);
        let read = |bytes: &[u8], at| bytes.get(at).copied().unwrap_or(0);
        read(self.tags, start) ^ read(self.entries, (start + 1) * (C + N))
    }

    /// Where the bucket of `key` starts and ends.
    #[inline(always)]
    fn bucket(&self, key: u64) -> [usize; 2] {
        let at = home(key, self.starts.len() - 1);
        let start = |bucket: usize| u32::from_le_bytes(self.starts[bucket]) as usize;
        [start(at), start(at + 1)]
    }
}

/// Writes a [`Table`] a range of keys at a time, so that not all need be in memory beside it.
pub(crate) struct TableWriter<const N: usize, const C: usize = 3> {
    count: usize,
    added: usize,
    /// The highest bucket so far, to which the next keys may add.
    last_bucket: usize,
}

impl<const N: usize, const C: usize> TableWriter<N, C> {
    /// A writer for exactly `count` keys, and the bytes that it is to fill in.
    pub(crate) fn new(count: usize) -> (Self, Vec<u8>) {
        // Until a bucket is written, it ends where the table does.
        let mut bytes = (count as u32).to_le_bytes().repeat(count / LOAD + 3);
        bytes[4..8].fill(0);
        bytes.resize(bytes.len() + GROUP + count * (1 + C + N), 0);
        let writer = Self {
            count,
            added: 0,
            last_bucket: 0,
        };
        (writer, bytes)
    }

    /// Adds distinct `keys`, in any order but all greater than the earlier ones, and their `values`.
    pub(crate) fn add(&mut self, bytes: &mut [u8], keys: &[u64], values: &[[u8; N]]) {
        let (first, buckets) = (self.last_bucket, self.count / LOAD + 1);
        let (ends, rest) = bytes[8..].split_at_mut(buckets * 4);
        let (tags, entries) = rest.split_at_mut(self.count + GROUP);
        for &key in keys {
            self.last_bucket = self.last_bucket.max(home(key, buckets));
        }
        // For each bucket from `first` on: its number of new keys, and then the slot for the next.
        let mut next = vec![0; self.last_bucket - first + 1].into_boxed_slice();
        for &key in keys {
            next[home(key, buckets) - first] += 1;
        }
        for (size, end) in next.iter_mut().zip(&mut ends.as_chunks_mut().0[first..]) {
            (*size, self.added) = (self.added, self.added + *size);
            *end = (self.added as u32).to_le_bytes();
        }
        for (&key, value) in keys.iter().zip(values) {
            let slot = &mut next[home(key, buckets) - first];
            tags[*slot] = key as u8;
            let at = *slot * (C + N);
            entries[at..at + C].copy_from_slice(&check::<C>(key).to_le_bytes()[..C]);
            entries[at + C..at + C + N].copy_from_slice(value);
            *slot += 1;
        }
    }
}

#[inline(always)]
fn home(key: u64, buckets: usize) -> usize {
    (((key >> 32) * buckets as u64) >> 32) as usize
}

#[inline(always)]
fn check<const C: usize>(key: u64) -> u32 {
    (key as u32 >> 8) & ((1 << (8 * C)) - 1)
}
