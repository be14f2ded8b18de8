//! What cannot be read says where and why.

use skills_build::Loader;

use crate::{Library, assert_has, names, with_keys};

#[test]
fn an_error_reads_like_rustc() {
    let error = Library::of(with_keys("description: One.\ndescription: Two."))
        .loader()
        .load()
        .unwrap_err();
    let expected = "\
error: the key `description` appears twice
 --> skills/minutes/SKILL.md:4:1
  |
4 | description: Two.
  | ^^^^^^^^^^^
  |
  = help: keep one of the two";
    assert_eq!(error.to_string().replace('\\', "/"), expected);
}

#[test]
fn ambiguous_keys_are_refused_at_their_line() {
    for (keys, expected) in [
        ("description: \"never closed", ":3:14: invalid YAML"),
        ("tags: [a, b", ":3:7: invalid YAML"),
        ("  description: indented", ":3:14: invalid YAML"),
        ("description: one\ntwo\ntags: a", ":4:1: invalid YAML"),
        ("description:no space\ntags: a", ":3:1: invalid YAML"),
        ("description：wide\ntags: a", "full-width colon"),
        (
            "user-invocable: maybe",
            ":3:17: `user-invocable` must be true or false",
        ),
        (
            "metadata:\n  a: 1\n  a: 2",
            ":5:3: the key `a` appears twice",
        ),
        (
            "loop: &a [*a]",
            ":3:11: this alias is inside its own anchor",
        ),
    ] {
        assert_has(&Library::of(with_keys(keys)).errors(), expected);
    }
}

#[test]
fn broken_files_are_refused_at_their_line() {
    let cases: [(&[u8], _); 11] = [
        (b"", ":1:1: the file is empty"),
        (
            b"---\nname: a\n---\n \n",
            ":3:1: the skill has no instructions",
        ),
        (
            b"---\nname: a\nBody",
            ":1:1: the frontmatter is never closed",
        ),
        (
            b"name: a\n---\nBody",
            ":1:1: this key is outside any frontmatter",
        ),
        (
            b"+++\nname = 'a'\n+++\nBody",
            ":2:1: this key is outside any frontmatter",
        ),
        (
            b"```md\n---\nname: a\n---\nBody\n```",
            ":1:1: the frontmatter is inside a code fence",
        ),
        (b"---\n- a\n---\nBody", ":2:1: expected `key: value` lines"),
        (b"---\nname: [a, b]\n---\nBody", ":2:1: `name` must be text"),
        (
            b"---\nname: '???'\n---\nBody",
            ":2:7: the name `???` has no letter",
        ),
        (b"One\nR\xe9sum\xe9", ":2:2: the file is not UTF-8"),
        (b"O\0n\0e\0", ":1:2: the file is not UTF-8"),
    ];
    for (file, expected) in cases {
        assert_has(&Library::of(file).errors(), expected);
    }
}

#[test]
fn all_problems_come_in_one_run_and_lenient_mode_loads_the_rest() {
    let library = Library::new();
    library
        .skill("good")
        .skill("x/good")
        .write("a/SKILL.md", "")
        .write("b/SKILL.md", "---");
    let errors = library.errors();
    for part in [
        "skills/a/SKILL.md",
        "skills/b/SKILL.md",
        "skills/x/good/SKILL.md:2:1: the name `good` is already taken by `skills/good/SKILL.md`",
    ] {
        assert_has(&errors, part);
    }
    let loaded = library.loader().skip_invalid(true).load().unwrap();
    assert_eq!(names(&loaded), ["good"]);
    assert_eq!(crate::summaries(&loaded.diagnostics), errors);
}

#[test]
fn a_missing_or_empty_root_is_named() {
    let library = Library::new();
    assert_has(&library.errors(), "no skills were found in `skills`");
    assert!(
        library
            .loader()
            .allow_empty(true)
            .load()
            .unwrap()
            .index
            .is_empty()
    );

    library.skill("a");
    for (roots, expected) in [
        ("skills;gone", "`gone` does not exist"),
        ("skills/a/SKILL.md", "not a directory"),
        ("", "no skills directory"),
    ] {
        let mut loader = Loader::new(roots)
            .relative_to(library.0.path())
            .skip_invalid(true)
            .allow_empty(true);
        assert_has(&loader.load().unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_long_line_keeps_its_column_and_no_control_character_is_shown() {
    let library = Library::of(format!("{}\x1b[2J\u{202e}", "é".repeat(5000)));
    let shown = library.loader().load().unwrap_err().to_string();
    assert_has(&shown, "SKILL.md:1:5005");
    assert!(
        shown.len() < 2000 && !shown.contains(['\x1b', '\u{202e}']),
        "{shown}"
    );
}

#[test]
fn warnings_cannot_crowd_out_an_error() {
    let slips: String = (0..200).map(|key| format!("key{key}: a: b\n")).collect();
    assert_has(
        &Library::of(with_keys(&format!("{slips}user-invocable: maybe"))).errors(),
        "true or false",
    );
}

#[test]
fn a_misspelt_restriction_cannot_expose_a_skill() {
    for (line, meant) in [
        ("disable-model-invokation: true", "disable-model-invocation"),
        ("user-invocible: false", "user-invocable"),
    ] {
        assert_has(
            &Library::of(with_keys(line)).errors(),
            &format!("did you mean `{meant}`?"),
        );
    }
    assert!(crate::parse(&with_keys("user-invokable: false")).hidden_from_mentions);
}
