//! The tools where crates meet: on embedded skills, and inside rig.

use serde_json::json;
use skills_middleware::tools::Tools;
use skills_middleware::{Skills, skills};

#[test]
fn embedded_and_loaded_skills_read_alike() {
    let embedded = Tools::new(skills!("skills").snapshot().into());
    let loaded = Tools::new(Skills::load("skills").unwrap());
    for (tool, arguments) in [
        ("list_skills", json!({"verbose": true})),
        ("list_skill_files", json!({"skill": "sql-tuning"})),
        (
            "read_skill_file",
            json!({"skill": "sql-tuning", "path": "references/plans.md"}),
        ),
    ] {
        let output = embedded.call(tool, arguments.clone());
        assert!(!output.is_error(), "{output}");
        assert_eq!(output, loaded.call(tool, arguments));
    }
}

#[cfg(feature = "clients")]
#[tokio::test]
async fn rig_shows_the_model_the_same_results_and_errors() {
    let tools = Tools::new(skills!("skills"));
    let reader = &tools.rig()[1];
    assert_eq!(reader.definition().parameters["required"], json!(["skill"]));
    let direct = |arguments| tools.call(reader.name().as_str(), arguments);

    let found = json!({"skill": "sql-tuning"});
    let output = reader.execute(found.clone()).await.unwrap();
    assert_eq!(output.as_json(), Some(direct(found).json()));

    let missing = json!({"skill": "sql-tunning"});
    let error = reader.execute(missing.clone()).await.unwrap_err();
    assert_eq!(error.code(), Some("skill_not_found"));
    assert_eq!(error.model_output().render(), direct(missing).to_string());
}
