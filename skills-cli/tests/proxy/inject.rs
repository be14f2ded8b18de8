//! The same injection, from standard input to standard output.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::harness::{QUESTION, SKILLS};
use crate::{FACT, chat};

/// The exit code, standard output and standard error.
fn inject(input: &str) -> (Option<i32>, String, String) {
    let mut process = Command::new(env!("CARGO_BIN_EXE_skills"))
        .args(["inject", "-d", SKILLS])
        .env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    process
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = process.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn a_match_gains_its_skill() {
    let (code, out, _) = inject(&chat(QUESTION));
    assert_eq!(code, Some(0));
    assert!(out.contains(FACT), "{out}");
}

#[test]
fn with_no_match_the_output_is_the_input() {
    let input = "{ \"z\": 1.0,\r\n\"input\": \"my cat is sick\" }";
    assert_eq!(inject(input), (Some(0), input.to_owned(), String::new()));
}

#[test]
fn other_input_is_an_error() {
    for (input, cause) in [
        (QUESTION, "not JSON: expected value at line 1 column 1"),
        ("", "not JSON"),
        (r#"{"prompt": "hi"}"#, "no conversation"),
    ] {
        let (code, out, said) = inject(input);
        assert_eq!((code, out.as_str()), (Some(1), ""));
        assert!(said.contains(cause), "{said}");
    }
}
