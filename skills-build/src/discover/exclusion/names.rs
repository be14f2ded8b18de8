//! What a name alone says about a file or folder. All names here are in lower case.

/// Version control, packages, caches and trash: never searched, never embedded.
pub(super) fn is_tool_folder(name: &str) -> bool {
    name.starts_with(".trash")
        || matches!(
            name,
            ".git"
                | ".hg"
                | ".svn"
                | ".jj"
                | "node_modules"
                | "site-packages"
                | ".venv"
                | ".tox"
                | ".direnv"
                | "__pycache__"
                | ".cache"
                | "$recycle.bin"
                | "#recycle"
                | "lost+found"
                | "__macosx"
                | "@eadir"
                | ".history"
                | ".stversions"
                | ".ipynb_checkpoints"
        )
}

/// The same, unless the folder is a skill of that name.
pub(super) fn is_likely_tool_folder(name: &str) -> bool {
    matches!(name, "venv" | "trash" | "_trash")
}

/// Folders of a skill in which a `SKILL.md` is a sample or a template.
pub(super) fn holds_material(name: &str) -> bool {
    matches!(
        name,
        "references"
            | "assets"
            | "templates"
            | "scripts"
            | "example"
            | "examples"
            | "samples"
            | "tests"
            | "__tests__"
            | "evals"
    ) || is_fixtures(name)
}

fn is_fixtures(name: &str) -> bool {
    matches!(
        name,
        "fixtures" | "__fixtures__" | "test-fixtures" | "test_fixtures" | "testdata"
    )
}

/// A folder that is marked as set aside, such as `.restore-backups`, `_archive` or `pdf.bak`.
pub(super) fn is_backup(name: &str) -> bool {
    let is_marker = |word: &str| {
        matches!(
            word,
            "backup"
                | "backups"
                | "bak"
                | "old"
                | "orig"
                | "archive"
                | "archives"
                | "archived"
                | "disabled"
        )
    };
    let words = |text| str::split(text, |c: char| !c.is_alphabetic());
    name.ends_with('~')
        || (name.starts_with(['.', '_']) && words(name).any(is_marker))
        || name
            .split('.')
            .skip(1)
            .filter_map(|part| words(part).next())
            .any(is_marker)
}

/// A folder above skills that are probably not meant to load, but that may be a category.
pub(super) fn is_likely_not_in_use(name: &str) -> bool {
    matches!(name, "archive" | "archives" | "archived") || is_fixtures(name)
}

pub(super) fn is_litter(name: &str) -> bool {
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    matches!(name, "thumbs.db" | "desktop.ini" | "icon\r")
        || matches!(
            extension,
            "pyc" | "pyo" | "swp" | "swo" | "bak" | "orig" | "tmp"
        )
        || name.ends_with('~')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
}
