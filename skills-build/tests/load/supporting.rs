//! Which files go with a skill, and that no secret does.

use skills_build::Reason;

use crate::{Library, assert_has, files, skill_file};

/// Shaped like a key, but assembled here so that no scanner takes this file for one.
fn key(line_end: &str) -> String {
    format!(
        "-----BEGIN {0} KEY-----{line_end}{1}{line_end}-----END {0} KEY-----",
        "RSA PRIVATE",
        "Ab1+".repeat(16)
    )
}

#[test]
fn secrets_and_litter_stay_out_with_their_reason() {
    let quoted = format!(r#"{{"private_key": "{}"}}"#, key("\\n"));
    for (path, content, reason) in [
        (".env", "A=1", Reason::Secret),
        ("scripts/Prod.ENV", "A=1", Reason::Secret),
        ("id_ed25519", "", Reason::Secret),
        ("api.example.com.key", "", Reason::Secret),
        ("server.pem", "", Reason::Secret),
        ("client_secret_12.json", "{}", Reason::Secret),
        ("credentials.json", "{}", Reason::Secret),
        ("deploy", &key("\n"), Reason::Secret),
        ("account.json", &quoted, Reason::Secret),
        (".DS_Store", "", Reason::Hidden),
        ("SKILL.md~", "", Reason::Litter),
        ("scripts/a.pyc", "", Reason::Litter),
    ] {
        let library = Library::new();
        let loaded = library
            .skill("a")
            .write(&format!("a/{path}"), content)
            .load();
        assert_eq!(files(&loaded, "a"), [""; 0], "{path}");
        assert!(loaded.left_out[0].path.ends_with(path));
        assert_eq!(loaded.left_out[0].reason, reason, "{path}");
    }
}

#[test]
fn files_about_secrets_are_embedded_unchanged() {
    let library = Library::new();
    let guide = key("\r\n").replace("Ab1+", ".");
    library
        .skill("a")
        .write("a/credentials.md", format!("It looks like {guide}"));
    library
        .write("a/id_rsa.pub", "")
        .write("a/secrets.py", "")
        .write("a/logo.png", [0xff, 0, b'\r']);
    let loaded = library.load();
    assert_eq!(
        files(&loaded, "a"),
        ["credentials.md", "id_rsa.pub", "logo.png", "secrets.py"]
    );
    assert_eq!(
        loaded
            .index
            .skills()
            .next()
            .unwrap()
            .file("logo.png")
            .unwrap(),
        [0xff, 0, b'\r']
    );
}

#[test]
fn what_git_ignores_stays_out() {
    let library = Library::new();
    library.write("../.git/info/exclude", "private.txt");
    library.write("../.gitignore", "# logs\r\n*.log  \r\n/top.txt\r\nout/\r\nskills/*/session.json\r\n**/deep/*.csv\r\n{a,b}\r\n");
    library
        .skill("a")
        .write("a/.gitignore", "!keep.log\n/local.txt\n\\!odd\n");
    let kept = ["b", "keep.log", "sub/local.txt", "sub/out", "top.txt"];
    let ignored = [
        "private.txt",
        "sub/a.log",
        "out/a",
        "session.json",
        "local.txt",
        "x/deep/a.csv",
        "!odd",
        "{a,b}",
    ];
    for path in kept.iter().chain(&ignored) {
        library.write(&format!("a/{path}"), "");
    }
    assert_eq!(files(&library.load(), "a"), kept);
}

#[test]
fn a_skill_that_git_ignores_keeps_its_files_and_its_own_rules() {
    for rule in [
        "*",
        "skills/",
        "/skills/a",
        "skills/**",
        "skills/a/*",
        "SKILL.md",
    ] {
        let library = Library::new();
        library
            .write("../.git/HEAD", "")
            .write("../.gitignore", rule)
            .skill("a");
        library
            .write("a/.gitignore", "session.json")
            .write("a/session.json", "")
            .write("a/run.py", "");
        assert_eq!(files(&library.load(), "a"), ["run.py"], "{rule}");
    }
}

#[test]
fn a_link_to_a_file_that_is_not_embedded_is_a_warning() {
    let body = "[a](refs/a%20b.md#top) [b](./refs/) [c](https://example.com/c.md) [d](#d) [e](url) `[f](f.md)`\n\
        ```\n[g](g.md)\n```\n\
        See [this](refs/gone.md \"title\") and [that](.env).";
    let library = Library::of(skill_file("minutes", body));
    let warnings = library
        .write("minutes/refs/a b.md", "")
        .write("minutes/.env", "")
        .warnings();
    assert_has(
        &warnings,
        "SKILL.md:9:5: the linked file `refs/gone.md` does not exist",
    );
    assert_has(
        &warnings,
        "`.env` is not embedded: it is a key or a credential file",
    );
    assert_eq!(warnings.lines().count(), 2, "{warnings}");
}
