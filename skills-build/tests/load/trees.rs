//! Which files are skills.

use skills_build::{IntoRoots, Loader};

use crate::{Library, assert_has, files, names, skill_file, summaries};

#[test]
fn skills_are_found_at_any_depth_but_not_among_litter() {
    let library = Library::new();
    library
        .skill("office/meetings/minutes")
        .skill(".curated/pdf")
        .skill("trash");
    library.write("trash/pyvenv.cfg", "");
    for folder in [
        ".git",
        "node_modules",
        ".Trash-1000",
        "__MACOSX",
        "office/Trash",
        "venv",
        "python",
        "conda",
        "target",
    ] {
        library.skill(&format!("{folder}/unwanted"));
    }
    for file in [
        "python/pyvenv.cfg",
        "conda/conda-meta/history",
        "target/CACHEDIR.TAG",
        "._a.skill.md",
        "a.skill.md~",
        "README.md",
        "cases.yaml",
    ] {
        library.write(file, [0xff]);
    }
    let loaded = library.load();
    let found: Vec<_> = loaded
        .index
        .skills()
        .map(|skill| (skill.category(), skill.name()))
        .collect();
    assert_eq!(
        found,
        [
            ("office/meetings", "minutes"),
            (".curated", "pdf"),
            ("", "trash")
        ]
    );
    assert_eq!(loaded.diagnostics, []);
}

#[test]
fn a_skill_inside_a_skill_is_its_own_unless_it_is_material() {
    let library = Library::new();
    library
        .skill("outer")
        .skill("outer/more/inner")
        .skill("outer/templates/deep/sample");
    library
        .write("outer/more/inner/notes.txt", "")
        .write("outer/part/SKILL.md", "---\nname: part\n---\nText.");
    let loaded = library.load();
    assert_eq!(names(&loaded), ["inner", "outer"]);
    assert_eq!(
        files(&loaded, "outer"),
        ["part/SKILL.md", "templates/deep/sample/SKILL.md"]
    );
    assert_eq!(files(&loaded, "inner"), ["notes.txt"]);

    library.write(
        "outer/more/inner/SKILL.md",
        "---\nname: inner\ndescription: \"open\n---\nText.",
    );
    assert_has(&library.errors(), "inner/SKILL.md:3");
}

#[test]
fn a_misspelt_key_does_not_make_an_inner_skill_vanish() {
    let library = Library::new();
    library.skill("team").write(
        "team/x/SKILL.md",
        "---\nname: x\ndescripton: Fix.\n---\nDo it.",
    );
    assert_eq!(names(&library.load()), ["team", "x"]);
    assert_has(&library.warnings(), "did you mean `description`?");
}

#[test]
fn a_root_may_be_a_skill() {
    let library = Library::of("Do it.");
    library
        .write("minutes/skills.yaml", "")
        .write("minutes/cases.jsonl", "")
        .write("minutes/a.txt", "");
    let loaded = Loader::new(library.path("minutes")).load().unwrap();
    assert_eq!(files(&loaded, "minutes"), ["a.txt"]);
}

#[test]
fn a_misnamed_skill_file_is_pointed_out() {
    let library = Library::new();
    library.skill("a").write("b/SKILL.md.txt", "Do it.");
    assert_has(
        &library.warnings(),
        "skills/b/SKILL.md.txt: this file is not read as a skill",
    );
}

#[test]
fn the_first_root_that_has_a_name_wins() {
    let library = Library::new();
    library
        .skill("team/a")
        .skill("vendor/b")
        .write("vendor/a/SKILL.md", skill_file("a", "Other."));
    let loaded = Loader::new("team; vendor;")
        .relative_to(library.path(""))
        .load()
        .unwrap();
    let roots: Vec<_> = loaded.index.skills().map(|skill| skill.root()).collect();
    assert_eq!(roots, [0, 1]);
    assert_has(
        &summaries(&loaded.diagnostics),
        "vendor/a/SKILL.md:2:1: `a` is shadowed by `team/a/SKILL.md`",
    );
}

#[test]
fn only_text_is_split_and_a_tilde_is_the_home_folder() {
    assert_eq!(["a;b", "c"].into_roots().len(), 3);
    assert_eq!(std::path::Path::new("a;b").into_roots().len(), 1);
    assert_eq!(
        Loader::new("~/a").roots(),
        [std::env::home_dir().unwrap().join("a")]
    );
}

#[test]
fn the_same_files_give_the_same_bytes_anywhere() {
    let compile = |order: Vec<u32>| {
        let library = Library::new();
        for number in order {
            library
                .skill(&format!("s{number}"))
                .write(&format!("s1/{number}.txt"), "text");
        }
        library.load().index.as_bytes().to_vec()
    };
    assert!(compile((0..40).collect()) == compile((0..40).rev().collect()));
}

#[test]
fn a_skill_or_a_category_with_a_markers_name_hides_nothing() {
    for marker in ["conda-meta", "pyvenv.cfg", "cachedir.tag"] {
        let library = Library::new();
        library.skill("x/a").skill(&format!("x/{marker}"));
        library.write(&format!("x/{marker}/history"), "");
        library.skill("y/b").skill(&format!("y/{marker}/c"));
        assert_eq!(library.load().index.len(), 4, "{marker}");
    }
}

#[test]
fn inside_a_skill_a_venv_stays_out_unless_it_is_a_skill() {
    let library = Library::new();
    library.skill("a").write("a/venv/lib.py", "");
    library.skill("b").skill("b/venv");
    let loaded = library.load();
    assert_eq!(names(&loaded), ["a", "b", "venv"]);
    assert!(files(&loaded, "a").is_empty());
}

#[test]
fn a_skill_in_one_file_inside_another_skill_is_its_own() {
    let library = Library::new();
    let file = "---\nname: b\ntitle: B\nversion: 1.0.0\n---\n\
        ## Description\nBee.\n## Triggers\n- do the bee\n## Instructions\nDo it.\n";
    library.skill("a").write("a/b.skill.md", file);
    let loaded = library.load();
    assert_eq!(names(&loaded), ["a", "b"]);
    assert!(files(&loaded, "a").is_empty());
}
