//! Turns definitions into an index.
//!
//! Build scripts and debug reloads run this unoptimised, so the loops over every byte, word or
//! posting index plain slices and avoid iterator adapters.

pub(crate) mod analysis;
mod content;
mod invert;
mod look_alikes;
mod parallel;
mod referrals;
pub(crate) mod weights;

use std::collections::HashMap;
use std::fmt;

use crate::index::layout::{ENDS_AT, FINGERPRINT_AT, HEADER, MAGIC, SECTIONS};
use crate::{Definition, Index, SkillId, hash};
use analysis::{Analyser, Analysis};
use weights::Weights;

const MAX_SKILLS: usize = 250_000;

/// Compiles skills into an [`Index`].
///
/// It remembers its work, so that compiling again analyses only the skills that changed.
#[derive(Clone, Default)]
pub struct Compiler {
    /// By the hash of the text that was analysed.
    analyses: HashMap<u64, Analysis>,
    /// Those hashes for the skills of the last compile, in order.
    keys: Vec<u64>,
}

impl Compiler {
    /// Compiles skills with distinct names. Their order does not affect the result.
    pub fn compile(&mut self, skills: &[&Definition]) -> Result<Index, TooLarge> {
        self.compile_with(skills, &Weights::FITTED)
    }

    /// Compiles with other weights than the fitted ones, in order to fit them.
    #[doc(hidden)]
    pub fn compile_with(
        &mut self,
        skills: &[&Definition],
        weights: &Weights,
    ) -> Result<Index, TooLarge> {
        if skills.len() > MAX_SKILLS {
            return Err(TooLarge::Skills(skills.len()));
        }
        let mut skills = skills.to_vec();
        skills.sort_by(|a, b| a.name.cmp(&b.name));
        self.analyse(&skills);
        let analyses = self.analyses();
        let content = content::write(&skills, &analyses)?;
        let search = invert::invert(&analyses, weights);
        assemble([
            &search.statistics,
            &content.records,
            &content.folders,
            &search.terms,
            &search.triggers,
            &search.postings,
            &content.bytes,
        ])
    }

    /// Pairs of skills in the last index that are described in nearly the same words.
    pub fn look_alikes(&self) -> Vec<[SkillId; 2]> {
        look_alikes::find(&self.analyses())
    }

    fn analyse(&mut self, skills: &[&Definition]) {
        let referrals = referrals::collect(skills);
        let mut earlier = std::mem::take(&mut self.analyses);
        let mut changed = Vec::new();
        self.keys.clear();
        for (skill, referrals) in skills.iter().zip(&referrals) {
            let key = analysis::key(skill, referrals);
            self.keys.push(key);
            match earlier.remove(&key) {
                Some(known) => self.analyses.extend([(key, known)]),
                None => changed.push((key, *skill, referrals.as_str())),
            }
        }
        let analyse = |share: &[(u64, &Definition, &str)]| {
            let mut analyser = Analyser::default();
            let analyses = share
                .iter()
                .map(|&(key, skill, referrals)| (key, analyser.analyse(skill, referrals)));
            analyses.collect::<Vec<_>>()
        };
        self.analyses.extend(
            parallel::map_shares(&changed, analyse)
                .into_iter()
                .flatten(),
        );
    }

    fn analyses(&self) -> Vec<&Analysis> {
        self.keys.iter().map(|key| &self.analyses[key]).collect()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}

fn assemble(sections: [&[u8]; SECTIONS]) -> Result<Index, TooLarge> {
    let mut header = [0; HEADER];
    header[..MAGIC.len()].copy_from_slice(&MAGIC);
    let mut end = HEADER;
    for (field, section) in header[ENDS_AT..].as_chunks_mut().0.iter_mut().zip(sections) {
        end += section.len();
        *field = u32::try_from(end)
            .map_err(|_| TooLarge::Bytes)?
            .to_le_bytes();
    }
    let fingerprint = sections.into_iter().fold(0, hash::content);
    header[FINGERPRINT_AT..ENDS_AT].copy_from_slice(&fingerprint.to_le_bytes());
    let bytes = [&[&header[..]], &sections[..]].concat().concat();
    Ok(Index::from_bytes(bytes).expect("the header describes these sections"))
}

/// A library passes a limit of the index format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TooLarge {
    /// It has this many skills, which is over 250,000.
    Skills(usize),
    /// Its skills, files and index take over 4 GiB.
    Bytes,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skills(count) => {
                write!(f, "the library has {count} skills; the limit is 250,000")
            }
            Self::Bytes => {
                f.write_str("the library, with its supporting files, is over the limit of 4 GiB")
            }
        }
    }
}

impl std::error::Error for TooLarge {}
