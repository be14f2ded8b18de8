//! Commands through a stand-in `wsl.exe`, which takes the options that `wsl --help` documents.
#![cfg(target_os = "linux")]

use std::fs;

use skills_middleware::tools::{Commands, Tools};

use crate::fixture::*;

/// Like the real one, it lets in only the variables that `WSLENV` lists, and what it starts is out
/// of reach of the caller's process group.
const STAND_IN: &str = r#"
while [ "$1" != --exec ]; do
    case "$1" in
        -d | --distribution) distribution=$2 ;;
        --cd) cd "$2" || exit 1 ;;
        *) echo "Invalid command line argument: $1"; exit 1 ;;
    esac
    shift 2
done
shift
IFS=:
for entry in $WSLENV; do set -- "${entry%/*}=$(printenv "${entry%/*}")" "$@"; done
exec setsid -w env -i PATH=/usr/bin:/bin WSL_DISTRO_NAME="$distribution" "$@""#;

fn in_wsl(fixture: &Fixture, commands: Commands) -> Tools {
    fixture.write_program("bin/wsl.exe", STAND_IN);
    let path = fixture.expand("@/bin:/usr/bin:/bin");
    fixture.tools(
        commands
            .env("PATH", path)
            .run_in_wsl("Debian")
            .wsl_shell("sh"),
    )
}

#[test]
fn guarded_mode_needs_policy_alone_to_be_accepted() {
    let fixture = Fixture::new();
    let output = run(&in_wsl(&fixture, Commands::guarded()), "true");
    assert_eq!(output.error_code(), Some("sandbox_unavailable"));
    assert!(output.to_string().contains("wsl.exe"), "{output}");
}

#[test]
fn a_script_gets_its_distribution_folder_variables_and_exact_arguments() {
    let fixture = Fixture::new();
    let tools = in_wsl(&fixture, guarded().env("GIVEN", "a b"));
    let command =
        r#"scripts/greet.sh "$WSL_DISTRO_NAME $GIVEN"' $x\"' && ls "$SKILL_DIR/references""#;
    assert_eq!(
        stdout(run(&tools, command)),
        "hello Debian a b $x\\\"\nwords.txt\n"
    );
    assert_eq!(run(&tools, "exit 7").json()["exit_code"], 7);
    assert_refused(&tools, "rm SKILL.md");
}

#[test]
fn read_only_mode_takes_only_paths_that_both_systems_read_alike() {
    let fixture = Fixture::new();
    let tools = in_wsl(&fixture, Commands::read_only());
    assert_eq!(
        stdout(run(&tools, "head -1 references/words.txt")),
        "pear\n"
    );
    for command in [
        "cat /mnt/c/file",
        r"cat '..\..\file'",
        "cat C:file",
        "ls ../..",
    ] {
        assert_refused(&tools, command);
    }
}

#[test]
fn processes_inside_wsl_end_with_the_command_or_its_time() {
    for ending in ["true", "sleep 20"] {
        let fixture = Fixture::new();
        let script = "exec 3> lifeline; echo started >&3; (sleep 20; echo survived >&3) &";
        fs::write(fixture.path("work/spawn.sh"), script).unwrap();
        let written = lifeline(&fixture.path("work/lifeline"));
        let tools = in_wsl(&fixture, guarded().working_folder(fixture.path("work")));
        let call = serde_json::json!({ "command": format!("sh spawn.sh; {ending}"), "timeout_seconds": 3 });
        assert_eq!(tools.call("run_command", call).is_error(), ending != "true");
        assert_eq!(written(), "started\n");
    }
}
