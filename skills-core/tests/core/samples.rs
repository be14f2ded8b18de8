//! What sample messages teach.

use skills_core::{Compiler, Field, Index, Sample};

use crate::library::{compile, select};
use crate::meaning::shop;

fn samples(lines: &[(&str, &[&str])]) -> Vec<Sample> {
    let sample = |&(text, skills): &(&str, &[&str])| Sample {
        text: text.into(),
        skills: skills.iter().map(|&name| name.into()).collect(),
    };
    lines.iter().map(sample).collect()
}

fn taught(lines: &[(&str, &[&str])]) -> Index {
    let compiled = Compiler::default()
        .compile_with_samples(&Vec::from_iter(&shop()), &Vec::from_iter(&samples(lines)));
    compiled.unwrap()
}

#[test]
fn samples_teach_in_any_language_and_are_not_stored() {
    let index = taught(&[
        ("the zipper broke after a week", &["refunds"]),
        ("the jacket has a broken zipper", &["refunds"]),
        ("kifurushi changu kiko wapi", &["shipping", "gone"]),
        ("kifurushi hakijafika", &["shipping"]),
    ]);
    for (text, name) in [
        ("my zipper is broken", "refunds"),
        ("kifurushi kiko wapi", "shipping"),
    ] {
        assert_eq!(select(&compile(&shop()), text), [""; 0]);
        assert_eq!(select(&index, text), [name]);
    }
    let refunds = index.view(None).get("refunds").unwrap();
    assert_eq!(refunds.explain("zipper")[0].fields, [Field::Samples]);
    assert!(!index.as_bytes().windows(6).any(|bytes| bytes == b"zipper"));
}

#[test]
fn a_sample_that_needs_no_skill_teaches_silence() {
    let text = "tell me a joke about dogs";
    assert_eq!(select(&compile(&shop()), text), ["pets"]);
    let index = taught(&[("tell me a dog joke", &[])]);
    assert_eq!(select(&index, text), [""; 0]);
    assert_eq!(select(&index, "are animals allowed"), ["pets"]);
}

#[test]
fn a_message_that_repeats_such_a_sample_selects_nothing() {
    let text = "how are refunds taxed";
    assert_eq!(select(&compile(&shop()), text), ["refunds"]);
    let index = taught(&[(text, &[])]);
    assert_eq!(select(&index, "How are refunds taxed?"), [""; 0]);
    assert_eq!(select(&index, "I want a refund"), ["refunds"]);
}

#[test]
fn a_skill_with_samples_does_not_crowd_out_one_without() {
    let lines = [
        "where is my money for the parcel that I sent back",
        "the delivery was damaged and I want my money back",
        "my parcel came late, refund me",
        "when do I get my refund",
        "can I return this to the store",
    ];
    let index = taught(&lines.map(|text| (text, &["refunds"][..])));
    assert_eq!(select(&index, "track my parcel"), ["shipping"]);
    assert_eq!(
        select(&index, "when does the store open"),
        ["opening-hours"]
    );
}

#[test]
fn a_compiler_notices_changed_samples() {
    let (mut compiler, skills) = (Compiler::default(), shop());
    let skills = Vec::from_iter(&skills);
    let first = samples(&[("a broken zipper", &["refunds"])]);
    compiler
        .compile_with_samples(&skills, &Vec::from_iter(&first))
        .unwrap();
    assert_eq!(
        compiler.compile(&skills).unwrap().as_bytes(),
        compile(&shop()).as_bytes()
    );
}
