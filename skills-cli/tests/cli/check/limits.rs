//! Each limit is a refusal that names it, within a cap on memory and processor time.

use std::fs::{self, File};
use std::process::Command;

use super::user;
use crate::user::User;

/// Checks with 512 MiB and a minute.
#[track_caller]
fn assert_refused(user: &User, limit: &str) {
    let script = r#"ulimit -d 524288 && ulimit -t 60 && exec "$0" check"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_skills")]);
    let output = shell.current_dir(user.path("")).output().unwrap();
    let problems = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{problems}");
    assert!(problems.contains(limit), "{problems}");
}

fn with_keys(keys: &str) -> User {
    let user = user();
    user.write("skills/a/SKILL.md", format!("---\n{keys}\n---\nDo it."));
    user
}

#[test]
fn huge_files_are_refused_unread() {
    for (path, limit) in [
        ("a/SKILL.md", "1 MiB"),
        ("skills.yaml", "1 MiB"),
        ("a/video.mp4", "64 MiB"),
    ] {
        let user = user();
        let file = File::create(user.path("skills").join(path)).unwrap();
        file.set_len(8 << 30).unwrap();
        assert_refused(&user, limit);
    }
}

#[test]
fn frontmatter_is_bounded_in_size_nesting_and_aliases() {
    assert_refused(
        &with_keys(&format!("a: {}", "a".repeat(64 << 10))),
        "64 KiB",
    );
    let (open, close) = ("[".repeat(30_000), "]".repeat(30_000));
    assert_refused(&with_keys(&format!("a: {open}{close}")), "32 levels");
    assert_refused(
        &with_keys(&format!("a:\n{}b", "- ".repeat(30_000))),
        "32 levels",
    );

    let aliases = |copies| {
        let level =
            |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(copies));
        let levels: String = (1..40).map(level).collect();
        with_keys(&format!("a0: &a0 text\n{levels}"))
    };
    assert_refused(&aliases(9), "aliases expand past the limit");
    assert_refused(&aliases(1), "32 levels");
}

#[test]
fn a_skill_has_at_most_4096_supporting_files() {
    let user = user();
    let add = |number| user.write(&format!("skills/a/{number}"), "");
    (0..4096).for_each(add);
    user.ok("check");
    add(4096);
    assert_refused(&user, "4,096 files");
}

#[test]
fn folders_are_at_most_32_deep() {
    let user = user();
    let folders = "d/".repeat(31);
    user.write_skill(&format!("skills/{folders}b"), "A skill.", "Do it.");
    user.ok("check");
    user.write_skill(&format!("skills/{folders}d/c"), "A skill.", "Do it.");
    assert_refused(&user, "depth is over the limit of 32");
}

#[test]
fn a_pipe_is_not_waited_for() {
    let user = user();
    fs::create_dir(user.path("skills/b")).unwrap();
    let pipes = ["skills/a/pipe", "skills/b/SKILL.md"].map(|path| user.path(path));
    assert!(
        Command::new("mkfifo")
            .args(pipes)
            .status()
            .unwrap()
            .success()
    );
    assert_refused(&user, "not a regular file");
}

#[test]
#[ignore = "makes 250,000 files"]
fn a_library_has_at_most_250_000_skills() {
    let user = user();
    for number in 0..250_000 {
        File::create(user.path(&format!("skills/{number}.skill.md"))).unwrap();
    }
    assert_refused(&user, "the limit is 250,000");
}
