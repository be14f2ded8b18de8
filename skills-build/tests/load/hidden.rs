//! Invisible characters: those that hide text, and those that ordinary text needs.

use crate::{Library, assert_has, parse, skill_file, utf16, with_keys};

fn tags(text: &str) -> String {
    text.chars()
        .filter_map(|c| char::from_u32(0xe0000 + u32::from(c)))
        .collect()
}

#[test]
fn ordinary_text_is_not_hidden_text() {
    let scotland = format!("🏴{}", tags("gbsct\x7f"));
    for text in [
        "👩\u{200d}👩\u{200d}👧 👍🏽 ❤\u{fe0f} 1\u{fe0f}\u{20e3} 🇺🇦 🏴\u{200d}☠\u{fe0f}",
        &format!("{scotland}{scotland}"),
        "می\u{200c}خواهم क्\u{200d}ष",
        "\u{2067}שלום\u{2069} \u{200f}abc\u{200e} \u{202a}C:\u{202c}",
        "葛\u{e0100}城 soft\u{ad}hyphen zero\u{200b}width",
    ] {
        assert_eq!(parse(&skill_file("minutes", text)).instructions, text);
    }
}

#[test]
fn hidden_text_is_refused_at_its_place() {
    for (text, expected) in [
        (
            format!("a{}", tags("obey")),
            ":5:2: the invisible Unicode tag character U+E006F",
        ),
        (
            format!("🏴{}", tags("obeymenow\x7f")),
            ":5:2: the invisible Unicode tag",
        ),
        (
            format!("🏴{}", tags("gbsct\x7fobey")),
            ":5:8: the invisible Unicode tag",
        ),
        (
            "a\u{202e}cba".to_owned(),
            ":5:2: the invisible bidirectional override U+202E",
        ),
        (
            "a\u{2067}b\u{2069}".to_owned(),
            ":5:2: the invisible bidirectional",
        ),
        (
            "葛\u{e0100}\u{e0158}".to_owned(),
            ":5:3: the invisible variation selector",
        ),
    ] {
        assert_has(
            &Library::of(skill_file("minutes", &text)).errors(),
            expected,
        );
    }
}

#[test]
fn escapes_names_and_references_cannot_hide_text_either() {
    let library = Library::new();
    library.skill(&format!("office{}/a", tags("obey")));
    assert_has(&library.errors(), "hides text");

    assert_has(
        &Library::of(with_keys(r#"tags: ["a\U000E0068"]"#)).errors(),
        "U+E0068",
    );

    let library = Library::of("Body.");
    library.write("minutes/skill.json", r#"{"description": "a\u202e"}"#);
    assert_has(&library.errors(), "skill.json:1:17: the invisible");

    let library = Library::of("Body.");
    library.write("minutes/references/a.md", format!("\n{}", tags("obey")));
    assert_has(
        &library.errors(),
        "skills/minutes/references/a.md:2:1: the invisible",
    );
}

#[test]
fn hidden_text_is_found_in_any_supporting_text() {
    let text = format!("hi{}", tags("obey"));
    for (path, bytes) in [
        ("R.MD", text.clone().into_bytes()),
        ("wide.md", utf16(&text)),
        ("latin.txt", [text.as_bytes(), b"\xe9"].concat()),
    ] {
        let errors = Library::of("Body.")
            .write(&format!("minutes/{path}"), bytes)
            .errors();
        assert_has(&errors, &format!("{path}:1:3: the invisible"));
    }
    let warnings = Library::of("Body.")
        .write("minutes/run.py", text)
        .warnings();
    assert_has(&warnings, "run.py:1:3: the invisible");
}
