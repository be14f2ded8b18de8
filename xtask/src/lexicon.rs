//! Writes the word tables of skills-core.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use skills_core::tuning::{build_common, build_foreign};

/// BERT lists single letters with its alphabet. As words, or after an apostrophe, these are common.
const LETTERS: [&str; 6] = ["a", "i", "s", "t", "m", "d"];

/// Words of grammar, and of asking for anything at all. The vocabulary is ranked on books and an
/// encyclopedia, where "please" and "write" are as rare as "security".
const FUNCTION_WORDS: &str = include_str!("function_words.txt");
/// They count as at least this common, which is too common to name a topic.
const FUNCTION_RANK: usize = 150;

pub(crate) fn write(vocabulary: &Path, glosses: &Path) -> Result<()> {
    let read = |path: &Path| {
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let (vocabulary, glosses) = (read(vocabulary)?, read(glosses)?);
    let glosses: Vec<_> = glosses
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .collect();

    // From "the" on, the vocabulary is in order of frequency.
    let words = vocabulary.lines().skip_while(|&word| word != "the");
    let words = words.filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    let ranked: Vec<(&str, usize)> = LETTERS.into_iter().chain(words).zip(1..).collect();
    let ranks: HashMap<_, _> = ranked.iter().copied().collect();

    // "und" and "que" are rare in English, but no more specific for that.
    let particles: HashSet<_> = glosses
        .iter()
        .filter(|(_, gloss)| *gloss == "the")
        .map(|(word, _)| word)
        .collect();
    let function_words: HashSet<_> = FUNCTION_WORDS.split_whitespace().collect();
    let common = ranked.iter().map(|&(word, rank)| match word {
        _ if particles.contains(&word) => (word, 1),
        _ if function_words.contains(word) => (word, rank.min(FUNCTION_RANK)),
        _ => (word, rank),
    });
    let foreign = glosses
        .iter()
        .filter_map(|&(word, gloss)| Some((word, gloss, *ranks.get(gloss)?)));

    let [foreign, glosses] = build_foreign(&foreign.collect::<Vec<_>>());
    let common = build_common(&common.collect::<Vec<_>>());
    for (name, bytes) in [
        ("common", common),
        ("foreign", foreign),
        ("glosses", glosses),
    ] {
        fs::write(format!("skills-core/src/text/{name}.bin"), bytes)?;
    }
    Ok(())
}
