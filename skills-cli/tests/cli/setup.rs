//! `skills init` and `skills new`, on crates as people have them.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::user::User;

const PACKAGE: &str = "[package]\nname = \"initialised\" # ours\nedition = \"2024\"\n";
const EMBED: &str = r#"skills_build::embed("skills");"#;

fn with_manifest(manifest: &str) -> User {
    let user = User::new();
    user.write("Cargo.toml", manifest);
    user
}

fn read(user: &User, path: &str) -> String {
    fs::read_to_string(user.path(path)).unwrap()
}

#[test]
#[ignore = "builds a crate"]
fn an_initialised_crate_builds_and_routes() {
    let main = r#"fn main() {
        let skills = skills_middleware::skills!("skills");
        println!("{} {:?}", env!("OWN"), skills.route("review this pull request").names());
    }"#;
    let lock = Path::new(env!("CARGO_MANIFEST_DIR")).join("../Cargo.lock");
    let user = with_manifest(PACKAGE);
    user.write("Cargo.lock", fs::read(lock).unwrap());
    user.write(
        "build.rs",
        r#"fn main() { println!("cargo::rustc-env=OWN=kept"); }"#,
    );
    user.write("src/main.rs", main);
    user.ok("init");

    let output = Command::new(env!("CARGO"))
        .args(["run", "--target-dir"])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-crates"))
        .current_dir(user.path(""))
        .output()
        .unwrap();
    assert_eq!(output.stdout, b"kept [\"code-review\"]\n", "{output:?}");
}

#[test]
fn init_only_adds_and_a_second_run_changes_nothing() {
    let script = "// Generates bindings.\nfn main() {\n    generate();\n}\n";
    let user = with_manifest(PACKAGE);
    user.write("build.rs", script);
    user.write_skill("skills/tea", "Brew tea.", "Steep.");
    user.ok("init");

    let (manifest, edited) = (read(&user, "Cargo.toml"), read(&user, "build.rs"));
    assert!(manifest.starts_with(PACKAGE), "{manifest}");
    let is_old = |line: &&str| script.lines().any(|old| old == *line);
    assert!(edited.lines().filter(is_old).eq(script.lines()), "{edited}");
    assert!(edited.contains(EMBED), "{edited}");
    assert!(!user.path("skills/code-review").exists());

    user.ok("init");
    assert_eq!(read(&user, "Cargo.toml"), manifest);
    assert_eq!(read(&user, "build.rs"), edited);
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
        let user = with_manifest(&manifest);
        user.ok("init");
        let expected = format!("{manifest}\n[build-dependencies]\nskills-build = {added}\n");
        assert_eq!(read(&user, "Cargo.toml"), expected);
    }
}

#[test]
fn a_command_installed_from_git_names_its_own_commit() {
    let home = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    let record = format!("[v1]\n'skills-cli {version} (git+file:///s?branch=b#abc)' = ['skills']");
    fs::write(home.path().join(".crates.toml"), record).unwrap();
    // A link, since a fresh copy may still be open for writing in another test's child.
    let installed = home.path().join("bin/skills.exe");
    fs::create_dir(home.path().join("bin")).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_skills"), &installed).unwrap();

    let user = with_manifest(PACKAGE);
    let output = Command::new(installed)
        .arg("init")
        .arg(user.path(""))
        .output();
    let manifest = read(&user, "Cargo.toml");
    let pinned = manifest.matches(r#"{ git = "file:///s", rev = "abc" }"#);
    assert_eq!(pinned.count(), 2, "{manifest}\n{output:?}");
}

#[test]
fn a_workspace_is_set_up_member_by_member() {
    let workspace = "[workspace.dependencies]\nskills-middleware = { git = \"file:///s\" }\n";
    let user = with_manifest(workspace);
    user.write("agent/Cargo.toml", PACKAGE);
    assert!(user.fails("init", 1).contains("name a member"));

    user.ok("init agent -d prompts");
    let manifest = read(&user, "agent/Cargo.toml");
    assert!(manifest.contains("skills-middleware = { workspace = true }"));
    assert!(manifest.contains("skills-build = { git = \"file:///s\" }"));
    assert!(read(&user, "agent/build.rs").contains("embed(\"prompts\")"));
    assert!(user.ok("list -d agent/prompts").contains("code-review"));
    assert_eq!(read(&user, "Cargo.toml"), workspace);
}

#[test]
fn a_build_script_that_cannot_be_extended_stops_init_before_any_change() {
    let user = with_manifest(PACKAGE);
    user.write(
        "build.rs",
        "#[cfg(unix)]\nfn main() {}\n#[cfg(windows)]\nfn main() {}\n",
    );
    assert!(user.fails("init", 1).contains(EMBED));
    assert_eq!(read(&user, "Cargo.toml"), PACKAGE);
    assert!(!user.path("skills").exists());
}

#[test]
fn new_writes_either_format_and_never_overwrites() {
    let user = User::new();
    assert!(user.fails("new Tea!", 1).contains("not a valid name"));
    assert!(!user.path("skills").exists());

    assert_eq!(user.ok("new tea"), "created skills/tea/SKILL.md\n");
    let created = user.ok("new drinks/coffee --format sections");
    assert_eq!(created, "created skills/drinks/coffee.skill.md\n");
    user.ok("check --strict");
    assert!(user.fails("new coffee", 1).contains("taken"));
}

#[test]
fn new_writes_the_first_skill_that_include_matches() {
    let user = User::new();
    user.write("skills/skills.yaml", "include: [team]");
    assert!(user.fails("check", 1).contains("`team` matches no skill"));
    user.ok("new team/first");
    user.ok("check");
}

#[test]
fn new_warns_of_a_case_that_it_breaks() {
    let user = User::new();
    user.write(
        "skills/cases.jsonl",
        r#"{"query": "green tea", "expect": []}"#,
    );
    let errors = user.fails("new green-tea --format sections", 0);
    assert!(errors.contains("will fail: cases.jsonl:1"), "{errors}");
}
