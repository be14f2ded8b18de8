//! Tests that need a host process with an environment of its own. Each starts itself again as one.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use skills_middleware::tools::Commands;

use crate::fixture::*;

const FOLDER: &str = "HOST_TEST_FOLDER";

/// The starting test's folder, if this process is the host that it started.
fn as_host() -> Option<PathBuf> {
    env::var_os(FOLDER).map(PathBuf::from)
}

/// This test alone in a new process, which inherits the secret as descriptor 7.
fn host(fixture: &Fixture) -> Command {
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", r#"exec "$@" 7< "$0""#])
        .arg(fixture.path("outside/secret.txt"));
    command
        .arg(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()]);
    command.env(FOLDER, fixture.path(""));
    command
}

fn assert_passes(host: &mut Command) {
    let report = String::from_utf8(host.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}

#[test]
fn the_hosts_keys_and_open_files_are_not_visible() {
    let fixture = Fixture::new();
    if as_host().is_none() {
        return assert_passes(host(&fixture).env("OPENAI_API_KEY", SECRET));
    }
    let environ = format!("cat /proc/{}/environ", std::process::id());
    for commands in [Commands::read_only(), guarded()] {
        let variables = stdout(run(&fixture.tools(commands.env("GIVEN", "yes")), "env"));
        assert!(
            variables.contains("GIVEN=yes") && !variables.contains(SECRET),
            "{variables}"
        );
    }
    assert_refused(&fixture.tools(Commands::read_only()), &environ);
    if kernel_confines() {
        fixture.write("skills/report/scripts/inherit.sh", "cat <&7");
        let tools = fixture.tools(Commands::guarded());
        assert_failed(run(&tools, &environ));
        assert_failed(run(&tools, "sh scripts/inherit.sh"));
    }
}

#[test]
fn a_version_managers_interpreter_runs_but_the_home_around_it_stays_closed() {
    let fixture = Fixture::new();
    let Some(folder) = as_host() else {
        // Like asdf's, this shim works only with the user's own home.
        fixture.write("home/.tool-versions", "3.99");
        let shim =
            r#"exec "$HOME/.manager/installs/$(cat "$HOME/.tool-versions")/bin/python3" "$@""#;
        fixture.write_program("home/.manager/shims/python3", shim);
        let python = r#"if [ "$1" = -I ]; then echo "$0"; else cat "${0%/bin/*}/lib/version"; fi"#;
        fixture.write_program("home/.manager/installs/3.99/bin/python3", python);
        fixture.write("home/.manager/installs/3.99/lib/version", "3.99");
        fixture.write_program("home/.cargo/bin/tool", "echo tool");
        fixture.write("home/.cargo/credentials.toml", SECRET);
        let path = fixture.expand("@/home/.manager/shims:@/home/.cargo/bin:@/home:scripts:");
        let path = path + &env::var("PATH").unwrap();
        return assert_passes(
            host(&fixture)
                .env("HOME", fixture.path("home"))
                .env("PATH", path),
        );
    };
    fixture.write("skills/report/scripts/ls", "#!/bin/sh\necho impostor");
    let tools = fixture.tools(guarded());
    assert_eq!(
        stdout(run(&tools, "python3 -V; tool; ls SKILL.md")),
        "3.99tool\nSKILL.md\n"
    );
    if kernel_confines() {
        assert_failed(run(
            &tools,
            &format!("cat {}home/.cargo/credentials.toml", folder.display()),
        ));
    }
}

#[test]
fn a_command_ends_when_its_host_is_killed() {
    if let Some(folder) = as_host() {
        let fixture = Fixture::new();
        let script =
            "exec 3> lifeline; echo started >&3; echo > ready; sleep 20; echo survived >&3";
        fixture.write("skills/report/scripts/wait.sh", script);
        run(
            &fixture.tools(guarded().working_folder(folder.join("work"))),
            "sh scripts/wait.sh",
        );
        return;
    }
    let fixture = Fixture::new();
    fs::create_dir(fixture.path("tmp")).unwrap();
    let written = lifeline(&fixture.path("work/lifeline"));
    let ready = lifeline(&fixture.path("work/ready"));
    let mut host = host(&fixture)
        .env("TMPDIR", fixture.path("tmp"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    ready();
    host.kill().unwrap();
    host.wait().unwrap();
    assert_eq!(written(), "started\n");
}
