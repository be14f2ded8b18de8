//! The shells of guarded mode: how each is started, and how its text is read.

use std::path::PathBuf;
use std::process::Command;

use super::CommandError;
use super::environment::Environment;
use super::locations::Locations;
use super::policy::Script;
use super::search_path::search_path;

#[derive(Clone, Debug)]
pub(super) struct Shell {
    program: PathBuf,
    dialect: Dialect,
}

#[derive(Clone, Copy, Debug)]
enum Dialect {
    Posix,
    PowerShell,
    Cmd,
}

impl Default for Shell {
    fn default() -> Self {
        if cfg!(windows) {
            return Self::new("powershell");
        }
        // Skills and models write for bash, but small systems do without it.
        let has_bash = search_path()
            .iter()
            .any(|folder| folder.join("bash").is_file());
        Self::new(if has_bash { "bash" } else { "sh" })
    }
}

impl Shell {
    pub(super) fn new(program: impl Into<PathBuf>) -> Self {
        let program = program.into();
        let name = program.file_stem().unwrap_or_default().to_ascii_lowercase();
        let dialect = match name.to_str() {
            Some("powershell" | "pwsh") => Dialect::PowerShell,
            Some("cmd") => Dialect::Cmd,
            _ => Dialect::Posix,
        };
        Self { program, dialect }
    }

    pub(super) fn command(&self, script: &str, environment: &Environment) -> Command {
        let mut command = environment.command(&self.program);
        match self.dialect {
            Dialect::Posix => command.args(["-c", "--", script]),
            Dialect::PowerShell => {
                command.args(["-NoProfile", "-NonInteractive", "-Command", script])
            }
            // cmd.exe does not undo the usual quoting. With /S it strips one pair of quotes.
            #[cfg(windows)]
            Dialect::Cmd => std::os::windows::process::CommandExt::raw_arg(
                &mut command,
                format!("/D /S /C \"{script}\""),
            ),
            #[cfg(not(windows))]
            Dialect::Cmd => command.args(["/D", "/C", script]),
        };
        command
    }

    /// Windows shells are read as POSIX text, after swapping characters one for one.
    pub(super) fn parse(&self, text: &str) -> Result<Script, CommandError> {
        match self.dialect {
            Dialect::Posix => Script::parse(text),
            Dialect::PowerShell => Script::parse(&text.replace('\\', "/").replace('`', "\\")),
            Dialect::Cmd => Script::parse(
                &text
                    .replace('\\', "/")
                    .replace('^', "\\")
                    .replace(['\'', '#'], "_"),
            ),
        }
    }

    /// Replaces each word that is the path of a skill's file with the path of its copy.
    ///
    /// A bare name counts only as a program's first argument. Further along, it is as likely to be
    /// a file that the command will write.
    pub(super) fn relocate(
        &self,
        text: &str,
        parsed: &Script,
        locations: &Locations<'_>,
    ) -> String {
        let copies = match self.dialect {
            Dialect::Posix => "$SKILLS_DIR",
            Dialect::PowerShell => "$env:SKILLS_DIR",
            Dialect::Cmd => "%SKILLS_DIR%",
        };
        let words = parsed
            .commands
            .iter()
            .flat_map(|words| words.iter().enumerate());
        let mut edits: Vec<_> = words
            .filter(|(position, word)| *position == 1 || word.text.contains('/'))
            .filter_map(|(_, word)| Some((&word.span, locations.copy_of(&word.text)?)))
            // Between double quotes, anything else stays text. So no edit can contain another.
            .filter(|(span, copy)| {
                is_plain(copy) && !text[span.start..span.end].contains(['$', '`'])
            })
            .collect();
        edits.sort_by_key(|(span, _)| span.start);
        let mut script = text.to_owned();
        for (span, copy) in edits.into_iter().rev() {
            script.replace_range(span.clone(), &format!("\"{copies}/{copy}\""));
        }
        script
    }
}

fn is_plain(path: &str) -> bool {
    path.chars()
        .all(|c| c.is_alphanumeric() || " /._-+@,".contains(c))
}
