//! A skill's script, run by a release binary that has only what it embeds.

use std::fs;

use crate::support::{write, write_skill};

const MAIN: &str = r#"
use skills_middleware::skills;
use skills_middleware::tools::{Commands, Tools};

fn main() {
    let commands = Commands::guarded().accept_policy_alone(true);
    let tools = Tools::new(skills!("skills")).allow_commands(commands);
    for call in std::io::stdin().lines() {
        println!("{}", tools.call("run_command", call.unwrap()));
    }
}
"#;

#[test]
#[ignore = "builds a crate"]
fn an_embedded_script_runs_when_the_directory_is_gone() {
    let user = crate::user_crate("script-user", "release");
    let manifest = fs::read_to_string(user.path("Cargo.toml")).unwrap();
    let with_tools = manifest.replace("middleware' }", "middleware', features = ['tools'] }");
    write(user.path("Cargo.toml"), with_tools);
    write(user.path("src/main.rs"), MAIN);
    write_skill(&user.path("skills"), "greet", "Greet people.", "Run it.");
    write(user.path("skills/greet/word.txt"), "hello");
    write(
        user.path("skills/greet/scripts/greet.sh"),
        "#!/bin/sh\necho $(cat word.txt) $1",
    );
    user.build().unwrap_or_else(|printed| panic!("{printed}"));
    fs::remove_dir_all(user.path("skills")).unwrap();

    let answer = user
        .start()
        .ask(r#"{"skill": "greet", "command": "scripts/greet.sh you"}"#);
    assert!(answer.contains(r#""stdout":"hello you\n""#), "{answer}");
}
