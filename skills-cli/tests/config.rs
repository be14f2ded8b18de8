//! `skills config`, and what the saved settings do to the other commands.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

const FILE: &str = "home/.config/skills/config.toml";

/// A home folder, a project with skills, and a second library.
struct User(TempDir);

impl User {
    fn new() -> Self {
        let user = Self(TempDir::new().unwrap());
        for (path, description) in [
            ("project/skills/local", "Water the office plants."),
            (
                "library/invoices",
                "Check overdue invoice payment reminders.",
            ),
            (
                "library/reminders",
                "Write overdue invoice payment reminders.",
            ),
        ] {
            user.write(
                &format!("{path}/SKILL.md"),
                &format!("---\ndescription: {description}\n---\nSteps."),
            );
        }
        user
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), text).unwrap();
    }

    fn file(&self) -> String {
        fs::read_to_string(self.path(FILE)).unwrap()
    }

    fn run_with(&self, arguments: &str, input: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skills"));
        command
            .args(arguments.split(' '))
            .current_dir(self.path("project"));
        // A relative configuration folder would be the project's, and must not count.
        command
            .env("HOME", self.path("home"))
            .env("XDG_CONFIG_HOME", ".config");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        child.wait_with_output().unwrap()
    }

    #[track_caller]
    fn answer(&self, arguments: &str, input: &str) -> String {
        let output = self.run_with(arguments, input);
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        self.answer(arguments, "")
    }

    #[track_caller]
    fn fails(&self, arguments: &str, code: i32) -> String {
        let output = self.run_with(arguments, "");
        assert_eq!(output.status.code(), Some(code), "{arguments}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

const SETTINGS: [(&str, &str); 8] = [
    ("roots", "~/skills;WSL:/home/me/skills"),
    ("injection", "off"),
    ("max-skills", "1"),
    ("min-confidence", "0.3"),
    ("commands", "guarded"),
    ("wsl-distribution", "Ubuntu-24.04"),
    ("shell", "/bin/sh"),
    ("wsl-shell", "zsh"),
];

#[test]
fn every_setting_persists_even_when_writers_race_and_can_be_reset() {
    let user = &User::new();
    let defaults = user.ok("config");
    std::thread::scope(|scope| {
        for (key, value) in SETTINGS {
            scope.spawn(move || user.ok(&format!("config set {key} {value}")));
        }
    });
    for (key, value) in SETTINGS {
        assert_eq!(user.ok(&format!("config get {key}")).trim(), value);
    }
    user.ok("config reset commands");
    assert_eq!(user.ok("config get commands"), "off\n");
    assert_eq!(user.ok("config get injection"), "off\n");
    user.ok("config reset");
    assert_eq!(user.ok("config show"), defaults);
}

#[test]
fn saved_roots_and_routing_apply_until_a_flag_overrides_them() {
    let user = User::new();
    let selected = |flags: &str| {
        let query = r#"{"query": "overdue invoice payment reminders"}"#;
        let answer = user.answer(&format!("route --jsonl{flags}"), query);
        serde_json::from_str::<serde_json::Value>(&answer).unwrap()["selected"]
            .as_array()
            .unwrap()
            .len()
    };
    user.ok("config set roots ../library");
    assert!(user.ok("config get roots").starts_with('/'));
    assert!(!user.ok("list").contains("local"));
    assert_eq!(user.ok("list -d skills;../library").lines().count(), 3);

    user.ok("config set min-confidence 1");
    assert_eq!((selected(""), selected(" --min-confidence 0")), (0, 2));
    user.ok("config set min-confidence 0");
    user.ok("config set max-skills 1");
    assert_eq!((selected(""), selected(" --max-skills 2")), (1, 2));
}

#[test]
fn the_saved_distribution_places_wsl_roots() {
    let user = User::new();
    user.ok("config set wsl-distribution Debian");
    assert!(
        user.fails("list -d WSL:/srv", 1)
            .contains("WSL:Debian:/srv")
    );
    assert!(
        user.fails("list -d WSL:/srv --wsl-distribution Arch", 1)
            .contains("WSL:Arch:/srv")
    );
}

#[test]
fn comments_unknown_keys_and_a_link_survive() {
    let user = User::new();
    user.write(
        "dotfiles/config.toml",
        "# Mine.\nlater = 1\nmax-skills = 2 # small\n\n[table]\nshell = 3\n",
    );
    fs::create_dir_all(user.path(FILE).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(user.path("dotfiles/config.toml"), user.path(FILE)).unwrap();
    user.ok("config set max-skills 4");
    assert_eq!(
        user.file(),
        "# Mine.\nlater = 1\nmax-skills = 4 # small\n\n[table]\nshell = 3\n"
    );
    user.ok("config reset");
    assert_eq!(user.file(), "# Mine.\nlater = 1\n\n[table]\nshell = 3\n");
    assert!(user.path(FILE).is_symlink());
}

#[test]
fn a_wrong_value_is_a_usage_error_and_saves_nothing() {
    let user = User::new();
    for wrong in [
        "commands yes",
        "max-skills 1.5",
        "max-skills 1 2",
        "min-confidence 2",
        "min-confidence NaN",
        "shell ./sh",
        "wsl-distribution a/b",
        "roots ;",
        "allow-write true",
    ] {
        let key = wrong.split(' ').next().unwrap();
        assert!(user.fails(&format!("config set {wrong}"), 2).contains(key));
    }
    assert!(!user.path(FILE).exists());
}

#[test]
fn a_broken_file_is_reported_and_kept() {
    let user = User::new();
    for number in 1..=2 {
        let text = format!("max-skills = {number}\nroots = [");
        user.write(FILE, &text);
        for command in [
            "list",
            "config",
            "config set max-skills 1",
            "config reset roots",
        ] {
            let error = user.fails(command, 1);
            assert!(
                error.contains("config.toml") && error.contains("line 2"),
                "{error}"
            );
        }
        user.ok("config reset");
        assert_eq!(
            fs::read_to_string(user.path(&format!("{FILE}.broken-{number}"))).unwrap(),
            text
        );
        user.ok("list");
    }
}

#[test]
fn a_wrong_value_in_the_file_is_named_and_can_be_replaced() {
    let user = User::new();
    user.write(FILE, "commands = 'sometimes'");
    assert!(user.fails("list", 1).contains("off, read-only, guarded"));
    user.ok("config set commands read-only");
    user.ok("list");
}

#[test]
fn nothing_in_a_project_changes_a_setting() {
    let user = User::new();
    for path in [
        "config.toml",
        "skills.toml",
        "skills/config.toml",
        ".config/skills/config.toml",
    ] {
        user.write(&format!("project/{path}"), "commands = 'guarded'");
    }
    assert_eq!(user.ok("config get commands"), "off\n");
    assert_eq!(
        user.ok("config path").trim(),
        user.path(FILE).to_str().unwrap()
    );
}
