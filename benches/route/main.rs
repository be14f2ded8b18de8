//! Routing and loading beside tantivy, the bm25 crate and adk-skill.
//!
//! `cargo bench --features peers --bench route [-- criterion|route|load|samples|threads|large]`

mod chart;
#[path = "../common/mod.rs"]
mod common;
mod large;
mod peers;
mod samples;
mod threads;

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use skills_middleware::{Loader, Skills};

use common::{is_quick, is_wanted, library, medians, queries, table, time};
use peers::{Adk, Bm25, Tantivy};

/// The English suites, from the smallest library to the largest.
const SUITES: [&str; 5] = ["uipath", "marketing", "clinc150", "nvidia", "salesforce"];
const SECOND: Duration = Duration::from_secs(1);

fn main() {
    large::serve_child();
    // Each part's name, and whether it is quick.
    let parts: [(&str, bool, fn()); 6] = [
        ("criterion", false, criterion_group),
        ("route", true, compare_routing),
        ("load", true, compare_loading),
        ("samples", true, samples::compare),
        ("threads", false, threads::compare),
        ("large", false, large::compare),
    ];
    for (name, is_short, run) in parts {
        if is_wanted(name) && (is_short || !is_quick()) {
            run();
        }
    }
}

fn load(suite: &str) -> Skills {
    Skills::load_with(Loader::new(library(suite)).skip_invalid(true)).unwrap()
}

/// The kilobytes of a library's skill files, and of its search index.
fn sizes(root: &Path) -> [usize; 2] {
    let index = Loader::new(root).skip_invalid(true).load().unwrap().index;
    let text = index.skills().map(|skill| skill.source().len()).sum();
    [text, index.search_size()].map(|bytes| bytes / 1000)
}

/// The mean time of `route` over one pass through the requests.
fn per_request<T>(requests: &[String], route: impl Fn(&str) -> T) -> Duration {
    let pass = time(|| {
        requests
            .iter()
            .for_each(|request| drop(black_box(route(black_box(request)))))
    });
    pass / requests.len() as u32
}

fn criterion_group() {
    let mut criterion = Criterion::default()
        .warm_up_time(SECOND / 2)
        .measurement_time(SECOND * 2);
    let mut group = criterion.benchmark_group("route");
    for suite in ["uipath", "nvidia", "salesforce"] {
        let (skills, requests) = (load(suite), queries(suite));
        let tantivy = Tantivy::new(&peers::texts(&skills));
        let size = skills.snapshot().iter().count();
        let mut requests = requests.iter().cycle();
        group.bench_function(BenchmarkId::new("skills", size), |bencher| {
            bencher.iter(|| skills.route(requests.next().unwrap()));
        });
        group.bench_function(BenchmarkId::new("tantivy", size), |bencher| {
            bencher.iter(|| tantivy.best_three(requests.next().unwrap()));
        });
    }
    group.finish();
}

fn compare_routing() {
    let columns = [
        "Library",
        "Skills",
        "`route`",
        "tantivy",
        "Ratio",
        "bm25",
        "adk-skill",
    ];
    table("One request, mean over a library's own", &columns);
    let rows = SUITES.map(|suite| {
        let (skills, requests) = (load(suite), queries(suite));
        let texts = peers::texts(&skills);
        let (tantivy, bm25, adk) = (Tantivy::new(&texts), Bm25::new(&texts), Adk::new(&skills));
        let [ours, tantivy] = medians(15, SECOND, || {
            [
                per_request(&requests, |request| skills.route(request)),
                per_request(&requests, |request| tantivy.best_three(request)),
            ]
        });
        let [bm25] = medians(3, Duration::ZERO, || [per_request(&requests[..200], |request| bm25.best_three(request))]);
        // It reads every skill's text for every request, so a few are all that there is time for.
        let [adk] = medians(3, Duration::ZERO, || [per_request(&requests[..10], |request| adk.best_three(request))]);
        let (size, ratio) = (texts.len(), tantivy.div_duration_f64(ours));
        println!("| {suite} | {size} | {ours:.2?} | {tantivy:.1?} | {ratio:.1}× | {bm25:.1?} | {adk:.1?} |");
        (size, [ours, tantivy, bm25, adk])
    });
    let product: f64 = rows
        .iter()
        .map(|(_, [ours, tantivy, ..])| tantivy.div_duration_f64(*ours))
        .product();
    println!(
        "| Geometric mean | | | | {:.1}× | | |",
        product.powf(1.0 / rows.len() as f64)
    );
    if is_quick() {
        return;
    }
    let chart = chart::draw(["skills", "tantivy", "bm25", "adk-skill"], &rows);
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/docs/routing-speed.svg"),
        chart,
    )
    .unwrap();
}

fn compare_loading() {
    let columns = [
        "Library",
        "`Skills::load`, from files",
        "tantivy, from memory",
        "Ratio",
        "Text",
        "Search index",
    ];
    table("Building an index", &columns);
    for suite in SUITES {
        let texts = peers::texts(&load(suite));
        let [ours, tantivy] = medians(7, SECOND, || {
            [time(|| load(suite)), time(|| Tantivy::new(&texts))]
        });
        let (ratio, [text, search]) = (tantivy.div_duration_f64(ours), sizes(&library(suite)));
        println!(
            "| {suite} | {ours:.1?} | {tantivy:.1?} | {ratio:.1}× | {text} KB | {search} KB |"
        );
    }
}
