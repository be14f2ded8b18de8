//! Plugins, copies and backups, as real repositories have them.

use skills_build::Loader;

use crate::{Library, assert_has, files, names, skill_file, summaries};

fn paths(library: &Library) -> Vec<String> {
    library
        .load()
        .index
        .skills()
        .map(|skill| skill.path().to_owned())
        .collect()
}

fn plugin(library: &Library, folder: &str, name: &str) {
    library.write(
        &format!("{folder}/.claude-plugin/plugin.json"),
        format!(r#"{{"name": "{name}"}}"#),
    );
}

#[test]
fn equal_names_in_two_plugins_both_load() {
    let library = Library::new();
    plugin(&library, "one", "Mail");
    library.write(
        ".claude-plugin/marketplace.json",
        r#"{"plugins": [{"name": "chat", "source": "./two"}]}"#,
    );
    library
        .skill("one/skills/configure")
        .skill("one/skills/send")
        .skill("two/skills/configure");
    let loaded = library.load();
    assert_eq!(names(&loaded), ["chat:configure", "mail:configure", "send"]);
    let get = |name| loaded.index.view(None).get(name).map(|skill| skill.name());
    assert_eq!(
        ["mail:send", "chat:send", "configure"].map(get),
        [Some("send"), None, None]
    );
    assert_eq!(loaded.diagnostics, []);

    let mut roots = Loader::new(["one", "two"]).relative_to(library.path(""));
    library.write("two/.codex-plugin/plugin.json", "not JSON");
    assert_eq!(
        names(&roots.load().unwrap()),
        ["mail:configure", "send", "two:configure"]
    );

    assert_has(
        &library.warnings(),
        "two: this folder's `plugin.json` is not a JSON object",
    );

    library.skill("configure");
    assert_eq!(
        names(&library.load())[..3],
        ["chat:configure", "configure", "mail:configure"]
    );
    library.skill("one/skills/more/send");
    assert_has(&library.errors(), "the name `send` is already taken");
}

#[test]
fn copies_load_once_in_the_stated_order() {
    let order = [
        "skills/tides",
        ".agents/skills/tides",
        ".claude/skills/tides",
        ".cursor/skills/tides",
        ".amp/skills/tides",
        "backup/2026/tides",
    ];
    for first in 0..order.len() - 1 {
        let library = Library::new();
        order[first..]
            .iter()
            .for_each(|folder| _ = library.skill(folder));
        assert_eq!(paths(&library), [format!("{}/SKILL.md", order[first])]);
        assert_eq!(library.warnings(), "");
        library.write("backup/2026/tides/notes.txt", "");
        assert_has(
            &library.warnings(),
            &format!("differs from `skills/{}/SKILL.md`", order[first]),
        );
    }
}

#[test]
fn only_copies_are_merged() {
    for pair in [
        ["a/tides", "b/tides"],
        [".curated/tides", ".experimental/tides"],
        ["a/db-backup", "b/db-backup"],
    ] {
        let library = Library::new();
        assert_has(
            &library.skill(pair[0]).skill(pair[1]).errors(),
            "is already taken",
        );
    }
}

#[test]
fn a_backup_never_replaces_the_live_skill() {
    for backup in [
        ".restore-backups/1/tides",
        "_archive/tides",
        "tides.bak",
        "tides.backup-20260801",
        "tides copy",
        "old/tides",
        "backups/tides",
    ] {
        let library = Library::new();
        library
            .skill("tides")
            .skill("other")
            .write(&format!("{backup}/SKILL.md"), skill_file("tides", "Old."));
        assert_eq!(
            paths(&library),
            ["other/SKILL.md", "tides/SKILL.md"],
            "{backup}"
        );

        library.write("tides/SKILL.md", "---\nname: tides\n");
        assert_eq!(
            names(&library.loader().skip_invalid(true).load().unwrap()),
            ["other"],
            "{backup}"
        );

        library
            .skill("tides")
            .write(&format!("{backup}/SKILL.md"), "---\nname: tides\n");
        assert_eq!(names(&library.load()), ["other", "tides"], "{backup}");
    }
}

#[test]
fn archived_skills_stay_out_with_the_way_back_but_skills_about_backups_load() {
    let library = Library::new();
    library
        .skill("archive/fax")
        .skill("ops/archive")
        .skill("backup/postgres")
        .skill("_old/telex");
    let loaded = library.load();
    assert_eq!(names(&loaded), ["archive", "postgres"]);
    assert_has(
        &summaries(&loaded.diagnostics),
        "archive/fax/SKILL.md: this skill is not loaded",
    );
    let loaded = library
        .write("skills.yaml", "force-include: [archive, _old]")
        .load();
    assert_eq!(
        (names(&loaded), summaries(&loaded.diagnostics)),
        (vec!["archive", "fax", "postgres", "telex"], String::new())
    );
}

#[test]
fn examples_and_fixtures_are_supporting_files() {
    let library = Library::new();
    library
        .skill("author")
        .skill("author/examples/notes")
        .skill("author/test");
    library.write(
        "author/tests/fixtures/broken/SKILL.md",
        "---\nname: x\ndescription: \"open\n---\n",
    );
    let loaded = library.load();
    assert_eq!(names(&loaded), ["author", "test"]);
    assert_eq!(files(&loaded, "author").len(), 2);
}

#[test]
fn of_cached_versions_only_the_newest_loads() {
    for (cache, [old, new]) in [
        ("cache/market", ["1.9.0", "1.10.0"]),
        ("plugins/cache/market", ["2.0.0-rc.1", "2.0.0"]),
        ("plugins/cache/market", ["ffa1b2c", "0a1b2c3"]),
    ] {
        let library = Library::new();
        for version in [new, old] {
            let folder = format!("{cache}/mail/{version}");
            library.write(
                &format!("{folder}/skills/send/SKILL.md"),
                skill_file("send", version),
            );
            if !cache.starts_with("plugins") {
                plugin(&library, &folder, "mail");
            }
        }
        library.skill(&format!("{cache}/mail/{old}/skills/removed"));
        if !old.contains('.') {
            library.write(&format!("{cache}/mail/{old}/.orphaned_at"), "");
        }
        let loaded = library.load();
        assert_eq!(
            (names(&loaded), summaries(&loaded.diagnostics)),
            (vec!["send"], String::new())
        );
        assert_eq!(
            loaded
                .index
                .view(None)
                .get("mail:send")
                .unwrap()
                .instructions(),
            new
        );
    }
}

#[test]
#[cfg(unix)]
fn the_tree_that_npx_skills_installs_loads_from_any_of_its_folders() {
    let library = Library::new();
    library
        .skill(".agents/skills/tides")
        .skill(".windsurf/skills/tides")
        .write("skills-lock.json", "{}");
    library.link(".claude/skills/tides", "../../.agents/skills/tides");
    for roots in [
        ".",
        ".claude/skills",
        ".agents/skills;.claude/skills;.windsurf/skills",
    ] {
        let loaded = Loader::new(roots)
            .relative_to(library.path(""))
            .load()
            .unwrap();
        assert_eq!(
            (names(&loaded), summaries(&loaded.diagnostics)),
            (vec!["tides"], String::new()),
            "{roots}"
        );
    }
}

#[test]
fn of_two_ordinary_folders_the_copy_is_the_one_that_is_refused() {
    for copy in [
        "skills/vpn (1)",
        "skills/vpn-v1",
        "skills/a",
        "skills 2/vpn",
    ] {
        let library = Library::new();
        library.write("skills/vpn/SKILL.md", skill_file("vpn", "LIVE"));
        library.write(&format!("{copy}/SKILL.md"), skill_file("vpn", "STALE"));
        assert_has(&library.errors(), "skills/vpn/SKILL.md`");
        let loaded = library.loader().skip_invalid(true).load().unwrap();
        let instructions = Vec::from_iter(loaded.index.skills().map(|it| it.instructions()));
        assert_eq!(instructions, ["LIVE"], "{copy}");
    }
}
