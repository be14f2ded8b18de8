//! Whether routing scales with threads while the library changes under it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use skills_middleware::{Loader, Skills};
use tempfile::TempDir;

use crate::common::{library, medians, queries, table, time};
use crate::{SECOND, peers, per_request};

const PASSES: u32 = 150;
const BETWEEN_RELOADS: Duration = Duration::from_millis(100);

pub(crate) fn compare() {
    let edited = TempDir::new().unwrap();
    let loader = Loader::new([library("uipath"), edited.path().to_owned()]);
    let (skills, requests) = (
        Skills::load_with(loader.skip_invalid(true)).unwrap(),
        queries("uipath"),
    );
    let per_route = |threads: u32| {
        let work = || {
            (0..PASSES)
                .map(|_| per_request(&requests, |request| skills.route(request)))
                .min()
        };
        let all =
            time(|| thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work)))));
        all / (threads * PASSES * requests.len() as u32)
    };
    let is_done = AtomicBool::new(false);
    let [one, two] = thread::scope(|scope| {
        scope.spawn(|| {
            for edit in (0..).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                peers::write_skill(edited.path(), "edited", &format!("Version {edit}."), "Go.");
                skills.reload();
                thread::sleep(BETWEEN_RELOADS);
            }
        });
        let times = medians(7, SECOND, || [per_route(1), per_route(2)]);
        is_done.store(true, Ordering::Relaxed);
        times
    });
    table(
        "Routes a second, with a third thread reloading every 100 ms",
        &["One thread", "Two threads", "Ratio"],
    );
    let [one_rate, two_rate] = [one, two].map(|each| SECOND.div_duration_f64(each));
    println!(
        "| {one_rate:.0} | {two_rate:.0} | {:.2}× |",
        two_rate / one_rate
    );
}
