//! `skills init` and `skills new`, on crates as people have them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const SKILLS: &str = env!("CARGO_BIN_EXE_skills");
const PACKAGE: &str = "[package]\nname = \"agent\" # ours\nedition = \"2024\"\n";

struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (path, text) in files {
            let path = project.path(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        project
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Standard output on success, and standard error on failure.
    fn run(&self, command: &mut Command) -> Result<String, String> {
        let command = command
            .current_dir(&self.0)
            .env("XDG_CONFIG_HOME", self.path("config"));
        let output = command.output().unwrap();
        if output.status.success() {
            Ok(String::from_utf8(output.stdout).unwrap())
        } else {
            Err(String::from_utf8(output.stderr).unwrap())
        }
    }

    fn skills(&self, line: &str) -> Result<String, String> {
        self.run(Command::new(SKILLS).args(line.split(' ')))
    }
}

#[test]
#[ignore = "builds a crate"]
fn an_initialised_crate_builds_and_routes() {
    let main = r#"fn main() {
        let skills = skills_middleware::skills!("skills");
        println!("{} {:?}", env!("OWN"), skills.route("review this pull request").names());
    }"#;
    let script = r#"fn main() { println!("cargo::rustc-env=OWN=kept"); }"#;
    let lock = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../Cargo.lock"));
    let project = Project::with(&[
        ("Cargo.toml", PACKAGE),
        ("Cargo.lock", &lock.unwrap()),
        ("build.rs", script),
        ("src/main.rs", main),
    ]);
    project.skills("init").unwrap();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-crates");
    let mut cargo = Command::new(env!("CARGO"));
    let printed = project.run(cargo.args(["run", "--offline", "--target-dir"]).arg(target));
    assert_eq!(printed.unwrap(), "kept [\"code-review\"]\n");
}

#[test]
fn init_only_adds_and_a_second_run_changes_nothing() {
    let script = "// Generates bindings.\nfn main() {\n    generate();\n}\n";
    let project = Project::with(&[
        ("Cargo.toml", PACKAGE),
        ("build.rs", script),
        ("skills/tea/SKILL.md", "Brew tea."),
    ]);
    project.skills("init").unwrap();
    let (manifest, edited) = (project.read("Cargo.toml"), project.read("build.rs"));
    assert!(manifest.starts_with(PACKAGE), "{manifest}");
    let kept = edited
        .lines()
        .filter(|line| script.lines().any(|old| old == *line));
    assert!(kept.eq(script.lines()) && edited.contains("skills_build::embed(\"skills\");"));
    assert!(!project.path("skills/code-review").exists());

    project.skills("init").unwrap();
    assert_eq!(
        (project.read("Cargo.toml"), project.read("build.rs")),
        (manifest, edited)
    );
}

#[test]
fn the_build_dependency_comes_from_where_the_other_does() {
    for (existing, added) in [
        (r#""0.1""#, r#""0.1""#),
        (
            r#"{ git = "file:///s", tag = "v1", features = ["mcp"] }"#,
            r#"{ git = "file:///s", tag = "v1" }"#,
        ),
        (
            r#"{ path = "../s/skills-middleware" }"#,
            r#"{ path = "../s/skills-build" }"#,
        ),
    ] {
        let manifest = format!("{PACKAGE}\n[dependencies]\nskills-middleware = {existing}\n");
        let project = Project::with(&[("Cargo.toml", &manifest)]);
        project.skills("init").unwrap();
        let expected = format!("{manifest}\n[build-dependencies]\nskills-build = {added}\n");
        assert_eq!(project.read("Cargo.toml"), expected);
    }
}

#[test]
fn a_command_installed_from_git_names_its_own_commit() {
    let version = env!("CARGO_PKG_VERSION");
    let record =
        format!("[v1]\n\"skills-cli {version} (git+file:///s?branch=b#abc)\" = [\"skills\"]");
    let project = Project::with(&[("Cargo.toml", PACKAGE)]);
    // A link, since a file that was just written may still be open in another test's child.
    let home = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let installed = home
        .path()
        .join("bin")
        .join(Path::new(SKILLS).file_name().unwrap());
    fs::create_dir(home.path().join("bin")).unwrap();
    fs::hard_link(SKILLS, &installed).unwrap();
    fs::write(home.path().join(".crates.toml"), record).unwrap();
    project.run(Command::new(installed).arg("init")).unwrap();
    let manifest = project.read("Cargo.toml");
    assert_eq!(
        manifest
            .matches(r#"{ git = "file:///s", rev = "abc" }"#)
            .count(),
        2,
        "{manifest}"
    );
}

#[test]
fn a_workspace_is_set_up_member_by_member() {
    let workspace =
        "[workspace]\n[workspace.dependencies]\nskills-middleware = { git = \"file:///s\" }\n";
    let project = Project::with(&[("Cargo.toml", workspace), ("agent/Cargo.toml", PACKAGE)]);
    assert!(
        project
            .skills("init")
            .unwrap_err()
            .contains("name a member")
    );
    project.skills("init agent -d prompts").unwrap();
    let manifest = project.read("agent/Cargo.toml");
    assert!(
        manifest.contains("skills-middleware = { workspace = true }"),
        "{manifest}"
    );
    assert!(
        manifest.contains("skills-build = { git = \"file:///s\" }"),
        "{manifest}"
    );
    assert!(
        project
            .read("agent/build.rs")
            .contains("embed(\"prompts\")")
    );
    assert!(
        project
            .skills("list -d agent/prompts")
            .unwrap()
            .contains("code-review")
    );
    assert_eq!(project.read("Cargo.toml"), workspace);
}

#[test]
fn a_build_script_that_cannot_be_extended_stops_init_before_any_change() {
    let script = "#[cfg(unix)]\nfn main() {}\n#[cfg(windows)]\nfn main() {}\n";
    let project = Project::with(&[("Cargo.toml", PACKAGE), ("build.rs", script)]);
    assert!(
        project
            .skills("init")
            .unwrap_err()
            .contains("skills_build::embed(\"skills\");")
    );
    assert_eq!(project.read("Cargo.toml"), PACKAGE);
    assert!(!project.path("skills").exists());
}

#[test]
fn new_writes_either_format_and_never_overwrites() {
    let project = Project::with(&[]);
    assert_eq!(
        project.skills("new tea").unwrap(),
        "created skills/tea/SKILL.md\n"
    );
    let created = project
        .skills("new drinks/coffee --format sections")
        .unwrap();
    assert_eq!(created, "created skills/drinks/coffee.skill.md\n");
    let listed = project.skills("list").unwrap();
    assert!(
        listed.contains("tea") && listed.contains("coffee"),
        "{listed}"
    );
    assert!(project.skills("new coffee").unwrap_err().contains("taken"));
    assert!(
        project
            .skills("new Tea!")
            .unwrap_err()
            .contains("not a valid name")
    );
}
