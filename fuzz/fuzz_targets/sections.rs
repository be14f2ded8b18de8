//! Any text as a `<name>.skill.md`: a skill within the format's limits, or diagnostics that render.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    match skills_build::parse("a.skill.md".as_ref(), text) {
        Ok(skill) => {
            assert!((1..=10).contains(&skill.triggers.len()));
            assert!((1..=2000).contains(&skill.instructions.chars().count()));
            assert!(skill.source.contains(&skill.instructions));
        }
        Err(error) => assert!(error.to_string().contains("error: ")),
    }
});
