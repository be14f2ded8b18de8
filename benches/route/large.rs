//! Libraries far larger than any public one, made from the largest.

use std::time::Duration;

use fastrand::Rng;
use skills_middleware::{Loader, Skills};
use tempfile::TempDir;

use crate::common::{medians, queries, table, time};
use crate::peers::{self, Tantivy};
use crate::{SECOND, load, per_request};

pub(crate) fn compare() {
    let columns = [
        "Library",
        "`Skills::load`",
        "tantivy's build",
        "`route`",
        "tantivy",
        "Ratio",
    ];
    table("Large libraries", &columns);
    let requests = queries("salesforce");
    for (label, count, words) in [
        ("full-size", 1_000, usize::MAX),
        ("full-size", 10_000, usize::MAX),
        ("short", 10_000, 25),
        ("short", 100_000, 25),
    ] {
        let root = write_library(count, words);
        let (mut skills, mut tantivy) = (None, None);
        let loading =
            time(|| skills = Skills::load_with(Loader::new(root.path()).skip_invalid(true)).ok());
        let skills = skills.unwrap();
        let texts = peers::texts(&skills);
        let building = time(|| tantivy = Some(Tantivy::new(&texts)));
        let tantivy = tantivy.unwrap();
        let [ours, theirs]: [Duration; 2] = medians(5, SECOND, || {
            [
                per_request(&requests, |request| skills.route(request)),
                per_request(&requests, |request| tantivy.best_three(request)),
            ]
        });
        let (count, ratio) = (texts.len(), theirs.div_duration_f64(ours));
        println!(
            "| {count} {label} | {loading:.2?} | {building:.2?} | {ours:.1?} | {theirs:.1?} | {ratio:.1}× |"
        );
    }
}

/// Each skill is a real one, or a stretch of at most `words` words of its description and its
/// body. One word in fifty is made up, so that the vocabulary grows with the library.
fn write_library(count: usize, words: usize) -> TempDir {
    let (root, mut rng) = (TempDir::new().unwrap(), Rng::with_seed(1));
    let mut vary = |text: &str| {
        let all: Vec<_> = text.split(' ').collect();
        let stretch = all
            .iter()
            .skip(rng.usize(..=all.len().saturating_sub(words)))
            .take(words);
        let varied = stretch.map(|&word| match rng.u8(..50) {
            0 => format!("w{}", rng.usize(..count * 10)),
            _ => word.to_owned(),
        });
        varied.collect::<Vec<_>>().join(" ")
    };
    let snapshot = load("salesforce").snapshot();
    let models: Vec<_> = snapshot.iter().collect();
    for (number, model) in models.iter().cycle().take(count).enumerate() {
        let name = format!("{}-{number}", model.name());
        let instructions = format!("Steps: {}", vary(model.instructions()));
        peers::write_skill(
            root.path(),
            &name,
            &vary(model.description()),
            &instructions,
        );
    }
    root
}
