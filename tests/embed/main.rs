//! A new user's crate, built by Cargo outside the checkout.

#[path = "../support/mod.rs"]
mod support;

mod package;

#[cfg(unix)]
mod scripts;

use std::fs;
use std::time::{Duration, Instant};

use support::user::{BUILD_SCRIPT, MAIN, UserCrate};
use support::{write, write_skill};

/// As it reads in the symbols of its functions.
const YAML_PARSER: &str = "13granit_parser";
const HELM: &str = "Deploy the Helm chart to the Kubernetes cluster";

fn user_crate(name: &'static str, profile: &'static str) -> UserCrate {
    let user = UserCrate::new(name, profile);
    // Quicker to build, and what the binary lacks is then no thanks to the optimiser.
    user.add_to_manifest("[profile.release]\nopt-level = 0\n");
    user.save("helm", "FIRST");
    user
}

impl UserCrate {
    fn save(&self, name: &str, instructions: &str) {
        let description = if name == "helm" {
            HELM
        } else {
            "Something else."
        };
        write_skill(&self.path("skills"), name, description, instructions);
    }

    /// Asks a fresh build with the directory out of reach, so that only embedded skills answer.
    fn embedded(&self, message: &str) -> String {
        self.build().unwrap_or_else(|printed| panic!("{printed}"));
        fs::rename(self.path("skills"), self.path("away")).unwrap();
        let received = self.start().ask(message);
        fs::rename(self.path("away"), self.path("skills")).unwrap();
        received
    }

    fn binary_holds(&self, text: &str) -> bool {
        let binary = fs::read(self.binary()).unwrap();
        memchr::memmem::find(&binary, text.as_bytes()).is_some()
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
    let user = user_crate("debug-user", "dev");
    each_change_shows_in_the_next_build(&user);
    assert!(user.binary_holds(YAML_PARSER) && user.binary_holds("skills-watch"));

    let mut running = user.start();
    assert!(running.ask(HELM).contains("SECOND"));
    user.save("helm", "LIVE");
    let deadline = Instant::now() + Duration::from_secs(60);
    while !running.ask(HELM).contains("LIVE") {
        assert!(Instant::now() < deadline);
    }

    write(user.path("skills/helm/SKILL.md"), "---\nname: helm\n");
    assert!(
        user.start().ask(HELM).contains("SECOND"),
        "the embedded skill is the last good one"
    );
}

#[test]
#[ignore = "builds a crate"]
fn a_release_build_stands_alone() {
    let user = user_crate("release-user", "release");
    each_change_shows_in_the_next_build(&user);
    let own_folder = user.folder.path().to_str().unwrap();
    for absent in [own_folder, "user-crates", YAML_PARSER, "skills-watch"] {
        assert!(!user.binary_holds(absent), "{absent}");
    }
    user.save("helm", "LIVE");
    assert!(user.start().ask(HELM).contains("SECOND"));
}

#[test]
#[ignore = "builds a crate"]
fn mistakes_fail_the_build_and_say_how_to_fix_them() {
    let user = user_crate("mistaken-user", "dev");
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
