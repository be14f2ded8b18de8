use std::os::unix::fs::symlink;

use skills_middleware::tools::Commands;

use crate::fixture::*;

#[test]
fn inspection_programs_take_their_usual_options() {
    let fixture = Fixture::new();
    let tools = fixture.tools(Commands::read_only());
    for (command, expected) in [
        ("ls -1A", "references"),
        ("cat -n references/words.txt", "2\tapple"),
        ("head -1 references/words.txt", "pear"),
        ("tail -n1 references/words.txt", "fig"),
        (
            "grep -rnA1 'pe.r$' . --include '*.txt'",
            "words.txt-2-apple",
        ),
        (
            "grep -c -e /etc -e 'a|b;c' -e fig references/words.txt",
            "1",
        ),
        ("grep -v -- --x references/words.txt", "pear"),
        (
            r"find . \( -name '*.sh' -o -name x \) -type f",
            "./scripts/greet.sh",
        ),
        ("grep --color -n fig references/words.txt", "3:fig"),
        ("stat SKILL.md", "SKILL.md"),
        ("wc references/words.txt -l", "3"),
        ("sort -k1,1 references/words.txt", "apple\nfig\npear"),
        ("diff -s SKILL.md SKILL.md", "identical"),
        ("cat ../other/SKILL.md\n", "The other skill"),
        ("pwd", "report"),
        ("env", "SKILL_DIR="),
    ] {
        let printed = stdout(run(&tools, command));
        assert!(printed.contains(expected), "{command}: {printed}");
    }
}

#[test]
fn programs_that_a_machine_may_lack_run_or_are_named_in_the_error() {
    let tools = Fixture::new().tools(Commands::read_only());
    for (command, expected) in [
        ("rg -n fig", "3:fig"),
        ("file SKILL.md", "text"),
        ("which ls", "/ls"),
    ] {
        let output = run(&tools, command);
        let program = command.split(' ').next().unwrap();
        if std::process::Command::new(program).output().is_ok() {
            assert!(stdout(output).contains(expected), "{command}");
        } else {
            assert!(
                output
                    .to_string()
                    .contains(&format!("cannot run `{program}`")),
                "{output}"
            );
        }
    }
}

#[test]
fn nothing_is_written_or_executed() {
    let fixture = Fixture::new();
    let tools = fixture.tools(Commands::read_only().working_folder(fixture.path("work")));
    for command in [
        "touch @/work/made",
        "scripts/greet.sh",
        "./ls",
        "X=1 ls",
        r"find . -exec touch @/work/made \;",
        "find . -name x -o -execdir touch @/work/made {} +",
        "find @/work -delete",
        "find . -fprint @/work/made",
        "sort -o @/work/made SKILL.md",
        "sort -ro@/work/made SKILL.md",
        "sort SKILL.md --output=@/work/made",
        "sort --o @/work/made SKILL.md",
        "sort --compress-program=sh SKILL.md",
        "rg --pre sh fig",
        "rg --pre=sh fig",
        "rg -nz fig",
        "rg --hostname-bin=sh fig",
        "diff -l SKILL.md SKILL.md",
        "file -C",
        "env sh",
        "env -S sh",
        "env -- sh",
        "ls; touch @/work/made",
        "ls\ntouch @/work/made",
        "ls | sh",
        "ls && ls",
        "ls > @/work/made",
        "ls $(touch @/work/made)",
        "ls \"`touch @/work/made`\"",
        "cat <(ls)",
    ] {
        assert_refused(&tools, &fixture.expand(command));
    }
    assert_eq!(fixture.path("work").read_dir().unwrap().count(), 1);
}

#[test]
fn paths_outside_are_refused() {
    let fixture = Fixture::new();
    symlink(fixture.path("outside"), fixture.path("work/door")).unwrap();
    let tools = fixture.tools(Commands::read_only().working_folder(fixture.path("work")));
    for command in [
        "cat @/outside/secret.txt",
        "cat @/outside/missing.txt",
        "cat -- @/work/../outside/secret.txt",
        "cat @/work/door/secret.txt",
        "cat @/skills/report/../../outside/secret.txt",
        "ls ../..",
        "find @/outside",
        "find -L @/work",
        "find @/work -follow",
        "find . -newer @/outside/secret.txt",
        "find -files0-from @/outside/secret.txt",
        "grep -R secret @/work",
        "grep -f @/outside/secret.txt SKILL.md",
        "grep @/outside/secret.txt -e secret",
        "grep -C @/outside/secret.txt secret",
        "rg --files @/outside",
        "rg -L secret @/work",
        "diff --from-file=@/outside/secret.txt SKILL.md",
        "wc --files0-from=@/outside/secret.txt",
        "sort --files0=@/outside/secret.txt",
        "file -f @/outside/secret.txt",
        "ls -RL @/work",
        &format!("cat {}/../../..", "x".repeat(300)),
    ] {
        assert_refused(&tools, &fixture.expand(command));
    }
}

#[test]
fn links_and_files_left_out_of_the_index_give_nothing_away() {
    let fixture = Fixture::new();
    symlink(
        fixture.path("outside/secret.txt"),
        fixture.path("work/SKILL.md"),
    )
    .unwrap();
    let tools = fixture.tools(Commands::read_only().working_folder(fixture.path("work")));
    for command in [
        "cat .env",
        "cat link.txt",
        "cat @/skills/report/.env",
        "grep -r secret . @/work",
        "diff -rN . @/work",
    ] {
        assert_failed(run(&tools, &fixture.expand(command)));
    }
}

#[test]
fn a_refusal_says_what_is_allowed() {
    let tools = Fixture::new().tools(Commands::read_only());
    assert!(
        run(&tools, "python3 x.py")
            .to_string()
            .contains("pwd ls cat")
    );
    assert!(run(&tools, "sort -o x").to_string().contains("--unique"));
}
