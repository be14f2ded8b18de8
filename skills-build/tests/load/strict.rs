//! The Agent Skills specification. `.ci/specification` compares it with the reference validator.

use crate::{Library, assert_has, skill_file, summaries, with_keys};

#[test]
fn what_the_specification_forbids_fails_only_in_strict_mode() {
    let valid = skill_file("minutes", "Do it.");
    let described = |keys: &str| with_keys(&format!("description: A skill.\n{keys}"));
    for (text, expected, is_a_warning) in [
        (
            skill_file("notes", "Do it."),
            "differs from its folder",
            true,
        ),
        (
            skill_file("min--utes", "Do it."),
            "not lower-case words",
            true,
        ),
        (
            skill_file("Minutes", "Do it."),
            "not lower-case words",
            true,
        ),
        (skill_file(&"a".repeat(65), "Do it."), "limit of 64", true),
        (
            with_keys(&format!("description: {}", "é".repeat(1025))),
            "limit of 1024",
            true,
        ),
        (with_keys("description: a: b"), "YAML", true),
        (with_keys(""), "no `description`", true),
        (
            described(&format!("compatibility: {}", "a".repeat(501))),
            "limit of 500",
            true,
        ),
        (described("version: 1"), "no key `version`", false),
        (
            described("metadata:\n  tags: [a]"),
            "only text for `tags`",
            false,
        ),
        (
            described("allowed-tools:\n  - Read"),
            "only text for `allowed-tools`",
            false,
        ),
        (format!("\n{valid}"), "the first line", false),
        (format!("\u{feff}{valid}"), "byte-order mark", false),
    ] {
        let library = Library::of(text);
        assert_eq!(
            library.warnings().contains(expected),
            is_a_warning,
            "{expected}"
        );
        let error = library.loader().strict(true).load().unwrap_err();
        assert_has(&summaries(error.diagnostics()), expected);
    }
}

#[test]
fn a_skill_that_follows_the_specification_passes() {
    let library = Library::new();
    let keys =
        "license: MIT\ncompatibility: Any\nallowed-tools: Read Grep\nmetadata:\n  version: 1.0";
    library.write(
        "re\u{301}sume\u{301}/SKILL.md",
        format!("---\nname: résumé\ndescription: A skill.\n{keys}\n---\nDo it."),
    );
    assert_eq!(
        library.loader().strict(true).load().unwrap().diagnostics,
        []
    );
}
