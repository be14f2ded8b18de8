//! A new user's crate, built by Cargo outside the checkout.

#[path = "../support/mod.rs"]
mod support;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::{write, write_skill};
use tempfile::TempDir;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const BUILD_SCRIPT: &str = "fn main() { skills_build::embed(\"skills\"); }";
const MAIN: &str = include_str!("user/main.rs");
const HELM: &str = "Deploy the Helm chart to the Kubernetes cluster";

struct UserCrate {
    folder: TempDir,
    name: &'static str,
    profile: &'static str,
}

impl UserCrate {
    fn new(name: &'static str, profile: &'static str) -> Self {
        let folder = TempDir::new().unwrap();
        let manifest = include_str!("user/manifest.toml")
            .replace("NAME", name)
            .replace("CHECKOUT", CHECKOUT);
        let user = Self {
            folder,
            name,
            profile,
        };
        write(user.path("Cargo.toml"), manifest);
        fs::copy(
            Path::new(CHECKOUT).join("Cargo.lock"),
            user.path("Cargo.lock"),
        )
        .unwrap();
        write(user.path("build.rs"), BUILD_SCRIPT);
        write(user.path("src/main.rs"), MAIN);
        user.save("helm", "FIRST");
        user
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn save(&self, name: &str, instructions: &str) {
        let description = if name == "helm" {
            HELM
        } else {
            "Something else."
        };
        write_skill(&self.path("skills"), name, description, instructions);
    }

    /// All the crates share a target directory, so that their dependencies are built once.
    fn target() -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-crates")
    }

    /// What Cargo printed, as `Ok` if the build passed.
    fn build(&self) -> Result<String, String> {
        let output = Command::new(env!("CARGO"))
            .args(["build", "--color=never", "--profile", self.profile])
            .env("CARGO_TARGET_DIR", Self::target())
            .current_dir(self.folder.path())
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stderr).unwrap().replace('\\', "/");
        if output.status.success() {
            Ok(printed)
        } else {
            Err(printed)
        }
    }

    fn binary(&self) -> PathBuf {
        let folder = if self.profile == "dev" {
            "debug"
        } else {
            self.profile
        };
        Self::target()
            .join(folder)
            .join(format!("{}{EXE_SUFFIX}", self.name))
    }

    /// Starts the binary, and gives a function from a message to what the model received.
    fn start(&self) -> impl FnMut(&str) -> String + use<> {
        let mut command = Command::new(self.binary());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        std::thread::spawn(move || child.wait());
        move |message| {
            writeln!(input, "{message}").unwrap();
            lines.next().unwrap().unwrap()
        }
    }

    /// Asks a fresh build with the directory out of reach, so that only embedded skills answer.
    fn embedded(&self, message: &str) -> String {
        self.build().unwrap_or_else(|printed| panic!("{printed}"));
        fs::rename(self.path("skills"), self.path("away")).unwrap();
        let received = self.start()(message);
        fs::rename(self.path("away"), self.path("skills")).unwrap();
        received
    }

    fn binary_holds(&self, text: &str) -> bool {
        String::from_utf8_lossy(&fs::read(self.binary()).unwrap()).contains(text)
    }
}

fn each_change_shows_in_the_next_build(user: &UserCrate) {
    user.build().unwrap_or_else(|printed| panic!("{printed}"));
    let again = user.build().unwrap();
    assert!(!again.contains("Compiling"), "{again}");
    assert!(user.embedded(HELM).contains("FIRST"));
    assert_eq!(user.embedded("my cat is sick"), "my cat is sick");

    user.save("helm", "SECOND");
    assert!(user.embedded(HELM).contains("SECOND"));
    user.save("team/extra", "ADDED");
    assert!(user.embedded("$extra").contains("ADDED"));
    fs::remove_dir_all(user.path("skills/team/extra")).unwrap();
    assert_eq!(user.embedded("$extra"), "$extra");
}

#[test]
#[ignore = "builds a crate"]
fn a_debug_build_embeds_and_follows_edits() {
    let user = UserCrate::new("debug-user", "dev");
    each_change_shows_in_the_next_build(&user);
    assert!(user.binary_holds("granit") && user.binary_holds("skills-watch"));

    let mut ask = user.start();
    assert!(ask(HELM).contains("SECOND"));
    user.save("helm", "LIVE");
    let deadline = Instant::now() + Duration::from_secs(60);
    while !ask(HELM).contains("LIVE") {
        assert!(Instant::now() < deadline);
    }

    write(user.path("skills/helm/SKILL.md"), "---\nname: helm\n");
    assert!(
        user.start()(HELM).contains("SECOND"),
        "the embedded skill is the last good one"
    );
}

#[test]
#[ignore = "builds a crate"]
fn a_release_build_stands_alone() {
    let user = UserCrate::new("release-user", "release");
    each_change_shows_in_the_next_build(&user);
    let own_folder = user.folder.path().to_str().unwrap();
    for absent in [own_folder, "user-crates", "granit", "skills-watch"] {
        assert!(!user.binary_holds(absent), "{absent}");
    }
    user.save("helm", "LIVE");
    assert!(user.start()(HELM).contains("SECOND"));
}

#[test]
#[ignore = "builds a crate"]
fn mistakes_fail_the_build_and_say_how_to_fix_them() {
    let user = UserCrate::new("mistaken-user", "dev");
    let fails_with = |expected: &[&str]| {
        let printed = user.build().unwrap_err();
        assert!(
            expected.iter().all(|text| printed.contains(text)),
            "{printed}"
        );
        assert!(!printed.contains("panicked"), "{printed}");
    };
    user.build().unwrap();

    write(user.path("build.rs"), "fn main() {}");
    fails_with(&["skills_build::embed(\"skills\");", "[build-dependencies]"]);
    write(user.path("build.rs"), BUILD_SCRIPT);

    let with_enum = |rest| format!("{MAIN}\n#[skills_middleware::skill_names(\"skills\")]\n{rest}");
    write(user.path("src/main.rs"), with_enum("enum Name { Helm }"));
    fails_with(&["expected an empty enum"]);
    write(
        user.path("src/main.rs"),
        with_enum("enum Name {} const _: Name = Name::Skill1099;"),
    );
    fails_with(&["no variant", "Skill1099"]);
    user.save("1099", "Text.");
    user.build().unwrap();
    user.save("10-99", "Text.");
    fails_with(&["`10-99` and `1099` would both be"]);

    write(
        user.path("skills/helm/SKILL.md"),
        "---\nname: helm\nname: again\n---\nText.",
    );
    fails_with(&["skills/helm/SKILL.md:3:1", "help"]);
    fs::remove_dir_all(user.path("skills")).unwrap();
    fails_with(&["error", "`skills`"]);
    fs::create_dir(user.path("skills")).unwrap();
    fails_with(&["no skills"]);
}
