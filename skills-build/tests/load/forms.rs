//! `SKILL.md` as people type and save it.

use serde_json::{Value, json};

use crate::{Library, assert_has, parse, with_keys};

const CLEAN: &str = "---\nname: minutes\ndescription: Write résumés.\n---\n\nList each decision.\n";

#[test]
fn every_way_of_saving_loads_like_the_clean_file() {
    let marked = format!("\u{feff}{CLEAN}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let texts = [
        marked.clone(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " \t\n"),
        CLEAN.replace(": ", ":\t"),
        CLEAN.replace("---", "-----"),
        CLEAN.replace("\n---", "\n..."),
        CLEAN.replace("description", "\"description\" "),
        CLEAN.replace("---\nname", "---\n# a comment\n\nname"),
        CLEAN.trim_end().to_owned(),
        format!("\n \n<!-- one\n---\ntwo -->\n/* three */\n{CLEAN}"),
    ];
    let files = texts.map(String::into_bytes).into_iter();
    for file in files.chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let loaded = Library::of(&file).load();
        let skill = loaded.index.skills().next().unwrap();
        let read = (
            skill.description(),
            skill.instructions(),
            &*loaded.diagnostics,
        );
        assert_eq!(
            read,
            ("Write résumés.", "List each decision.", &[][..]),
            "{}",
            file.escape_ascii()
        );
    }
}

#[test]
fn valid_descriptions_are_read_as_yaml_without_a_warning() {
    for (typed, meant) in [
        ("one\n  two", "one two"),
        ("\n  one\n  two", "one two"),
        (">-\n  one\n  two #3", "one two #3"),
        ("|\n  one\n  ---\n  two: 2", "one\n---\ntwo: 2"),
        ("\"one #1: \\\"two\\\"\" #note", "one #1: \"two\""),
        ("'it''s'", "it's"),
        ("C# and F#", "C# and F#"),
        ("“Smart quotes.”", "Smart quotes."),
        ("&text one\nsummary: *text", "one"),
        ("1.10", "1.10"),
    ] {
        let text = with_keys(&format!("description: {typed}"));
        assert_eq!(parse(&text).description, meant);
        assert_eq!(Library::of(text).warnings(), "");
    }
}

#[test]
fn slips_in_a_description_are_read_as_meant_with_a_warning() {
    let as_typed = [
        "Use when: notes need owners",
        "Use it for these:",
        "@mentions and more",
        "[draft] [internal] notes",
        "[draft]",
        "{{placeholder}}",
        "`code` first",
        "**Bold** first",
        "%age of sales",
        "- a dash first",
        "> a quote first",
        "!important things",
        "&more things",
        "\"Minutes\" or \"notes\"",
        "\"Minutes\" are notes",
        "Post to #team-notes after a meeting",
        "#1 skill",
        "会议: 纪要 #一",
    ];
    let rewritten = [
        (
            "Write minutes.\n  Use when: asked",
            "Write minutes. Use when: asked",
        ),
        (
            "\n  Write minutes.\n  Use when: asked",
            "Write minutes. Use when: asked",
        ),
        ("\n  Use when: asked", "Use when: asked"),
        ("one\n  two #three\n  four", "one two #three four"),
        ("'It's good'", "It's good"),
        ("\"Say \"hello\" back\"", "Say \"hello\" back"),
        ("\"Reads C:\\Users\"", "Reads C:\\Users"),
        ("“Use when: asked”", "Use when: asked"),
        ("\n  - One.\n  - Two.", "One. Two."),
        ("[\"One.\", \"Two.\"]", "One. Two."),
    ];
    for (typed, meant) in as_typed
        .map(|text| (text, text))
        .into_iter()
        .chain(rewritten)
    {
        let text = with_keys(&format!("description: {typed}\nversion: 2"));
        let skill = parse(&text);
        assert_eq!((&*skill.description, &*skill.version), (meant, "2"));
        assert_has(&Library::of(text).warnings(), "quotes");
    }
}

#[test]
fn a_comment_after_a_description_is_pointed_out() {
    let text = with_keys("description: Count the # of seats");
    assert_eq!(parse(&text).description, "Count the");
    assert_has(
        &Library::of(text).warnings(),
        "SKILL.md:3:24: the rest of this line is a comment",
    );
}

#[test]
fn no_break_spaces_from_a_web_page_are_read_as_spaces() {
    for text in [
        CLEAN.replace(": ", ":\u{a0}"),
        CLEAN.replace("n: ", "n:\u{a0}"),
    ] {
        assert_eq!(parse(&text).description, "Write résumés.");
        assert_has(&Library::of(text).warnings(), "needs plain spaces");
    }
}

#[test]
fn lists_are_read_in_every_form() {
    for (typed, meant) in [
        ("[a, b c]", ["a", "b c"]),
        ("a, b c,", ["a", "b c"]),
        ("\"a\", \"b c\"", ["a", "b c"]),
        ("\n- a\n- 1.10", ["a", "1.10"]),
        ("\n\t- a\n\t- b", ["a", "b"]),
        ("\n  - @a\n  - post to #b", ["@a", "post to #b"]),
        ("\n  - a\n  - todo: b", ["a", "todo: b"]),
        ("\n  words: [a]\n  phrases: [b]", ["a", "b"]),
        ("会议，纪要", ["会议", "纪要"]),
    ] {
        let skill = parse(&with_keys(&format!("tags: {typed}\ntriggers: {typed}")));
        assert_eq!(skill.tags, meant);
        assert_eq!(skill.triggers, meant);
    }
}

