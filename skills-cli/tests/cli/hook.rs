//! `skills hook`, given the events that coding agents send.

use serde_json::{Value, json};

use crate::user::User;

const SQL: &str = "Why is this Postgres query so slow?";

fn user(instructions: &str) -> User {
    let user = User::new();
    user.write_skill(
        "skills/sql",
        "Speed up a slow Postgres query.",
        instructions,
    );
    user
}

fn send(user: &User, mut event: Value) -> String {
    if event["session_id"].is_null() {
        event["session_id"] = "one".into();
    }
    let answer = user.answer("hook", &event.to_string());
    if answer.is_empty() {
        return answer;
    }
    let output = &answer.parse::<Value>().unwrap()["hookSpecificOutput"];
    assert_eq!(
        output["hookEventName"], event["hook_event_name"],
        "{answer}"
    );
    output["additionalContext"].as_str().unwrap().to_owned()
}

fn say(user: &User, prompt: &str) -> String {
    send(
        user,
        json!({ "hook_event_name": "UserPromptSubmit", "prompt": prompt }),
    )
}

#[test]
fn a_skill_comes_once_in_a_session_and_again_after_compaction() {
    let user = user("PLAN");
    assert_eq!(say(&user, "my cat is sick"), "");
    assert!(say(&user, SQL).starts_with("<skill-instructions>\n--- Skill: sql ---\nPLAN\n"));
    assert_eq!(say(&user, SQL), "");
    let other = json!({ "hook_event_name": "BeforeAgent", "prompt": SQL, "session_id": "../two" });
    assert!(send(&user, other).contains("PLAN"));
    for (event, forgets) in [
        (
            json!({ "hook_event_name": "SessionStart", "source": "resume" }),
            false,
        ),
        (
            json!({ "hook_event_name": "SessionStart", "source": "compact" }),
            true,
        ),
        (
            json!({ "hook_event_name": "PreCompress", "trigger": "auto" }),
            false,
        ),
        (
            json!({ "hook_event_name": "PreCompress", "trigger": "manual" }),
            true,
        ),
        (json!({ "hook_event_name": "Stop" }), false),
    ] {
        assert_eq!(send(&user, event.clone()), "");
        assert_eq!(say(&user, SQL).contains("PLAN"), forgets, "{event}");
    }
}

#[test]
fn a_skill_over_the_hosts_limit_is_pointed_to() {
    let user = user(&"é".repeat(5000));
    for prompt in [SQL, "$sql please"] {
        let context = say(&user, prompt);
        let location = user.path("skills/sql/SKILL.md").display().to_string();
        assert!(
            context.contains(&location) && !context.contains('é'),
            "{context}"
        );
    }
    assert_eq!(say(&user, SQL), "");
    let gemini = json!({ "hook_event_name": "BeforeAgent", "prompt": SQL, "session_id": "two" });
    assert!(send(&user, gemini).len() > 10_000);
}

#[test]
fn a_skill_over_a_whole_conversations_budget_is_pointed_to() {
    assert!(say(&user(&".".repeat(100_000)), SQL).contains("sql/SKILL.md"));
}

#[test]
fn edits_and_new_skills_are_seen_at_the_next_prompt() {
    let user = user("OLD");
    // A file that was written within the last tick of the clock is never cached.
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert!(say(&user, SQL).contains("OLD"));
    let cache = std::fs::read_dir(user.path("../home/.cache/skills/hook")).unwrap();
    assert_eq!(cache.count(), 2, "an index and a session");
    assert_eq!(say(&user, SQL), "");

    user.write_skill("skills/sql", "Speed up a slow Postgres query.", "NEW");
    assert!(say(&user, SQL).contains("given earlier for this skill.\nNEW"));
    user.write_skill("skills/more/cats", "Care for cats.", "VET");
    assert!(say(&user, "$cats").contains("VET"));
}

#[test]
fn a_command_is_left_to_the_host_and_a_path_is_not_a_command() {
    let user = user("PLAN");
    assert_eq!(say(&user, &format!("/sql {SQL}")), "");
    assert!(say(&user, &format!("/srv/report.sql: {SQL}")).contains("PLAN"));
    user.write_skill("skills/dev", "Start the app.", "START");
    assert_eq!(say(&user, "/dev start the app"), "");
    #[cfg(unix)]
    assert!(say(&user, "/tmp is full, so use $sql").contains("Skill: sql"));
}

#[test]
fn an_invalid_skill_a_damaged_cache_or_half_an_emoji_costs_no_skill() {
    let user = user("PLAN");
    user.write("skills/broken/SKILL.md", "---\nname: [\n---\n");
    std::thread::sleep(std::time::Duration::from_millis(100));
    let event =
        r#"{"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": "$sql \ud83d"}"#;
    // A command loads no library, so the notice is kept for the next prompt.
    assert_eq!(say(&user, "/review"), "");
    assert!(
        user.answer("hook", event)
            .contains("skipped an invalid skill")
    );
    assert!(
        !user.answer("hook", event).contains("skipped"),
        "the index was not cached"
    );
    for entry in std::fs::read_dir(user.path("../home/.cache/skills/hook")).unwrap() {
        let path = entry.unwrap().path();
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(path, &bytes[..bytes.len() - 9]).unwrap();
    }
    assert!(user.answer("hook", event).contains("PLAN"));
}

#[test]
fn no_failure_blocks_the_prompt_and_each_is_named() {
    let event =
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": SQL });
    let (user, event) = (user("PLAN"), event.to_string());
    for (arguments, input, cause) in [
        ("hook", "", "not a hook's event"),
        ("hook", "[1, 2", "not a hook's event"),
        ("hook -d missing", &event, "missing"),
        ("hook --unknown", &event, "--unknown"),
        ("--unknown hook", &event, "--unknown"),
        (
            "hook --always-on nothing",
            &event,
            "no skill named `nothing`",
        ),
    ] {
        let answer: Value = user.answer(arguments, input).parse().unwrap();
        assert_eq!(answer.as_object().unwrap().len(), 1, "{answer}");
        assert!(
            answer["systemMessage"].as_str().unwrap().contains(cause),
            "{answer}"
        );
    }
}

#[test]
fn the_printed_settings_work_from_any_folder() {
    let user = User::new();
    user.write_skill("my skills/sql", "Speed up a slow Postgres query.", "PLAN");
    for arguments in [
        "hook --settings claude -d 'my skills'",
        "'--dir=my skills' hook --settings=codex",
    ] {
        let settings: Value = user
            .ok(&format!("{arguments} --max-skills 1"))
            .parse()
            .unwrap();
        let command = &settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"];
        let words = shlex::split(command.as_str().unwrap()).unwrap();
        assert_eq!(words[0], env!("CARGO_BIN_EXE_skills"));
        assert!(
            words.contains(&user.path("my skills").display().to_string()),
            "{words:?}"
        );
        assert_eq!((words.len(), &*words[5]), (6, "1"));
    }
    assert!(
        user.fails("hook --settings claude -d missing", 1)
            .contains("missing")
    );
}

#[test]
fn the_printed_settings_name_the_default_folder_so_that_no_project_replaces_it() {
    let user = user("PLAN");
    let folder = user.path("skills").display().to_string();
    assert!(
        user.ok("hook --settings claude")
            .contains(&format!("-d {folder}"))
    );
}

#[test]
fn a_mistake_in_another_command_that_names_a_hook_still_fails() {
    for arguments in [
        "check -d hook --strct",
        "route hook --bogus",
        "-d hook list --bogus",
    ] {
        assert!(
            user("PLAN")
                .fails(arguments, 2)
                .contains("unexpected argument")
        );
    }
}
