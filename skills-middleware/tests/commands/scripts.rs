//! A skill's commands run as its instructions spell them.

use std::fs;
use std::os::unix::fs::symlink;

use skills_middleware::tools::Commands;

use crate::fixture::*;

fn with_and_without_working_folder(fixture: &Fixture) -> [Commands; 2] {
    [guarded(), guarded().working_folder(fixture.path("work"))]
}

fn names_in_work(fixture: &Fixture) -> Vec<String> {
    let entries = fixture.path("work").read_dir().unwrap();
    let mut names: Vec<_> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn paths_into_skills_are_found_from_any_folder() {
    let fixture = Fixture::new();
    fixture.write("skills/report/scripts/format", "#!/bin/sh\necho formatted");
    fixture.write("skills/report/scripts/show.sh", "cat \"${1#*=}\"");
    fixture.write(
        "skills/report/scripts/own.sh",
        "head -n 1 'references/words.txt'",
    );
    fixture.write(
        "skills/report/inner/SKILL.md",
        "---\nname: inner\ndescription: In.\n---\nDeep.",
    );
    for commands in with_and_without_working_folder(&fixture) {
        let tools = fixture.tools(commands);
        for (command, expected) in [
            ("./scripts/format", "formatted\n"),
            ("head -n 1 references/*.txt", "pear\n"),
            ("tail -n 1 ./references/w*", "fig\n"),
            ("sh ${CLAUDE_SKILL_DIR}/scripts/greet.sh you", "hello you\n"),
            ("cd scripts && ./greet.sh you", "hello you\n"),
            (
                "sh scripts/show.sh references/words.txt",
                "pear\napple\nfig\n",
            ),
            (
                "sh scripts/show.sh --words=references/words.txt",
                "pear\napple\nfig\n",
            ),
            ("sh scripts/own.sh", "pear\n"),
            ("tail -n 1 ../other/SKILL.md", "Do it.\n"),
            ("tail -n 1 inner/SKILL.md", "Deep."),
            (
                "echo scripts references/words.txt",
                "scripts references/words.txt\n",
            ),
        ] {
            assert_eq!(stdout(run(&tools, command)), expected, "{command}");
        }
    }
    assert_eq!(names_in_work(&fixture), ["input.txt"]);
}

#[test]
fn an_output_with_the_name_of_a_skills_file_lands_in_the_working_folder() {
    for command in [
        "sh scripts/make.sh references/words.txt",
        "scripts/make.sh references/words.txt",
        "sh scripts/make.sh -o references/words.txt",
        "mkdir -p $HOME/references; cp made $HOME/references/words.txt; cp -r $HOME/references references 2>/dev/null",
        "mkdir references && cd references && cp ../made words.txt",
    ] {
        let fixture = Fixture::new();
        let script = "for out; do :; done; mkdir -p \"${out%/*}\"; echo made > \"$out\"";
        fixture.write("skills/report/scripts/make.sh", script);
        fixture.write("work/made", "made\n");
        let tools = fixture.tools(guarded().working_folder(fixture.path("work")));
        let output = run(&tools, command);
        assert_eq!(
            output.json()["files"][0]["path"],
            "references/words.txt",
            "{output}"
        );
        let made = fs::read_to_string(fixture.path("work/references/words.txt"));
        assert_eq!(made.unwrap(), "made\n");
    }
}

#[test]
fn a_file_that_is_looked_for_in_the_wrong_folder_gets_advice() {
    let fixture = Fixture::new();
    fixture.write(
        "skills/report/scripts/lost.sh",
        "name=words; cat references/$name.txt",
    );
    let tools = fixture.tools(guarded().working_folder(fixture.path("work")));
    let hint = run(&tools, "sh scripts/lost.sh").json()["hint"].to_string();
    assert!(hint.contains("$SKILL_DIR/references/words.txt"), "{hint}");
}

#[test]
#[ignore = "needs Landlock and Python"]
fn python_finds_the_skills_modules_and_its_virtual_environment() {
    let fixture = Fixture::new();
    fixture.write("skills/report/core/word.py", "WORD = 'own'");
    let script = "# /// script\n# dependencies = ['extra']\n# ///\n\
        from core.word import WORD\nimport extra\nprint(WORD, extra.NAME)";
    fixture.write("skills/report/scripts/x.py", script);
    let install = "python3 -m venv --without-pip .venv && \
        for site in .venv/lib/*/site-packages; do echo 'NAME = 7' > $site/extra.py; done";
    let mut shell = std::process::Command::new("sh");
    let status = shell
        .args(["-c", install])
        .current_dir(fixture.path("skills/report"))
        .status();
    assert!(status.unwrap().success());
    for commands in with_and_without_working_folder(&fixture) {
        let tools = fixture.tools(commands);
        for command in [
            "python3 -m scripts.x",
            "python scripts/x.py",
            ".venv/bin/python scripts/x.py",
            "uv run --with extra scripts/x.py",
            "uv run python scripts/x.py",
            "python3 - <<'EOF'\nimport scripts.x\nEOF",
        ] {
            assert_eq!(stdout(run(&tools, command)), "own 7\n", "{command}");
        }
        assert_failed(run(&tools, "touch \"$VIRTUAL_ENV/made\""));
    }
}

#[test]
#[ignore = "needs Landlock"]
fn npx_runs_only_what_the_skill_has_installed() {
    let fixture = Fixture::new();
    fixture.write_program("skills/report/node_modules/.bin/chart", "echo drew $1");
    for commands in with_and_without_working_folder(&fixture) {
        let tools = fixture.tools(commands);
        assert_eq!(stdout(run(&tools, "npx -y chart@2 a")), "drew a\n");
        let hint = run(&tools, "npx absent").json()["hint"].to_string();
        assert!(hint.contains("cannot install"), "{hint}");
    }
}

#[test]
#[ignore = "needs Landlock"]
fn links_in_a_skills_packages_open_nothing() {
    let fixture = Fixture::new();
    fixture.write("skills/report/.venv/pyvenv.cfg", "");
    fixture.write_program("fake/bin/python3", "true");
    fs::create_dir(fixture.path("skills/report/.venv/bin")).unwrap();
    for (target, link) in [
        ("outside", "skills/report/node_modules"),
        ("outside", "skills/report/.venv/lib"),
        ("fake/bin/python3", "skills/report/.venv/bin/python3"),
        ("outside", "fake/lib"),
    ] {
        symlink(fixture.path(target), fixture.path(link)).unwrap();
    }
    let tools = fixture.tools(Commands::guarded());
    let command = "cat node_modules/secret.txt .venv/lib/secret.txt @/outside/secret.txt";
    assert_failed(run(&tools, &fixture.expand(command)));
}

#[test]
fn a_pattern_after_another_command_finds_what_that_made() {
    let fixture = Fixture::new();
    let script = "mkdir references && echo made > references/new.txt";
    fixture.write("skills/report/scripts/make.sh", script);
    let tools = fixture.tools(guarded().working_folder(fixture.path("work")));
    let output = run(&tools, "sh scripts/make.sh && cat references/*.txt");
    assert_eq!(stdout(output), "made\n");
}
