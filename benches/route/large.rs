//! Libraries far larger than any public one, made from the largest.

use std::path::Path;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs};

use fastrand::Rng;
use skills_middleware::{Loader, Skills};
use tempfile::TempDir;

use crate::common::{medians, queries, table, time};
use crate::peers::{self, Tantivy};
use crate::{SECOND, load, per_request, sizes};

/// Set in a child process, which loads this directory and prints its peak memory.
const TO_LOAD: &str = "SKILLS_BENCH_LOAD";

#[derive(Clone, Copy, Debug)]
enum Order {
    /// The variants of one skill are neighbours by name, as a family of real skills is.
    Grouped,
    /// They are far apart, so that neither engine can pass over long runs.
    Scattered,
}

/// Does the child's part of [`peak_memory`], if this process is that child.
pub(crate) fn serve_child() {
    let Some(root) = env::var_os(TO_LOAD) else {
        return;
    };
    Skills::load_with(Loader::new(Path::new(&root)).skip_invalid(true)).unwrap();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = peak.and_then(|peak| peak.split_whitespace().next()?.parse::<u64>().ok());
    print!(
        "{}",
        kibibytes.map_or("-".into(), |it| format!("{} MB", it * 1024 / 1_000_000))
    );
    process::exit(0);
}

/// The most resident memory of a process that loads `root`, where Linux says.
fn peak_memory(root: &Path) -> String {
    let mut child = Command::new(env::current_exe().unwrap());
    String::from_utf8(child.env(TO_LOAD, root).output().unwrap().stdout).unwrap()
}

pub(crate) fn compare() {
    let columns = [
        "Library",
        "Text",
        "Search index",
        "Peak memory",
        "`Skills::load`",
        "tantivy's build",
        "`route`",
        "tantivy",
        "Ratio",
    ];
    table("Large libraries", &columns);
    let requests = queries("salesforce");
    for (label, count, words, order) in [
        ("full-size", 1_000, usize::MAX, Order::Grouped),
        ("full-size", 10_000, usize::MAX, Order::Grouped),
        ("full-size", 10_000, usize::MAX, Order::Scattered),
        ("short", 10_000, 25, Order::Grouped),
        ("short", 100_000, 25, Order::Grouped),
        ("short", 100_000, 25, Order::Scattered),
    ] {
        let root = write_library(count, words, order);
        let (peak, [text, search]) = (peak_memory(root.path()), sizes(root.path()));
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
            "| {count} {label}, {order:?} | {text} KB | {search} KB | {peak} | {loading:.2?} | {building:.2?} | {ours:.1?} | {theirs:.1?} | {ratio:.1}× |"
        );
    }
}

/// Each skill is a real one, or a stretch of at most `words` words of its description and its
/// body. One word in fifty is made up, so that the vocabulary grows with the library.
fn write_library(count: usize, words: usize, order: Order) -> TempDir {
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
        let name = match order {
            Order::Grouped => format!("{}-{number}", model.name()),
            Order::Scattered => format!("{}-{}", (number as u32).reverse_bits(), model.name()),
        };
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
