//! `samples.jsonl`, and cases with more than `expect`.

use serde_json::Value;

use crate::routing::{assert_has, user};

const SAMPLE: &str = r#"{"query": "the zorblat is crawling", "expect": ["sql-tuning"]}"#;

#[test]
fn samples_teach_however_their_file_was_saved() {
    let user = user();
    assert_has(&user.ok("route 'my zorblat'"), &["Nothing is selected"]);
    user.write("skills/samples.jsonl", SAMPLE);
    let clean = user.ok("route 'my zorblat'");
    assert_has(&clean, &["Selected: sql-tuning", "samples: "]);
    user.write(
        "skills/samples.jsonl",
        format!("\u{feff}\r\n{SAMPLE}\r\n  \r\n"),
    );
    assert_eq!(user.ok("route 'my zorblat'"), clean);
    assert_eq!(user.ok("check"), "ok: 3 skills, 0 warnings\n");
}

#[test]
fn a_bad_sample_is_reported_at_its_line() {
    let user = user();
    user.write("skills/skills.yaml", "deny-warnings: true");
    for (line, message) in [
        (
            r#"{"query": "x", "expect": ["backup"]}"#,
            "did you mean `backups`?",
        ),
        (
            r#"{"query": "x", "expect": [], "earlyer": []}"#,
            "did you mean `earlier`?",
        ),
        (r#"{"query": "x", "forbid": ["backups"]}"#, "is not used"),
        ("{", "not JSON"),
    ] {
        user.write("skills/samples.jsonl", format!("{SAMPLE}\n{line}"));
        assert_has(&user.fails("check", 1), &["samples.jsonl:2:1", message]);
    }
    user.write("skills/samples.jsonl", SAMPLE);
    user.write("skills/cases.jsonl", SAMPLE.replace("the", "The"));
    assert_has(
        &user.fails("check", 1),
        &["cases.jsonl:1:1", "is also a sample"],
    );
}

#[test]
fn a_case_can_require_forbid_and_follow_earlier_messages() {
    let user = user();
    for (fields, failure) in [
        (
            r#""query": "$backups $changelog", "require": ["backups", "changelog"]"#,
            None,
        ),
        (
            r#""query": "$backups", "require": ["backups", "changelog"]"#,
            Some("expects `backups` and `changelog`"),
        ),
        (r#""query": "$backups", "forbid": ["changelog"]"#, None),
        (
            r#""query": "$backups", "forbid": ["backups"]"#,
            Some("expects not `backups`"),
        ),
        (
            r#""query": "$backups", "expect": [], "forbid": ["changelog"]"#,
            Some("expects no skill"),
        ),
        (
            r#""earlier": ["$backups"], "query": "ok", "expect": ["backups"]"#,
            None,
        ),
        (
            r#""earlier": ["$backups"], "query": "restore it", "expect": []"#,
            None,
        ),
        (
            r#""earlier": ["$backups"], "query": "$changelog", "expect": []"#,
            Some("selects `changelog`"),
        ),
    ] {
        user.write("skills/cases.jsonl", format!("{{{fields}}}"));
        let passing = u8::from(failure.is_none());
        assert_has(&user.ok("eval"), &[&format!("{passing} of 1 cases pass")]);
        match failure {
            Some(message) => assert_has(&user.fails("check", 1), &[message]),
            None => assert_has(&user.ok("check"), &["0 warnings"]),
        }
    }
}

#[test]
fn eval_reads_should_trigger_where_false_allows_other_skills() {
    let user = user();
    let entries = r#"[
        {"query": "restore the database backup", "should_trigger": true},
        {"query": "write the changelog", "should_trigger": false}
    ]"#;
    user.write("skills/backups/evals/triggers.json", entries);
    user.write_skill("skills/evals", "Grade a model's answers.", "Use a rubric.");
    assert_has(
        &user.ok("eval skills/backups/evals/triggers.json"),
        &["2 of 2 cases pass"],
    );
    user.write("loose.json", entries.replace("false}", "false},"));
    assert_has(
        &user.fails("eval loose.json", 1),
        &["not valid JSON", "line 4"],
    );
    user.write("loose.json", entries);
    assert_has(&user.fails("eval loose.json", 1), &["name it with --skill"]);
    let report: Value = user
        .ok("eval loose.json --skill changelog --json")
        .parse()
        .unwrap();
    assert_eq!([&report["found"], &report["false_alarms"]], [0.0, 1.0]);
    assert_eq!(
        [&report["misses"][0]["line"], &report["misses"][1]["line"]],
        [2, 3]
    );
}

#[test]
fn a_misspelt_key_is_named() {
    let user = user();
    user.write("skills/samples.jsonl", SAMPLE.replace("expect", "expcet"));
    let message = "not a sample: it has no `expect`, and the key `expcet` is unknown";
    assert_has(&user.fails("check", 1), &[message]);
}

#[test]
fn a_plugins_skill_has_its_full_name_in_samples_cases_and_prompts() {
    let user = user();
    for plugin in ["mail", "chat"] {
        let manifest = format!(r#"{{"name": "{plugin}"}}"#);
        user.write(
            &format!("skills/{plugin}/.claude-plugin/plugin.json"),
            manifest,
        );
        user.write_skill(&format!("skills/{plugin}/skills/configure"), plugin, plugin);
    }
    user.write_skill("skills/mail/skills/send", "Send a letter.", "Send.");
    user.write(
        "skills/samples.jsonl",
        SAMPLE.replace("sql-tuning", "mail:send"),
    );
    let case = r#"{"query": "my zorblat", "expect": ["mail:send"]}"#;
    user.write("skills/cases.jsonl", case);
    assert_eq!(user.ok("check"), "ok: 6 skills, 0 warnings\n");
    assert_has(&user.ok("eval"), &["1 of 1 cases pass"]);
    user.write("skills/cases.jsonl", case.replace("expect", "forbid"));
    assert_has(&user.ok("eval"), &["0 of 1 cases pass"]);

    let request = r#"{"messages": [{"role": "user", "content": "$mail:configure it"}]}"#;
    assert_has(
        &user.answer("inject", request),
        &["--- Skill: mail:configure ---"],
    );
    assert_has(
        &user.fails("show configure", 1),
        &["`chat:configure` or `mail:configure`"],
    );
}
