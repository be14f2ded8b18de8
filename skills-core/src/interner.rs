//! Numbers hashes in the order in which they are first seen.
//!
//! `HashMap` would do, but unoptimised, as in a build script, it is several times slower.

/// A set of well-mixed hashes, each with its position among them.
#[derive(Clone, Default)]
pub(crate) struct Interner {
    /// A key's number plus one, or zero. Linear probing; the length is a power of two.
    slots: Box<[u32]>,
    keys: Box<[u64]>,
    len: usize,
}

impl Interner {
    pub(crate) fn with_capacity(keys: usize) -> Self {
        let capacity = keys.max(64).next_power_of_two();
        Self {
            slots: vec![0; capacity * 4].into(),
            keys: vec![0; capacity].into(),
            len: 0,
        }
    }

    /// The number of `key`: the count of keys so far, if it is new.
    #[inline(always)]
    pub(crate) fn intern(&mut self, key: u64) -> usize {
        if self.len == self.keys.len() {
            self.grow();
        }
        let mask = self.slots.len() - 1;
        let mut at = (key >> 32) as usize & mask;
        while self.slots[at] != 0 {
            let number = self.slots[at] as usize - 1;
            if self.keys[number] == key {
                return number;
            }
            at = (at + 1) & mask;
        }
        self.keys[self.len] = key;
        self.len += 1;
        self.slots[at] = self.len as u32;
        self.len - 1
    }

    /// Adds `key`, and says whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: u64) -> bool {
        let count = self.len;
        self.intern(key) == count
    }

    pub(crate) fn keys(&self) -> &[u64] {
        &self.keys[..self.len]
    }

    /// Empties the set, in time proportional to its length.
    pub(crate) fn clear(&mut self) {
        if self.len * 32 < self.slots.len() {
            *self = Self::default();
        }
        self.slots.fill(0);
        self.len = 0;
    }

    #[cold]
    fn grow(&mut self) {
        let larger = Self::with_capacity(self.len * 2);
        for &key in std::mem::replace(self, larger).keys() {
            self.intern(key);
        }
    }
}
