//! What `cargo package` would leave out of a crate's skills.

use std::fs;
use std::process::Command;

use crate::support::user::UserCrate;
use crate::support::write;

fn manifest(keys: &str) -> String {
    format!(
        "[package]\nname = 'packaged'\nversion = '0.1.0'\nedition = '2024'\n{keys}\n\
         [build-dependencies]\nskills-build = '{}'",
        env!("CARGO_PKG_VERSION")
    )
}

/// A crate whose only dependency is `skills-build`, as from a registry.
fn publishable(keys: &str) -> UserCrate {
    let user = UserCrate::new("packaged", "dev");
    let checkout = env!("CARGO_MANIFEST_DIR");
    let patch = format!("[patch.crates-io]\nskills-build.path = '{checkout}/skills-build'");
    write(user.path("Cargo.toml"), manifest(keys));
    write(user.path(".cargo/config.toml"), patch);
    write(user.path("src/main.rs"), "fn main() {}");
    user.save("helm", "Deploy.");
    user
}

/// Whether `cargo package` passed, and what it printed.
fn package(user: &UserCrate) -> (bool, String) {
    let output = Command::new(env!("CARGO"))
        .args(["package", "--color=never", "--offline"])
        .env("CARGO_TARGET_DIR", &user.target)
        .env("PWD", user.path(""))
        .current_dir(user.path(""))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    (output.status.success(), printed.replace('\\', "/"))
}

#[test]
#[ignore = "builds a crate"]
fn packaging_cannot_shrink_the_library_without_a_word() {
    let user = publishable("exclude = ['*.csv']");
    user.save(".curated/pdf", "Read it.");
    write(user.path("skills/helm/starter/Cargo.toml"), "");
    write(user.path("skills/helm/data.csv"), "");

    user.build().unwrap();
    let (passed, errors) = package(&user);
    assert!(!passed, "{errors}");
    for lost in [
        ".curated/pdf/SKILL.md",
        "helm/starter/Cargo.toml",
        "helm/data.csv",
    ] {
        assert!(errors.contains(&format!("--> skills/{lost}")), "{errors}");
    }

    fs::rename(user.path("skills/.curated"), user.path("skills/curated")).unwrap();
    write(
        user.path("skills/skills.yaml"),
        "exclude: [starter, '*.csv']",
    );
    let (passed, printed) = package(&user);
    assert!(passed && !printed.contains("left out"), "{printed}");
}
