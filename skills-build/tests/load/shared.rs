//! Other people's files, read in place.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use skills_build::Loader;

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
