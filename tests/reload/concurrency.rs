use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use skills_middleware::{GenerateRequest, Injector};

use super::*;

const THREADS: usize = 4;
const REQUESTS: usize = 10_000;
const VERSIONS_TO_SEE: usize = 4;

/// Each published version gives both skills the same number, so a mix shows as two numbers.
#[test]
fn no_request_sees_a_mix_of_two_versions() {
    let fixture = Fixture::new();
    let skills = Skills::load(&fixture.root).unwrap();
    let injector = Injector::new(skills.clone());
    let is_done = AtomicBool::new(false);

    let request = || {
        let mut request = GenerateRequest::new().user("$alpha").user("$beta");
        injector.inject(&mut request);
        let [alpha, beta] = [0, 1].map(|turn| {
            let mut lines = request.messages[turn].content.lines();
            lines.find(|line| line.starts_with('v')).unwrap().to_owned()
        });
        assert_eq!(alpha, beta);
        alpha
    };
    let client = || {
        let mut seen: BTreeSet<_> = (0..REQUESTS / THREADS).map(|_| request()).collect();
        eventually(|| seen.insert(request()) && seen.len() >= VERSIONS_TO_SEE);
    };
    thread::scope(|scope| {
        scope.spawn(|| {
            for version in (2..).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                save(&fixture.root, "alpha", &format!("v{version}"));
                save(&fixture.root, "beta", &format!("v{version}"));
                skills.reload();
            }
        });
        let clients = [(); THREADS].map(|()| scope.spawn(client));
        let outcomes = clients.map(|client| client.join());
        is_done.store(true, Ordering::Relaxed);
        assert!(outcomes.iter().all(Result::is_ok));
    });
}

/// An edit in place shows the watcher empty and half-written files.
#[test]
fn requests_always_find_a_whole_skill_during_continual_edits() {
    let (fixture, skills) = Fixture::watched();
    let is_done = AtomicBool::new(false);
    let mut seen = BTreeSet::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            let deadline = Instant::now() + PATIENCE;
            let goes_on = || !is_done.load(Ordering::Relaxed) && Instant::now() < deadline;
            for version in (2..).take_while(|_| goes_on()) {
                save(&fixture.root, "alpha", &format!("v{version}"));
                thread::yield_now();
            }
        });
        eventually(|| {
            let selection = skills.route("$alpha");
            let found = selection.iter().next().expect("the skill never vanishes");
            seen.insert(found.skill.instructions().to_owned());
            seen.len() >= VERSIONS_TO_SEE
        });
        is_done.store(true, Ordering::Relaxed);
    });
}
