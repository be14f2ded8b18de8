use std::time::Duration;

use serde_json::{Value, json};
use skills_middleware::Filter;
use skills_middleware::tools::Tools;

use crate::library::{Library, ok};

fn listed(tools: &Tools, arguments: Value) -> Vec<String> {
    let page = ok(tools, "list_skills", arguments);
    let skills = page["skills"].as_array().unwrap().iter();
    skills
        .map(|skill| skill["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn lists_searches_and_filters() {
    let tools = Library::new().tools();
    assert_eq!(listed(&tools, json!({})), ["commits", "notes", "pdf-forms"]);
    assert_eq!(listed(&tools, json!({"offset": 1, "limit": 1})), ["notes"]);
    assert_eq!(listed(&tools, json!({"tag": "git"})), ["commits"]);
    assert_eq!(listed(&tools, json!({"category": "office"})), ["pdf-forms"]);
    assert_eq!(
        listed(&tools, json!({"query": "flattening my form"})),
        ["pdf-forms"]
    );
    assert_eq!(listed(&tools, json!({"query": "SUMM"})), ["notes"]);
    assert_eq!(listed(&tools, json!({"query": "pdf-forms"})), ["pdf-forms"]);
    assert!(listed(&tools, json!({"query": "pdf", "tag": "git"})).is_empty());
}

#[test]
fn route_mode_shows_the_decision_and_why() {
    let tools = Library::new().tools();
    let query = json!({"query": "please write a commit message", "mode": "route"});
    let best = &ok(&tools, "list_skills", query)["skills"][0];
    assert_eq!(best["name"], "commits");
    assert!(
        best["why"].as_array().unwrap().contains(&json!("commit")),
        "{best}"
    );
    assert!(listed(&tools, json!({"query": "my cat is sick", "mode": "route"})).is_empty());
}

#[test]
fn reads_without_the_disk() {
    let tools = Library::new().tools(); // The library's folder is deleted here.
    let read = |arguments| ok(&tools, "read_skill_file", arguments);
    let overview = read(json!({"skill": "pdf-forms"}));
    assert_eq!(overview["content"], "Read references/fields.md first.");
    assert_eq!(overview["files"], json!(["references/fields.md"]));
    let file = read(json!({"skill": "pdf-forms", "path": "./references/fields.md"}));
    assert_eq!(file["content"], "Text and choice.\n");
    let triggers = read(json!({"skill": "commits", "section": "triggers"}));
    assert_eq!(triggers["content"], "write a commit message");
    let metadata = read(json!({"skill": "pdf-forms", "section": "metadata"}));
    assert!(
        metadata["content"]
            .as_str()
            .unwrap()
            .contains(r#""license":"MIT""#)
    );

    let files = ok(
        &tools,
        "list_skill_files",
        json!({"skill": "pdf-forms", "offset": 1}),
    );
    assert_eq!(
        files["files"],
        json!([{"path": "references/fields.md", "size": 17}])
    );
    assert_eq!(files["total"], 2);
}

#[test]
fn pages_join_up_to_the_whole_file() {
    let library = Library::new();
    let text = "€😀\n\"\u{1}".repeat(5_000);
    library.write("notes/long.txt", &text);
    let tools = library.tools();
    let (mut pages, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let arguments = json!({"skill": "notes", "path": "long.txt", "offset": offset});
        let page = ok(&tools, "read_skill_file", arguments);
        assert!(page.to_string().len() <= 30_000);
        pages.push(page["content"].as_str().unwrap().to_owned());
        offset = page["next_offset"].clone();
    }
    assert_eq!(pages.len(), 4);
    assert!(pages.concat() == text);
}

#[test]
fn no_path_reaches_a_file_that_is_not_the_skills_own_text() {
    let library = Library::new();
    library.write("office/pdf-forms/logo.png", b"\x89PNG\0");
    library.write("../private.txt", "secret");
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        "../../../private.txt",
        library.root().join("office/pdf-forms/link"),
    )
    .unwrap();
    let tools = library.tools();
    for (path, code) in [
        ("../../../private.txt", "invalid_path"),
        ("references/../../../../private.txt", "invalid_path"),
        ("/references/fields.md", "invalid_path"),
        ("C:/private.txt", "invalid_path"),
        ("references\\fields.md", "invalid_path"),
        ("a\0b", "invalid_path"),
        (".env", "file_not_found"),
        ("link", "file_not_found"),
        ("logo.png", "binary_file"),
    ] {
        let arguments = json!({"skill": "pdf-forms", "path": path});
        library.refuses(&tools, "read_skill_file", arguments, code);
    }
}

#[test]
fn a_misspelling_gets_near_names() {
    let library = Library::new();
    let near = |arguments, code| {
        library.refuses(&library.tools(), "read_skill_file", arguments, code)["suggestions"].take()
    };
    assert_eq!(
        near(json!({"skill": "PDF form"}), "skill_not_found"),
        json!(["pdf-forms"])
    );
    let file = json!({"skill": "pdf-forms", "path": "fields.md"});
    assert_eq!(
        near(file, "file_not_found"),
        json!(["references/fields.md"])
    );
}

#[test]
fn a_hidden_skill_is_only_read_by_its_exact_name() {
    let tools = Library::new().tools();
    for (tool, arguments) in [
        ("list_skills", json!({"query": "payroll"})),
        (
            "list_skills",
            json!({"query": "$payroll salaries", "mode": "route"}),
        ),
        ("read_skill_file", json!({"skill": "payrol"})),
    ] {
        assert!(!tools.call(tool, arguments).to_string().contains("payroll"));
    }
    assert_eq!(
        ok(&tools, "read_skill_file", json!({"skill": "payroll"}))["content"],
        "Pay."
    );
}

#[test]
fn outside_the_view_a_skill_does_not_exist() {
    let library = Library::new();
    let tools = Tools::new(library.skills().filter(Filter::categories(["code"])));
    assert_eq!(listed(&tools, json!({})), ["commits"]);
    assert!(listed(&tools, json!({"query": "pdf-forms"})).is_empty());
    assert!(listed(&tools, json!({"category": "office"})).is_empty());
    for tool in ["read_skill_file", "list_skill_files"] {
        let error = library.refuses(
            &tools,
            tool,
            json!({"skill": "pdf-forms"}),
            "skill_not_found",
        );
        assert_eq!(error.get("suggestions"), None);
    }
}

#[test]
fn a_read_that_passes_the_time_limit_is_a_timeout() {
    let tools = Library::new().tools().time_limit(Duration::ZERO);
    let output = tools.call("list_skills", json!({"query": "notes"}));
    assert_eq!(output.error_code(), Some("timeout"));
}

#[test]
fn a_list_of_long_descriptions_is_paged_by_its_size() {
    let library = Library::new();
    for number in 0..60 {
        let text = format!("---\ndescription: {}\n---\nDo.", "word ".repeat(200));
        library.write(&format!("many/s{number}/SKILL.md"), text);
    }
    let tools = library.tools();
    let (mut count, mut offset) = (0, json!(0));
    while !offset.is_null() {
        let page = ok(
            &tools,
            "list_skills",
            json!({"offset": offset, "limit": 200}),
        );
        assert!(page.to_string().len() <= 30_000);
        count += page["skills"].as_array().unwrap().len();
        offset = page["next_offset"].clone();
    }
    assert_eq!(count, 63);
}

#[cfg(unix)]
#[test]
fn placeholders_are_filled_in_unless_the_section_is_asked_for() {
    let library = Library::new();
    let text = "Run ${CLAUDE_SKILL_DIR}/a and {baseDir}/b on $ARGUMENTS.";
    library.write("plain/SKILL.md", text);
    library.write("my skills/spaced/SKILL.md", text);
    let read = |arguments| ok(&library.tools(), "read_skill_file", arguments)["content"].take();
    let filled =
        |folder: &str| format!("Run {folder}/a and {folder}/b on (see the user's message).");
    assert_eq!(
        read(json!({"skill": "plain"})),
        filled(library.root().join("plain").to_str().unwrap())
    );
    assert_eq!(read(json!({"skill": "spaced"})), filled("."));
    assert_eq!(
        read(json!({"skill": "plain", "section": "instructions"})),
        text
    );
}

#[test]
fn a_path_as_the_instructions_write_it_is_read_or_gets_the_one_that_works() {
    let library = Library::new();
    let text = "See `../_shared/Brand Guide.md` and [this](../_shared/my%20tone.md).";
    library.write(
        "tea/SKILL.md",
        format!("---\nname: tea\ndescription: Tea.\n---\n{text}"),
    );
    library.write(
        "tea/inner/SKILL.md",
        "---\nname: inner\ndescription: In.\n---\nIn.",
    );
    for file in [
        "_shared/Brand Guide.md",
        "_shared/my tone.md",
        "tea/a/b.md",
        "tea/inner/c.md",
    ] {
        library.write(file, "TEXT");
    }
    let (tools, read) = (
        library.tools(),
        |path| json!({"skill": "tea", "path": path}),
    );
    for path in [
        "../_shared/Brand Guide.md",
        "../_shared/my%20tone.md",
        "inner/c.md",
    ] {
        assert_eq!(ok(&tools, "read_skill_file", read(path))["content"], "TEXT");
    }
    for (path, works) in [
        ("/srv/tea/a/b.md", "a/b.md"),
        ("../../_shared/my tone.md", "../_shared/my tone.md"),
    ] {
        let error = library.refuses(&tools, "read_skill_file", read(path), "invalid_path");
        assert_eq!(error["suggestions"], json!([works]));
    }
}
