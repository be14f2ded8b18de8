use super::*;

#[test]
fn a_broken_file_keeps_its_last_good_version_while_other_edits_apply() {
    let (fixture, skills) = Fixture::watched();
    let half_saved = [
        "",
        "---\nname: alpha\ndescr",
        "---\nname: alpha\ndescription: A.\n---\n",
    ];
    for (round, broken) in half_saved.into_iter().enumerate() {
        write(fixture.root.join("alpha/SKILL.md"), broken);
        save(&fixture.root, "beta", &format!("round {round}"));
        serves(&skills, "beta", &format!("round {round}"));
        assert_eq!(instructions(&skills, "alpha").unwrap(), "v1");
        eventually(|| skills.diagnostics().iter().any(|found| found.is_error()));
    }
    save(&fixture.root, "alpha", "v2");
    serves(&skills, "alpha", "v2");
    eventually(|| skills.diagnostics().is_empty());
}

#[test]
fn without_a_subscriber_the_diagnostic_is_on_standard_error_once() {
    let child = in_own_process(|| {
        let fixture = Fixture::new();
        let skills = Skills::load(&fixture.root).unwrap();
        write(fixture.root.join("alpha/SKILL.md"), "---\nname: alpha\n");
        skills.reload();
        save(&fixture.root, "beta", "v2");
        skills.reload();
    });
    if let Some(child) = child {
        let errors = String::from_utf8(child.stderr).unwrap();
        assert_eq!(errors.matches("SKILL.md:1").count(), 1, "{errors}");
    }
}
