use std::os::unix::fs::symlink;

use super::*;

/// Points `link` at `target` in one step, as the kubelet and deployment tools do.
fn swap(link: &Path, target: impl AsRef<Path>) {
    let staged = link.with_file_name("..data_tmp");
    symlink(target, &staged).unwrap();
    fs::rename(staged, link).unwrap();
}

#[test]
fn a_config_map_swaps_its_data_link() {
    let mount = TempDir::new().unwrap();
    let root = mount.path();
    let publish = |version: &str| {
        let old = fs::read_link(root.join("..data"));
        save(&root.join(format!("..{version}")), "alpha", version);
        swap(&root.join("..data"), format!("..{version}"));
        if let Ok(old) = old {
            fs::remove_dir_all(root.join(old)).unwrap();
        }
    };
    publish("v1");
    symlink("..data/alpha", root.join("alpha")).unwrap();

    let skills = Skills::watch(root).unwrap();
    for version in ["v2", "v3"] {
        publish(version);
        serves(&skills, "alpha", version);
    }
}

#[test]
fn an_edit_behind_a_linked_folder_is_followed() {
    let (fixture, skills) = Fixture::watched();
    let elsewhere = fixture.folder.path().join("elsewhere");
    save(&elsewhere, "gamma", "v1");
    symlink(elsewhere.join("gamma"), fixture.root.join("gamma")).unwrap();
    serves(&skills, "gamma", "v1");

    save(&elsewhere, "gamma", "v2");
    serves(&skills, "gamma", "v2");
}

#[test]
fn a_linked_root_is_pointed_elsewhere() {
    let fixture = Fixture::new();
    let (current, next) = (
        fixture.root.with_file_name("current"),
        fixture.root.with_file_name("next"),
    );
    symlink(&fixture.root, &current).unwrap();
    let skills = Skills::watch(&current).unwrap();

    save(&next, "alpha", "v2");
    swap(&current, &next);
    serves(&skills, "alpha", "v2");
    save(&next, "alpha", "v3");
    serves(&skills, "alpha", "v3");
}

/// The kernel reports a write to the watchers of the folder that it was made through. So this edit
/// sends no event, as on a network mount.
#[test]
fn an_edit_that_sends_no_event_is_found_by_polling() {
    let (fixture, skills) = Fixture::watched();
    let back_door = fixture.folder.path().join("back-door");
    fs::hard_link(fixture.root.join("alpha/SKILL.md"), &back_door).unwrap();
    for version in ["v2", "v3"] {
        write(&back_door, skill_file("alpha", "Alpha.", version));
        serves(&skills, "alpha", version);
    }
}
