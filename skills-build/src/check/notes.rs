//! Says which parts of a skill routing does not use as their author may expect.

use std::path::Path;

use skills_core::Skill;
use skills_syntax::Diagnostic;
use skills_syntax::source::Span;

/// A note for each sentence that routing sets aside, and each trigger that cannot fire.
///
/// They are not warnings of a build: most are meant, or are in a skill that nobody may edit.
pub fn routing_notes(path: &Path, skill: Skill<'_>) -> Vec<Diagnostic> {
    let note = |quote, message, help| {
        let note = Diagnostic::warning(path, message).with_help(help);
        note.at(skill.source(), span_of(skill, quote))
    };
    let triggers = skill.weak_triggers().map(|trigger| {
        let message = format!(
            "the trigger {trigger:?} cannot select `{}` by itself: it is one everyday word, or has no word outside a link",
            skill.name()
        );
        note(trigger, message, "make it a phrase of two words or more")
    });
    let exclusions = skill.exclusions().into_iter().map(|sentence| {
        let message = format!(
            "{sentence:?} is read as when not to use `{}`, so its words do not count for it",
            skill.name()
        );
        let help = "if they should, put them in a trigger or a sample";
        note(sentence, message, help)
    });
    let all = triggers.chain(exclusions);
    all.filter(|_| !skill.hidden_from_model()).collect()
}

/// Where `quote` is in a skill's file. A folded description has other line ends there, so only its
/// start may be found.
pub(super) fn span_of(skill: Skill<'_>, quote: &str) -> Span {
    let find = |text: &str| skill.source().find(text).map(|at| at..at + text.len());
    let start = &quote[..quote.floor_char_boundary(20)];
    find(quote).or_else(|| find(start)).unwrap_or_default()
}
