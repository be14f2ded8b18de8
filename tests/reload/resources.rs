//! What the watcher takes from the process, as `/proc` shows it.

use rustix::process::{Resource, getrlimit, setrlimit};

use super::*;

fn threads() -> usize {
    fs::read_dir("/proc/self/task").unwrap().count()
}

/// `None` while the watcher holds the last free descriptor.
fn has_inotify() -> Option<bool> {
    let descriptors = fs::read_dir("/proc/self/fd").ok()?;
    let mut targets = descriptors.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
    Some(targets.any(|target| target.ends_with("anon_inode:inotify")))
}

#[test]
fn dropping_the_last_handle_stops_the_watcher() {
    in_own_process(|| {
        let before = threads();
        let (fixture, skills) = Fixture::watched();
        let (clone, _snapshot) = (skills.clone(), skills.snapshot());
        drop(skills);
        save(&fixture.root, "alpha", "v2");
        serves(&clone, "alpha", "v2");
        assert!(threads() > before);

        drop(clone);
        eventually(|| threads() == before && has_inotify() == Some(false));
    });
}

#[test]
fn without_inotify_it_polls() {
    in_own_process(|| {
        let fixture = Fixture::new();
        // Two spare descriptors are enough to read and write files, but inotify needs three.
        let mut limit = getrlimit(Resource::Nofile);
        limit.current = Some(fs::read_dir("/proc/self/fd").unwrap().count() as u64 + 1);
        setrlimit(Resource::Nofile, limit).unwrap();

        let skills = Skills::watch(&fixture.root).unwrap();
        thread::sleep(Duration::from_millis(200));
        for version in ["v2", "v3"] {
            save(&fixture.root, "alpha", version);
            serves(&skills, "alpha", version);
        }
        eventually(|| has_inotify() == Some(false));
    });
}

/// A reload opens the skill files, so a watcher that woke itself would never stop reading them.
#[test]
fn reading_the_files_causes_no_reload() {
    in_own_process(|| {
        let (fixture, skills) = Fixture::watched();
        save(&fixture.root, "alpha", "v2");
        serves(&skills, "alpha", "v2");

        let file = fixture.root.join("alpha/SKILL.md");
        eventually(|| {
            let before = bytes_read_by_watcher();
            fs::read(&file).unwrap();
            thread::sleep(Duration::from_secs(1));
            bytes_read_by_watcher() == before
        });
    });
}

fn bytes_read_by_watcher() -> String {
    let read = |task: &Path, name| fs::read_to_string(task.join(name)).unwrap_or_default();
    let mut tasks = fs::read_dir("/proc/self/task")
        .unwrap()
        .map(|task| task.unwrap().path());
    let watcher = tasks
        .find(|task| read(task, "comm") == "skills-watch\n")
        .unwrap();
    read(&watcher, "io").lines().next().unwrap().to_owned()
}

#[test]
fn an_edit_during_a_shortage_of_descriptors_is_served_after_it() {
    in_own_process(|| {
        let (fixture, skills) = Fixture::watched();
        write(fixture.root.join("skills.yaml"), "exclude: [beta]");
        eventually(|| instructions(&skills, "beta").is_none());
        let mut limit = getrlimit(Resource::Nofile);
        limit.current = Some(64);
        setrlimit(Resource::Nofile, limit).unwrap();

        let path = fixture.root.join("alpha/SKILL.md");
        let staged = fixture.folder.path().join("staged");
        write(&staged, skill_file("alpha", "Alpha.", "v2"));
        let taken = Vec::from_iter(std::iter::from_fn(|| fs::File::open("/dev/null").ok()));
        fs::rename(staged, path).unwrap();
        eventually(|| {
            skills
                .diagnostics()
                .iter()
                .any(|found| found.is_temporary())
        });
        thread::sleep(Duration::from_millis(200));
        drop(taken);
        serves(&skills, "alpha", "v2");
        assert_eq!(instructions(&skills, "beta"), None);
    });
}
