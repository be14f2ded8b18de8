//! The time of `skills check`, from spawn to exit: `cargo bench -p skills-cli --bench check`.
//!
//! Needs `../shared`. The routing benchmark has tantivy's time to index the same skills.

use std::process::Command;
use std::time::Instant;

const SUITES: [&str; 5] = ["uipath", "marketing", "clinc150", "nvidia", "salesforce"];
const ROUNDS: usize = 9;

fn main() {
    println!("| Library | `skills check` |\n|---|---|");
    for suite in SUITES {
        let mut check = Command::new(env!("CARGO_BIN_EXE_skills"));
        let root = format!("../../shared/routing/{suite}/skills");
        check.args(["check", "--skip-invalid", "-d", &root]);
        let mut times = [(); ROUNDS].map(|()| {
            let start = Instant::now();
            assert!(check.output().unwrap().status.success());
            start.elapsed()
        });
        times.sort_unstable();
        println!("| {suite} | {:.1?} |", times[ROUNDS / 2]);
    }
}
