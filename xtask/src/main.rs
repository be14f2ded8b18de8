//! Generates the router's word tables and fits its coefficients. See docs/routing.md.

mod confidence;
mod lexicon;
mod suite;
mod train;
mod trials;
mod weights;

use anyhow::{Result, bail};

const USAGE: &str = "usage, from the top of the repository: cargo run --release -p xtask -- TASK
  lexicon VOCAB GLOSSES   write the word tables, from bert-base-uncased's vocab.txt and glosses.py
  weights SUITES          print the best ranking weights, and their scores on each suite left out
  confidence SUITES       write fitted.rs, and print its scores, also on each suite left out";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["lexicon", vocabulary, glosses] => lexicon::write(vocabulary.as_ref(), glosses.as_ref()),
        ["weights", suites] => weights::fit(&suite::read_all(suites.as_ref())?),
        ["confidence", suites] => confidence::fit(&suite::read_all(suites.as_ref())?),
        _ => bail!(USAGE),
    }
}
