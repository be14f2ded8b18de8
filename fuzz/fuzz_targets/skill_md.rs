//! Any text as a `SKILL.md`: a skill that keeps its promises, or diagnostics that render.

#![no_main]

use skills_build::parse;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let path = "a/SKILL.md".as_ref();
    match parse(path, text) {
        Ok(skill) => {
            assert!(!skill.instructions.trim().is_empty());
            assert!(!skill.description.contains('\u{202e}'));
            serde_json::from_str::<serde_json::Map<_, _>>(&skill.frontmatter).unwrap();
            let renamed = parse(path, &format!("---\nname: '{}'\n---\nText.", skill.name));
            assert_eq!(renamed.unwrap().name, skill.name);
        }
        Err(error) => assert!(error.to_string().contains("error: ")),
    }
});
