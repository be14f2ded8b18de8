use serde_json::json;

use crate::fixture::*;

/// Starts a grandchild that holds the lifeline, through the words in `$1` if there are any.
const SPAWNER: &str = "exec 3> lifeline; echo started >&3\n\
    ( $1 sh -c 'sleep 20; echo survived >&3' & )";

#[test]
fn a_timeout_ends_grandchildren() {
    let fixture = Fixture::new();
    fixture.write("skills/report/scripts/spawn.sh", SPAWNER);
    let written = lifeline(&fixture.path("work/lifeline"));
    let tools = fixture.tools(guarded().working_folder(fixture.path("work")));
    let call = json!({ "skill": "report", "command": "sh scripts/spawn.sh; sleep 20", "timeout_seconds": 3 });
    assert_eq!(
        tools.call("run_command", call).error_code(),
        Some("timeout")
    );
    assert_eq!(written(), "started\n");
}

#[test]
fn background_processes_end_with_the_command_and_cannot_leave_its_group() {
    let escapes: &[&str] = if kernel_confines() {
        &["", "setsid", "'timeout 30'"]
    } else {
        &[""]
    };
    for escape in escapes {
        let fixture = Fixture::new();
        fixture.write("skills/report/scripts/spawn.sh", SPAWNER);
        let written = lifeline(&fixture.path("work/lifeline"));
        let tools = fixture.tools(guarded().working_folder(fixture.path("work")));
        stdout(run(
            &tools,
            &format!("sh scripts/spawn.sh {escape}; sleep 0.3"),
        ));
        assert_eq!(written(), "started\n", "{escape}");
    }
}

#[test]
fn output_is_cut_but_the_command_finishes_and_its_error_is_kept() {
    let tools = Fixture::new().tools(guarded());
    let output = run(&tools, "yes é | head -c 3000000; echo broken >&2; exit 3");
    let text = |stream: &str| output.json()[stream].as_str().unwrap();
    assert!((99_990..=100_000).contains(&(text("stdout").len() + text("stderr").len())));
    assert!(text("stderr").ends_with("broken\n"));
    assert_eq!(output.json()["truncated"], true);
    assert_eq!(output.json()["exit_code"], 3);
}

#[test]
fn only_output_over_the_limit_is_marked() {
    let tools = Fixture::new().tools(guarded());
    for (bytes, truncated) in [(100_000, false), (100_001, true)] {
        let output = run(&tools, &format!("head -c {bytes} /dev/zero"));
        assert_eq!(output.json()["truncated"], truncated);
    }
}

#[test]
fn bytes_that_are_not_text_are_replaced() {
    let tools = Fixture::new().tools(guarded());
    assert_eq!(stdout(run(&tools, r"printf 'a\377b'")), "a\u{fffd}b");
}

#[test]
fn unreasonable_commands_get_an_error() {
    let tools = Fixture::new().tools(guarded());
    for command in [" ", "echo \0", &"$(".repeat(4_000)] {
        assert_refused(&tools, command);
    }
    let too_long = run(&tools, &"é".repeat(8_001));
    assert_eq!(too_long.error_code(), Some("invalid_arguments"));
    stdout(run(&tools, &format!("echo {}", "é".repeat(7_995))));
}
