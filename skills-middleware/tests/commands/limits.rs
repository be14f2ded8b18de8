use std::pin::pin;
use std::task::{Context, Waker};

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
    let call = json!({ "skill": "report", "command": "sh scripts/spawn.sh; echo so far; sleep 20", "timeout_seconds": 3 });
    let output = tools.call("run_command", call);
    assert_eq!(output.error_code(), Some("timeout"));
    assert_eq!(output.json()["stdout"], "so far\n");
    assert_eq!(written(), "started\n");
}

#[test]
fn background_processes_end_with_the_command_even_if_they_leave_its_group() {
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
    assert!((28_000..=30_000).contains(&output.to_string().len()));
    assert!(text("stderr").ends_with("broken\n"));
    assert_eq!(output.json()["truncated"], true);
    assert_eq!(output.json()["exit_code"], 3);
}

#[test]
fn only_output_over_the_limit_is_marked() {
    let tools = Fixture::new().tools(guarded());
    for (bytes, truncated) in [(4_000, false), (5_000, true)] {
        let output = run(&tools, &format!("head -c {bytes} /dev/zero"));
        assert_eq!(output.json()["truncated"], truncated);
        assert!(output.to_string().len() <= 30_000);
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
    let too_long = run(&tools, &"é".repeat(30_001));
    assert_eq!(too_long.error_code(), Some("invalid_arguments"));
    stdout(run(&tools, &format!("echo {}", "é".repeat(29_995))));
}

#[test]
fn dropping_a_call_ends_its_command() {
    let fixture = Fixture::new();
    let script = format!("{SPAWNER}; echo > ready; sleep 20");
    fixture.write("skills/report/scripts/spawn.sh", &script);
    let written = lifeline(&fixture.path("work/lifeline"));
    let ready = lifeline(&fixture.path("work/ready"));
    let tools = fixture.tools(guarded().working_folder(fixture.path("work")));
    {
        let arguments = json!({"skill": "report", "command": "sh scripts/spawn.sh"});
        let call = pin!(tools.call_async("run_command", arguments));
        assert!(
            call.poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        );
        ready();
    }
    assert_eq!(written(), "started\n");
}

/// Each script would go far past its limit, but ends by itself if the limit fails.
#[cfg(target_os = "linux")]
#[test]
fn a_command_that_uses_too_much_is_stopped_by_a_named_limit() {
    const MIB: u64 = 1 << 20;
    let hold = "sh -c 'x=$(head -c 20000000 /dev/zero | tr \"\\\\0\" x); sleep 20; :'";
    for (script, limit) in [
        (
            "for n in $(seq 300); do sleep 20 & done; wait",
            "process limit of 40 ",
        ),
        (
            &format!("for n in $(seq 8); do {hold} & done; wait"),
            "memory limit of 100 MiB",
        ),
        ("head -c 20000000 /dev/zero > big", "disk limit of 4 MiB"),
        (
            "for n in $(seq 300); do head -c 1000000 /dev/zero > $TMPDIR/$n; done; sleep 20",
            "disk limit of 4 MiB",
        ),
        ("seq 20000 | xargs touch; sleep 20", "disk limit of 4 MiB"),
        ("head -c 1000000000 /dev/zero", "output limit of 256 MiB"),
    ] {
        let fixture = Fixture::new();
        fixture.write("skills/report/scripts/greedy.sh", script);
        let tools = fixture.tools(
            guarded()
                .process_limit(40)
                .memory_limit(100 * MIB)
                .disk_limit(4 * MIB),
        );
        let output = run(&tools, "sh scripts/greedy.sh");
        let error = &output.json()["error"];
        assert_eq!(
            error["code"],
            "limit_exceeded",
            "{script}: {:.300}",
            output.to_string()
        );
        assert!(
            error["message"].as_str().unwrap().contains(limit),
            "{script}: {error}"
        );
        assert_eq!(stdout(run(&tools, "echo next")), "next\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_kernel_limits_file_sizes_processes_and_core_dumps_for_good() {
    let fixture = Fixture::new();
    fixture.write(
        "skills/report/scripts/limits.sh",
        "ulimit -Hf; ulimit -Hc; ulimit -Hu",
    );
    let tools = fixture.tools(guarded().disk_limit(4 << 20).process_limit(600));
    let printed = stdout(run(&tools, "bash scripts/limits.sh"));
    let processes = printed.strip_prefix("4096\n0\n").expect(&printed);
    // Twice the limit, and the threads that the machine has already.
    let processes: u64 = processes.trim().parse().unwrap();
    assert!((1200..20_000).contains(&processes), "{processes}");
}
