//! Turns definitions into an index.
//!
//! Build scripts and debug reloads run this unoptimised, so the loops over every byte, word or
//! posting index plain slices and avoid iterator adapters.

pub(crate) mod analysis;
mod content;
mod invert;
mod lists;
mod look_alikes;
mod meaning;
mod parallel;
mod referrals;
mod sections;
mod sharded;
pub(crate) mod source;
mod too_large;
pub(crate) mod weights;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use crate::{Definition, Index, Sample, SkillId};
use analysis::{Analyser, Analysis};
use meaning::Encoder;
use sections::Sections;
use source::Source;
pub use too_large::{MAX_SKILLS, TooLarge};
use weights::Weights;

/// Compiles skills into an [`Index`].
///
/// It remembers its work, so that compiling again analyses only the skills that changed.
#[derive(Clone, Default)]
pub struct Compiler {
    /// By the hash of the text that was analysed.
    analyses: HashMap<u64, Box<Analysis>>,
    /// Those hashes for the skills of the last compile, in order.
    keys: Vec<u64>,
}

impl Compiler {
    /// Compiles skills with distinct names. Their order does not affect the result.
    pub fn compile(&mut self, skills: &[&Definition]) -> Result<Index, TooLarge> {
        self.compile_with_samples(skills, &[])
    }

    /// Compiles skills together with what some sample messages teach about them. A sample's names
    /// of skills that are not there are ignored.
    pub fn compile_with_samples(
        &mut self,
        skills: &[&Definition],
        samples: &[&Sample],
    ) -> Result<Index, TooLarge> {
        self.compile_with(skills, samples, &Weights::FITTED)
    }

    /// Compiles with other weights than the fitted ones, in order to fit them.
    #[doc(hidden)]
    pub fn compile_with(
        &mut self,
        skills: &[&Definition],
        samples: &[&Sample],
        weights: &Weights,
    ) -> Result<Index, TooLarge> {
        if skills.len() > MAX_SKILLS {
            return Err(TooLarge::Skills(skills.len()));
        }
        let mut skills = skills.to_vec();
        skills.sort_by(|a, b| a.name.cmp(&b.name));
        let threads = parallel::threads_for(&skills);
        self.analyse(Source::of_library(&skills, samples), threads);
        let analyses = self.analyses();
        let search = invert::invert(&analyses, weights, threads);
        let mut sections = Sections::new(search.terms_and_postings, search.postings_start);
        sections.add([search.triggers]);
        sections.add(analyses.iter().map(|it| &it.vectors[0]));
        sections.add(analyses.iter().flat_map(|it| &it.vectors[1..]));
        sections.add([counterexamples(samples)]);
        let files = content::write(&mut sections, &skills, &analyses)?;
        sections.add([search.statistics]);
        sections.finish(files)
    }

    /// Pairs of skills in the last index that are described in nearly the same words.
    pub fn look_alikes(&self) -> Vec<[SkillId; 2]> {
        look_alikes::find(&self.analyses())
    }

    fn analyse(&mut self, sources: Vec<Source<'_>>, threads: usize) {
        let mut earlier = std::mem::take(&mut self.analyses);
        let mut changed = Vec::new();
        self.keys.clear();
        for source in sources {
            let key = source.key();
            self.keys.push(key);
            match earlier.remove(&key) {
                Some(known) => self.analyses.extend([(key, known)]),
                None => changed.push((key, source)),
            }
        }
        // The largest go first, so that the threads finish together.
        changed.sort_by_key(|(_, source)| Reverse(source.skill.instructions.len()));
        let analyse =
            |analyser: &mut Analyser, (key, source)| (key, Box::new(analyser.analyse(&source)));
        self.analyses
            .extend(parallel::map(threads, changed, analyse));
    }

    fn analyses(&self) -> Vec<&Analysis> {
        self.keys.iter().map(|key| &*self.analyses[key]).collect()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}

/// The vectors of the samples that need no skill.
fn counterexamples(samples: &[&Sample]) -> Vec<u8> {
    let mut encoder = Encoder::default();
    let unneeded = samples.iter().filter(|sample| sample.skills.is_empty());
    unneeded
        .flat_map(|sample| encoder.text([&*sample.text]))
        .collect()
}
