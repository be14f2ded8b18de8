//! Looks up terms and triggers in a view's index and its layer together.

use std::hint::black_box;

use super::hit::Values;
use crate::View;
use crate::index::layout::Section;
use crate::table::Table;

pub(super) struct Tables<'a, const N: usize> {
    base: Table<'a, N>,
    layer: Option<Table<'a, N>>,
    /// The layer's share of all the skills.
    share: f32,
}

impl<'a, const N: usize> Tables<'a, N> {
    #[inline]
    pub(super) fn read(view: View<'a>, section: Section) -> Self {
        let (base, layer) = view.parts();
        let share = |layer: View<'_>| {
            layer.index.len() as f32 / (layer.index.len() + base.index.len()).max(1) as f32
        };
        Self {
            base: Table::read(base.index.section(section)),
            layer: layer.map(|layer| Table::read(layer.index.section(section))),
            share: layer.map_or(0.0, share),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.base.is_empty() && self.layer.as_ref().is_none_or(|layer| layer.is_empty())
    }

    /// Fetches the entries of some keys, so that lookups in a large index wait for memory together
    /// and not one after another. A layer's table is small enough to stay in the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, keys: impl Iterator<Item = u64>) {
        black_box(keys.fold(0, |bytes, key| bytes ^ self.base.touch(key)));
    }

    #[inline(always)]
    fn both(&self, key: u64) -> (Option<[u8; N]>, Option<[u8; N]>) {
        (
            self.base.get(key),
            self.layer.as_ref().and_then(|layer| layer.get(key)),
        )
    }
}

impl Tables<'_, 5> {
    /// A term's postings and its weight. A term that both have needs one weight, so that their
    /// scores compare. More skills have it in the two together, so it weighs less than in the larger.
    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<(Values, f32)> {
        let (base, layer) = self.both(key);
        let weight = match [base, layer].map(|entry| entry.map(|[.., weight]| f32::from(weight))) {
            [Some(base), Some(layer)] => {
                let [large, small] = if self.share < 0.5 {
                    [base, layer]
                } else {
                    [layer, base]
                };
                let share = self.share.min(1.0 - self.share);
                (1.0 / (large * large) + share / (small * small))
                    .sqrt()
                    .recip()
            }
            [base, layer] => base.or(layer)?,
        };
        let [base, layer] = [base, layer].map(|entry| entry.map(|[value @ .., _]| value));
        Some((Values { base, layer }, weight))
    }
}

impl Tables<'_, 4> {
    /// A bit for the length of each trigger that starts with this word.
    pub(super) fn lengths(&self, first_word: u64) -> u32 {
        let (base, layer) = self.both(first_word);
        base.map_or(0, u32::from_le_bytes) | layer.map_or(0, u32::from_le_bytes)
    }

    pub(super) fn get(&self, key: u64) -> Option<Values> {
        let (base, layer) = self.both(key);
        base.or(layer).map(|_| Values { base, layer })
    }
}
