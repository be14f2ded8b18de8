use std::fs;

use serde_json::json;

use crate::library::{COMMITS, Library, ok};

#[test]
fn only_what_was_asked_changes() {
    let library = Library::new();
    let arguments = json!({
        "name": "commits", "title": "Commits: a guide", "add_tags": ["git", "vcs"],
        "description": "Word a commit.", "add_examples": "Fix the parser",
    });
    ok(&library.tools(), "update_skill", arguments);

    let text = library.read("code/commits.skill.md");
    let updated = text
        .lines()
        .find(|line| line.starts_with("updated: "))
        .unwrap();
    assert!(updated > "updated: 2025");
    let expected = COMMITS
        .replace("Commit messages #", "\"Commits: a guide\" #")
        .replace("  - git\n", "  - git\n  - vcs\n")
        .replace("updated: 2020-01-01T00:00:00Z", updated)
        .replace("Write commit messages.", "Word a commit.");
    assert_eq!(text, expected + "\n## Examples\n\nFix the parser\n");
}

#[test]
fn a_folded_value_is_replaced_whole() {
    let library = Library::new();
    let arguments = json!({
        "name": "pdf-forms", "description": "Sign PDFs", "add_tags": ["legal"],
        "triggers": ["sign this"], "instructions": "Sign.\n",
    });
    ok(&library.tools(), "update_skill", arguments);
    assert_eq!(
        library.read("office/pdf-forms/SKILL.md"),
        "---\nname: pdf-forms\ndescription: Sign PDFs\ntags: [\"pdf\", \"legal\"]\nlicense: MIT\n\
         triggers: [\"sign this\"]\n---\n\nSign.\n"
    );
}

#[test]
fn fields_from_outside_the_frontmatter_survive() {
    let library = Library::new();
    library.write("notes/skill.json", r#"{"tags": ["meetings"]}"#);
    let arguments = json!({"name": "notes", "instructions": "List actions.", "add_tags": ["work"]});
    ok(&library.tools(), "update_skill", arguments);
    let skills = library.skills().snapshot();
    let notes = skills.get("notes").unwrap();
    assert_eq!(notes.description(), "Summarise meeting minutes.");
    assert_eq!(notes.instructions(), "List actions.");
    assert!(notes.tags().eq(["meetings", "work"]));
}

#[test]
fn line_ends_and_encoding_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let head = "\u{feff}---\r\nname: tea\ndescription: Thé\r\n---\r\n";
    for encode in encodings {
        let library = Library::new();
        library.write("tea/SKILL.md", encode(&format!("{head}Old.\r\n")));
        ok(
            &library.tools(),
            "update_skill",
            json!({"name": "tea", "instructions": "一\n二"}),
        );
        let bytes = fs::read(library.root().join("tea/SKILL.md")).unwrap();
        assert_eq!(bytes, encode(&format!("{head}一\r\n二\r\n")));
    }
}

