//! A library on disk for one test.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;
use skills_middleware::Skills;
use skills_middleware::tools::Tools;
use tempfile::TempDir;

pub(crate) const COMMITS: &str = "---
# Reviewed every quarter.
name: commits
title: Commit messages # shown in menus
version: 1.0.0
tags:
  # where it applies
  - git
owner: {team: tools}
updated: 2020-01-01T00:00:00Z
---

A preface.

## Description

Write commit messages.

## Triggers

- write a commit message

## Instructions

Use the imperative.

### Length

Fifty characters.
";

const FILES: [(&str, &str); 6] = [
    ("code/commits.skill.md", COMMITS),
    (
        "office/pdf-forms/SKILL.md",
        "---\nname: pdf-forms\ndescription: >\n  Fill in and flatten\n  PDF forms.\n\
         tags: [pdf]\nlicense: MIT\n---\n\nRead references/fields.md first.\n",
    ),
    (
        "office/pdf-forms/references/fields.md",
        "Text and choice.\n",
    ),
    ("office/pdf-forms/.env", "KEY=secret\n"),
    (
        "office/payroll/SKILL.md",
        "---\nname: payroll\ndescription: Pay salaries.\ndisable-model-invocation: true\n---\nPay.\n",
    ),
    (
        "notes/SKILL.md",
        "Summarise meeting minutes.\n\nBe brief.\n",
    ),
];

pub(crate) struct Library(TempDir);

impl Library {
    pub(crate) fn new() -> Self {
        let library = Self(TempDir::new().unwrap());
        for (path, text) in FILES {
            library.write(path, text);
        }
        library
    }

    /// A folder in the temporary one, so that a test can put things beside it.
    pub(crate) fn root(&self) -> PathBuf {
        self.0.path().join("skills")
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub(crate) fn skills(&self) -> Skills {
        Skills::load(self.root()).unwrap()
    }

    pub(crate) fn tools(&self) -> Tools {
        writing(self.skills())
    }

    /// Checks that a call fails with `code` and never touches the disk. Returns the error.
    #[track_caller]
    pub(crate) fn refuses(&self, tools: &Tools, tool: &str, arguments: Value, code: &str) -> Value {
        let before = tree(self.0.path());
        let output = tools.call(tool, arguments);
        assert_eq!(output.error_code(), Some(code), "{output}");
        assert_eq!(tree(self.0.path()), before, "{output}");
        output.json()["error"].clone()
    }
}

pub(crate) fn writing(skills: Skills) -> Tools {
    Tools::new(skills).allow_write().unwrap()
}

#[track_caller]
pub(crate) fn ok(tools: &Tools, tool: &str, arguments: Value) -> Value {
    let output = tools.call(tool, arguments);
    assert!(!output.is_error(), "{output}");
    output.into()
}

/// Every folder and file below `folder`, with its date and each file's bytes.
fn tree(folder: &Path) -> BTreeMap<PathBuf, (SystemTime, Option<Vec<u8>>)> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            found.extend(tree(&entry.path()));
        }
        let date = entry.metadata().unwrap().modified().unwrap();
        found.insert(entry.path(), (date, fs::read(entry.path()).ok()));
    }
    found
}
