//! Other people's files, read in place.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use skills_build::{Case, Loader};
use skills_core::{Compiler, Definition, Index, Sample};

use crate::assert_has;

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../shared")
        .join(path)
}

#[test]
#[ignore = "needs ../shared"]
fn every_form_gives_its_expected_result() {
    let cases: Vec<_> = fs::read_dir(shared("forms"))
        .unwrap()
        .map(|case| case.unwrap().path())
        .collect();
    assert!(!cases.is_empty());
    for case in cases {
        let expected: Value =
            serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
        let result = Loader::new(case.join("skills")).load();
        let Some(skills) = expected["skills"].as_object() else {
            let error = result.unwrap_err().to_string();
            for part in expected["error"].as_array().unwrap() {
                assert_has(&error, part.as_str().unwrap());
            }
            continue;
        };
        let index = result.unwrap().index;
        assert_eq!(index.len(), skills.len(), "{}", case.display());
        for skill in index.skills() {
            let read = json!({
                "title": skill.title(),
                "description": skill.description(),
                "category": skill.category(),
                "tags": skill.tags().collect::<Value>(),
                "triggers": skill.triggers().collect::<Value>(),
                "version": skill.version(),
                "instructions": skill.instructions(),
            });
            for (field, value) in skills[skill.name()].as_object().unwrap() {
                assert_eq!(&read[field], value, "{}", case.display());
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_corpus_loads_with_its_descriptions_unless_its_frontmatter_is_not_yaml() {
    let mut refused = 0;
    for line in fs::read_to_string(shared("corpus/index.jsonl"))
        .unwrap()
        .lines()
    {
        let row: Value = serde_json::from_str(line).unwrap();
        let has_form = |form: &str| row["forms"].as_array().unwrap().contains(&form.into());
        match Loader::new(shared("corpus").join(row["dir"].as_str().unwrap())).load() {
            Ok(loaded) => {
                let read = loaded.index.skills().next().unwrap().description();
                let recorded = row["description"].as_str().unwrap_or_default().trim();
                // The record is YAML's reading, which ends at ` #`.
                let is_longer = recorded.is_empty() || has_form("hash-in-description");
                assert!(
                    read.starts_with(recorded) && (read != recorded) == is_longer,
                    "{read:?} for {row}"
                );
            }
            Err(error) => {
                assert!(has_form("invalid-yaml-other"), "{error}");
                assert!(
                    error
                        .diagnostics()
                        .iter()
                        .all(|problem| problem.line().is_some())
                );
                refused += 1;
            }
        }
    }
    // In each of them, Markdown has strayed into the frontmatter.
    assert_eq!(refused, 23);
}

/// Each half of a library has its samples in turn, and the other half's cases are counted.
#[test]
#[ignore = "needs ../shared"]
fn skills_with_samples_do_not_crowd_out_the_others() {
    let (mut cases, mut found_alone, mut found_beside) = (0, 0, 0);
    for suite in ["concierge", "helpdesk", "hotel", "voice-abroad"] {
        let suite = shared("everyday").join(suite);
        let alone = Loader::new(suite.join("skills")).load().unwrap().index;
        let skills = Vec::from_iter(alone.skills().map(Definition::from));
        let read = |name| Case::read(&suite.join(name)).unwrap();
        for half in [0, 1] {
            let taught = Vec::from_iter(skills.iter().skip(half).step_by(2).map(|it| &it.name));
            let is_taught = |case: &Case| case.expect.iter().any(|it| taught.contains(&it));
            let samples = read("samples.jsonl").into_iter().filter(is_taught);
            let samples = Vec::from_iter(samples.map(|case| Sample {
                text: case.query,
                skills: case.expect,
            }));
            let beside = Compiler::default()
                .compile_with_samples(&Vec::from_iter(&skills), &Vec::from_iter(&samples))
                .unwrap();
            for case in read("cases.jsonl") {
                let finds = |index: &Index| {
                    let decision = index.view(None).route(&case.query, &Default::default());
                    let mut names = decision.selected().iter().map(|it| index.skill(it.skill));
                    i32::from(names.any(|skill| case.expect.iter().any(|it| it == skill.name())))
                };
                if !case.expect.is_empty() && !is_taught(&case) {
                    cases += 1;
                    found_alone += finds(&alone);
                    found_beside += finds(&beside);
                }
            }
        }
    }
    println!("of {cases} cases, {found_alone} are found alone and {found_beside} beside samples");
    assert!(cases > 1000 && (found_alone - found_beside) * 50 <= cases);
}