#[cfg(unix)]
#[test]
fn the_mode_is_kept_and_respected() {
    use std::os::unix::fs::PermissionsExt;

    let library = Library::new();
    let file = library.root().join("notes/SKILL.md");
    let arguments = json!({"name": "notes", "add_tags": ["work"]});
    fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();
    library.refuses(
        &library.tools(),
        "update_skill",
        arguments.clone(),
        "write_failed",
    );
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    ok(&library.tools(), "update_skill", arguments);
    assert_eq!(
        fs::metadata(file).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn an_edit_since_loading_is_not_lost() {
    let library = Library::new();
    let tools = library.tools();
    library.write("code/commits.skill.md", COMMITS.replace("Fifty", "Sixty"));
    ok(
        &tools,
        "update_skill",
        json!({"name": "commits", "version": "1.1.0"}),
    );
    assert!(library.read("code/commits.skill.md").contains("Sixty"));
}

#[test]
fn a_change_that_would_spill_or_break_the_file_is_refused() {
    let library = Library::new();
    let tools = library.tools();
    for (field, text) in [
        ("instructions", "One.\n\n## Examples\n\nTwo."),
        ("description", "One.\n## Instructions\nTwo."),
        ("version", "soon"),
    ] {
        let arguments = json!({"name": "commits", field: text});
        library.refuses(&tools, "update_skill", arguments, "invalid_skill");
    }
}

/// Real files are where an editor meets the forms that its author did not think of.
#[test]
#[ignore = "needs ../shared"]
fn real_skills_can_be_updated() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/corpus");
    let mut updated = 0;
    for case in fs::read_dir(corpus).unwrap().map(Result::unwrap) {
        let Ok(original) = skills_middleware::Skills::load(case.path()) else {
            continue;
        };
        let original = original.snapshot();
        let old = original.iter().next().unwrap();
        let root = tempfile::tempdir().unwrap();
        let copy = root.path().join(old.path());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, fs::read(case.path().join(old.path())).unwrap()).unwrap();

        let skills = skills_middleware::Skills::load(root.path()).unwrap();
        let arguments = json!({"name": old.name(), "description": "New: text", "add_tags": ["zz"]});
        ok(
            &crate::library::writing(skills.clone()),
            "update_skill",
            arguments,
        );
        let skills = skills.snapshot();
        let new = skills.get(old.name()).unwrap();
        assert_eq!(
            (new.description(), new.instructions()),
            ("New: text", old.instructions())
        );
        assert!(new.tags().eq(old.tags().chain(["zz"])));
        updated += 1;
    }
    assert!(updated > 450, "only {updated} skills loaded");
}

#[test]
fn comments_survive_on_any_kind_of_value() {
    let library = Library::new();
    let file = |description, tags, version| {
        format!(
            "---\n{description}\n# Between.\n{tags}\nmetadata:\n  version: {version} # c\n---\nBody.\n"
        )
    };
    let old = file(
        "description: | # a\n  # Not a comment.",
        "tags: ['x #y'] # b",
        "\"1.0\"",
    );
    library.write("tea/SKILL.md", old);
    let arguments =
        json!({"name": "tea", "description": "Brew", "add_tags": ["z"], "version": "2"});
    ok(&library.tools(), "update_skill", arguments);
    let new = file(
        "description: \"Brew\" # a",
        r#"tags: ["x #y", "z"] # b"#,
        "\"2\"",
    );
    assert_eq!(library.read("tea/SKILL.md"), new);
}

#[test]
fn examples_join_their_section_of_a_free_body() {
    let library = Library::new();
    library.write(
        "tea/SKILL.md",
        "Brew.\n\n## Examples\n\nOne.\n\n## Notes\n\nHot.\n",
    );
    let tools = library.tools();
    ok(
        &tools,
        "update_skill",
        json!({"name": "tea", "add_examples": "Two."}),
    );
    let read = ok(
        &tools,
        "read_skill_file",
        json!({"skill": "tea", "section": "examples"}),
    );
    assert_eq!(read["content"], "One.\n\nTwo.");
    assert!(
        library
            .read("tea/SKILL.md")
            .ends_with("Two.\n\n## Notes\n\nHot.\n")
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs root"]
fn the_owner_and_group_are_kept() {
    use std::os::unix::fs::{MetadataExt, chown};

    let library = Library::new();
    let file = library.root().join("notes/SKILL.md");
    chown(&file, Some(1234), Some(4321)).unwrap();
    ok(
        &library.tools(),
        "update_skill",
        json!({"name": "notes", "title": "Notes"}),
    );
    let metadata = fs::metadata(file).unwrap();
    assert_eq!((metadata.uid(), metadata.gid()), (1234, 4321));
}

#[test]
fn empty_triggers_beside_other_empty_arguments_change_nothing() {
    let library = Library::new();
    library.write(
        "tea/SKILL.md",
        "---\nname: tea\ndescription: Old.\ntriggers: [green tea]\n---\nBrew.",
    );
    let tools = library.tools();
    ok(
        &tools,
        "update_skill",
        json!({"name": "tea", "description": "New.", "title": "", "triggers": []}),
    );
    assert!(library.read("tea/SKILL.md").contains("green tea"));
    ok(
        &tools,
        "update_skill",
        json!({"name": "tea", "triggers": []}),
    );
    assert!(!library.read("tea/SKILL.md").contains("green tea"));
}
