use skills_middleware::{Filter, Mode, skill_names, skills};

use super::*;

fn names(skills: &Skills) -> Vec<String> {
    let snapshot = skills.snapshot();
    snapshot
        .iter()
        .map(|skill| skill.name().to_owned())
        .collect()
}

#[test]
fn filters_choose_by_name_tag_or_folder_and_narrow_each_other() {
    let chosen = |filter| names(&skills().filter(filter));
    assert_eq!(chosen(Filter::categories(["office"])), ["invoices"]);
    assert_eq!(
        chosen(Filter::categories(["office/finance/"])),
        ["invoices"]
    );
    assert!(chosen(Filter::categories(["off"])).is_empty());
    assert!(chosen(Filter::names([""; 0])).is_empty());
    let two = Filter::names(["sql"]).or(Filter::categories(["ops"]));
    assert_eq!(chosen(two.clone()), ["helm", "sql"]);
    let narrowed = skills()
        .filter(two)
        .filter(Filter::names(["sql", "invoices"]));
    assert_eq!(names(&narrowed), ["sql"]);

    let tagged = skills!("skills").filter(Filter::names([""]).or(Filter::tags(["Git"])));
    assert_eq!(names(&tagged), ["code-review", "commit-message"]);
}

#[test]
fn tenants_share_an_injector_and_see_only_their_own_skills() {
    let injector = Injector::new(skills());
    let ask = |injector: &Injector, folder| {
        let request = conversation(&[SQL, "$sql"]).filter(Filter::categories([folder]));
        received(injector, request).concat()
    };
    assert!(ask(&injector, "data").contains("SQL-BODY"));
    assert_eq!(ask(&injector, "ops"), format!("{SQL}$sql"));

    let catalog = injector
        .mode(Mode::Catalog)
        .always_on(["invoices"])
        .unwrap();
    assert!(ask(&catalog, "data").contains("- sql"));
    let other = ask(&catalog, "ops");
    assert!(other.contains("- helm") && !other.contains("- sql") && !other.contains("BODY"));
}

#[test]
fn a_pinned_snapshot_keeps_its_filter() {
    let pinned = skills().filter(Filter::names(["helm"])).snapshot();
    assert!(pinned.route(SQL).is_empty());
    assert_eq!(names(&pinned.into()), ["helm"]);
}

#[skill_names("skills")]
#[derive(Debug)]
enum Name {}

#[test]
fn the_enum_names_every_embedded_skill() {
    let skills = skills!("./skills/");
    let variants: Vec<_> = Name::ALL.iter().map(Name::to_string).collect();
    assert_eq!(variants, names(&skills));

    let injector = Injector::new(skills).always_on([Name::HouseStyle]).unwrap();
    assert!(turns(&injector, &[CAT])[0].contains("# House style"));
}
