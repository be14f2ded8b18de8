//! `agents/openai.yaml`, where Codex keeps a skill's settings.

use super::Input;
use crate::source::{self, SourceFile};
use crate::yaml;

const KEY: &str = "allow_implicit_invocation";

/// Whether the file says that only a mention may select the skill. If it has the key and its value
/// cannot be read, the answer is yes, with a warning. Nothing else in the file is checked.
pub(super) fn is_explicit_only(skill: &mut SourceFile<'_>, input: &Input<'_>) -> bool {
    let text = source::decode_lossy(input.openai_yaml.unwrap_or_default()).replace('\r', "\n");
    let is_setting = |line: &str| {
        line.split('#')
            .next()
            .is_some_and(|code| code.contains(KEY))
    };
    if !text.lines().any(is_setting) {
        return false;
    }
    let path = skill.path.with_file_name("agents").join("openai.yaml");
    let mapping = yaml::parse(&mut SourceFile::new(&path, &text), 0..text.len());
    let allows = mapping.and_then(|keys| keys.nested("policy")?.get(KEY)?.node.as_bool());
    if allows.is_none() {
        let message =
            format!("`policy.{KEY}` cannot be read, so only a mention selects this skill");
        let help = format!("write `policy:` and, indented below it, `{KEY}: true` or `false`");
        skill
            .diagnostics
            .push(crate::Diagnostic::warning(path, message).with_help(help));
    }
    allows != Some(true)
}
