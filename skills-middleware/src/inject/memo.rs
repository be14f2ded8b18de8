//! Work that every request of a conversation would otherwise repeat. Nothing here changes a result.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use skills_core::{Candidate, SkillId};
use twox_hash::XxHash3_128;

use super::blocks::Block;
use crate::{Filter, Skills, Snapshot};

const MAX_TURNS: usize = 16_384;
const MAX_VIEWS: usize = 1024;
const MAX_BLOCK_BYTES: u64 = 64 << 20;
const EXPECTED_BLOCKS: usize = 1024;

pub(super) struct Memo {
    pub(super) skills: Skills,
    /// A filtered handle remembers which skills it leaves.
    views: Cache<Filter, Skills>,
    /// Keyed by a digest, so that no user's message outlives its request.
    routes: Cache<u128, Arc<[Choice]>>,
    blocks: Cache<BlockKey, Arc<Block>, ByLength>,
    secret: RandomState,
}

/// A skill that the router found for a turn.
pub(super) struct Choice {
    pub(super) candidate: Candidate,
    pub(super) is_near_miss: bool,
    pub(super) pointer: OnceLock<Arc<Block>>,
}

#[derive(PartialEq, Eq, Hash)]
enum BlockKey {
    Instructions { library: u64, skill: SkillId },
    Catalog { view: u64, budget: usize },
}

#[derive(Clone)]
struct ByLength;

impl Weighter<BlockKey, Arc<Block>> for ByLength {
    fn weight(&self, _: &BlockKey, block: &Arc<Block>) -> u64 {
        // Twice, since it may come to hold an encoded copy.
        (size_of::<Block>() + 2 * block.text.len()) as u64
    }
}

impl Memo {
    pub(super) fn new(skills: Skills) -> Self {
        Self {
            skills,
            views: Cache::new(MAX_VIEWS),
            routes: Cache::new(MAX_TURNS),
            blocks: Cache::with_weighter(EXPECTED_BLOCKS, MAX_BLOCK_BYTES, ByLength),
            secret: RandomState::new(),
        }
    }

    /// The memo as one request sees it. Other versions and other filters have other entries.
    pub(super) fn recall(&self, filter: Option<&Filter>) -> Recall<'_> {
        let skills = match filter {
            Some(filter) => self.filtered(filter).snapshot(),
            None => self.skills.snapshot(),
        };
        Recall {
            memo: self,
            view: self.secret.hash_one((skills.fingerprint(), filter)),
            skills,
        }
    }

    fn filtered(&self, filter: &Filter) -> Skills {
        self.views.get(filter).unwrap_or_else(|| {
            let skills = self.skills.clone().filter(filter.clone());
            self.views.insert(filter.clone(), skills.clone());
            skills
        })
    }
}

pub(super) struct Recall<'a> {
    memo: &'a Memo,
    view: u64,
    pub(super) skills: Snapshot,
}

impl Recall<'_> {
    /// The selected skills, then the near misses.
    pub(super) fn route(&self, text: &str) -> Arc<[Choice]> {
        let key = XxHash3_128::oneshot_with_seed(self.view, text.as_bytes());
        self.memo.routes.get(&key).unwrap_or_else(|| {
            let decision = self.skills.view().route(text, &self.skills.routing);
            let selected = decision.selected().iter().map(|found| (found, false));
            let near = decision.near_misses().map(|found| (found, true));
            let choice = |(&candidate, is_near_miss)| Choice {
                candidate,
                is_near_miss,
                pointer: OnceLock::new(),
            };
            let choices: Arc<[Choice]> = selected.chain(near).map(choice).collect();
            self.memo.routes.insert(key, Arc::clone(&choices));
            choices
        })
    }

    /// Finds a skill that is always on, and warns if an edit has taken it out of the library.
    pub(super) fn always_on(&self, name: &str) -> Option<SkillId> {
        // By name alone: in another view, a folder of this name may be another skill's.
        let find = |skills: &Snapshot| Some(skills.by_name(name)?.id());
        let found = find(&self.skills);
        if found.is_none() && find(&self.memo.skills.snapshot()).is_none() {
            tracing::warn!(
                target: "skills_middleware::inject",
                skill = name,
                "a skill that is always on is no longer in the library",
            );
        }
        found
    }

    pub(super) fn instructions(&self, skill: SkillId) -> Arc<Block> {
        let library = self.skills.fingerprint();
        self.block(BlockKey::Instructions { library, skill }, || {
            Block::instructions(self.skills.skill(skill))
        })
    }

    pub(super) fn catalog(&self, budget: usize) -> Arc<Block> {
        let view = self.view;
        self.block(BlockKey::Catalog { view, budget }, || {
            Block::catalog(&self.skills, budget)
        })
    }

    fn block(&self, key: BlockKey, render: impl FnOnce() -> Block) -> Arc<Block> {
        self.memo.blocks.get(&key).unwrap_or_else(|| {
            let block = Arc::new(render());
            self.memo.blocks.insert(key, Arc::clone(&block));
            block
        })
    }
}