#[test]
fn booleans_are_read_in_every_spelling() {
    for (yes, no) in [
        ("true", "false"),
        ("\"true\"", "'False'"),
        ("yes", "no"),
        ("ON", "off"),
    ] {
        let flags = |model, user| {
            let skill = parse(&with_keys(&format!(
                "disable-model-invocation: {model}\nuser-invocable: {user}"
            )));
            (skill.hidden_from_model, skill.hidden_from_mentions)
        };
        assert_eq!(
            (flags(yes, no), flags(no, yes)),
            ((true, true), (false, false))
        );
    }
}

#[test]
fn a_name_for_people_becomes_the_title() {
    for (typed, name) in [
        ("My Custom Skill", "my-custom-skill"),
        ("Next.js - Forms/Actions!", "next.js-forms-actions"),
        ("pdf_tools.v2", "pdf_tools.v2"),
        ("007", "007"),
        ("बैठक-कार्यवृत्त", "बैठक-कार्यवृत्त"),
        ("Re\u{301}sume\u{301}", "résumé"),
    ] {
        let skill = parse(&format!("---\nname: {typed}\n---\nDo it."));
        assert_eq!((&*skill.name, &*skill.title), (name, typed));
    }
}

#[test]
fn other_keys_are_kept_as_they_were_typed() {
    let keys = "base: &base {a: 1, b: true}\nmetadata:\n  <<: *base\n  version: 1.10\nargument-hint: [a] [b]";
    let skill = parse(&with_keys(keys));
    let kept: Value = serde_json::from_str(&skill.frontmatter).unwrap();
    assert_eq!(
        kept["metadata"],
        json!({"a": 1, "b": true, "version": "1.10"})
    );
    assert_eq!(kept["argument-hint"], "[a] [b]");
    assert_eq!(skill.version, "1.10");
}

#[test]
fn a_near_miss_of_a_key_gets_a_suggestion() {
    let text =
        with_keys("Description: Notes.\ndisable_model_invocation: true\ntrigers: a\nauthor: b");
    let skill = parse(&text);
    assert_eq!(
        (&*skill.description, skill.hidden_from_model),
        ("Notes.", true)
    );
    let warnings = Library::of(text).warnings();
    assert_has(
        &warnings,
        "SKILL.md:5:1: unknown key `trigers`; did you mean `triggers`?",
    );
    assert_eq!(warnings.lines().count(), 3);
}

#[test]
fn the_description_falls_back_to_the_first_paragraph() {
    for above in [
        "",
        "# Title\n",
        "Title\n=====\n",
        "<!--\nnote\n\nmore\n-->\n",
        "![logo](a)\n\n```\ncode\n```\n",
    ] {
        assert_eq!(
            parse(&format!("{above}One\ntwo.\n\nThree.")).description,
            "One two."
        );
    }
}

#[test]
fn skill_json_fills_in_what_the_frontmatter_lacks() {
    let library = Library::of("---\nname: minutes\n---\nBody.");
    library.write(
        "minutes/skill.json",
        "\u{feff}{\n\t\"name\": \"other\",\n\t\"description\":\"From JSON.\",\"tags\":[\"a\"]\n}",
    );
    let loaded = library.load();
    let skill = loaded.index.skills().next().unwrap();
    assert_eq!(
        (skill.name(), skill.description(), skill.tags().next()),
        ("minutes", "From JSON.", Some("a"))
    );

    library.write("minutes/skill.json", "{\n\"description\": }");
    assert_has(
        &library.errors(),
        "skills/minutes/skill.json:2:16: invalid JSON",
    );
}

#[test]
fn a_title_above_the_frontmatter_stays_in_the_instructions() {
    let skill = parse(&format!("# Minutes\n\n{CLEAN}"));
    assert_eq!(skill.description, "Write résumés.");
    assert_eq!(skill.instructions, "# Minutes\n\nList each decision.");
}

#[test]
fn a_frontmatter_that_ends_at_a_rule_in_the_body_is_pointed_out() {
    let library = Library::of(with_keys(
        "description: A skill.\n\n# Minutes\n\nSteps:\n- listen\n",
    ));
    assert_has(
        &library.warnings(),
        "SKILL.md:7:1: this is read as frontmatter",
    );
}

#[test]
fn only_an_exact_repeat_of_an_unknown_key_is_forgiven() {
    assert_has(
        &Library::of(with_keys("author: a\nauthor: a")).warnings(),
        "`author` appears twice",
    );
    assert_has(
        &Library::of(with_keys("author: a\nauthor: b")).errors(),
        "`author` appears twice",
    );
}

#[test]
fn a_skill_over_the_conversation_budget_gets_a_warning() {
    let of_length = |length| Library::of(crate::skill_file("minutes", &"é".repeat(length)));
    assert_eq!(of_length(96_000).warnings(), "");
    assert_has(&of_length(96_001).warnings(), "96001 characters");
}
