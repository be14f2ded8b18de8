//! Tells the caller and the log what a request gained.

use std::fmt;

use sha2::{Digest, Sha256};

use super::Wrapping;
use super::addition::Addition;
use super::budget::Planner;
use super::turn_text::TurnText;

/// What the newest user turn of a request gained. A skill from an earlier turn is still in the
/// request, but is not listed again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Injection {
    skills: Vec<Injected>,
    has_catalog: bool,
    size: usize,
}

/// One skill of an [`Injection`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Injected {
    /// The skill's name.
    pub name: String,
    /// Why it went in, and in what form.
    pub kind: InjectionKind,
    /// The router's score.
    pub score: f32,
    /// The router's confidence, from 0 to 1.
    pub confidence: f32,
    /// Where the skill's file is.
    pub source: String,
}

/// Why a skill went into a turn, and in what form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InjectionKind {
    /// The router selected it, and its instructions went in.
    Routed,
    /// The router found it, and the model was told where to read it.
    Pointer,
    /// The user wrote `$name`.
    Mention,
    /// It is always on.
    AlwaysOn,
}

impl Injection {
    /// The skills that went in, as instructions or as pointers.
    pub fn skills(&self) -> &[Injected] {
        &self.skills
    }

    /// Whether the catalog went in.
    pub fn has_catalog(&self) -> bool {
        self.has_catalog
    }

    /// The number of characters added.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether nothing was added.
    pub fn is_empty(&self) -> bool {
        self.size == 0
    }

    fn list<T: ToString>(&self, field: impl Fn(&Injected) -> T) -> Vec<String> {
        let fields = self.skills.iter().map(|skill| field(skill).to_string());
        fields.collect()
    }
}

impl InjectionKind {
    pub(super) fn is_routed(self) -> bool {
        matches!(self, Self::Routed | Self::Pointer)
    }
}

impl fmt::Display for InjectionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Routed => "routed",
            Self::Pointer => "pointer",
            Self::Mention => "mention",
            Self::AlwaysOn => "always-on",
        })
    }
}

/// Describes what the newest turn gains, and passes that to the log and to the hook.
pub(super) fn announce(
    planner: &Planner<'_>,
    addition: &Addition,
    wrapping: &Wrapping,
    text: &TurnText<'_>,
) -> Injection {
    let skills = &planner.recall.skills;
    if let Some(candidate) = addition.too_large {
        tracing::warn!(
            target: "skills_middleware::inject",
            skill = skills.skill(candidate.id).name(),
            budget = planner.settings.conversation_budget,
            "the best match is longer than the conversation's budget and was left out",
        );
    }
    let injected = addition.entries.iter().map(|entry| {
        let skill = skills.skill(entry.candidate.id);
        Injected {
            name: skill.name().to_owned(),
            kind: entry.kind,
            score: entry.candidate.score,
            confidence: entry.candidate.confidence,
            source: skills.location(skill),
        }
    });
    let injection = Injection {
        skills: injected.collect(),
        has_catalog: addition.catalog.is_some(),
        size: wrapping.chars(),
    };
    if !injection.is_empty() {
        trace(
            &injection,
            wrapping,
            planner.settings.logs_text.then_some(text),
        );
        if let Some(hook) = &planner.settings.on_inject {
            hook(&injection);
        }
    }
    injection
}

/// `tracing` evaluates the fields only when a subscriber wants the event.
fn trace(injection: &Injection, wrapping: &Wrapping, text: Option<&TurnText<'_>>) {
    let kinds = || {
        let mut kinds = injection.list(|skill| skill.kind);
        kinds.extend(injection.has_catalog.then(|| "catalog".to_owned()));
        kinds.join(",")
    };
    tracing::info!(
        target: "skills_middleware::inject",
        kind = kinds(),
        skills = injection.list(|skill| skill.name.clone()).join(","),
        scores = injection.list(|skill| format!("{:.2}", skill.score)).join(","),
        sources = injection.list(|skill| skill.source.clone()).join(","),
        size = injection.size,
        sha256 = short_digest(wrapping),
        text = text.map(|text| text.joined().into_owned()),
        "injected skills",
    );
}

fn short_digest(wrapping: &Wrapping) -> String {
    let digest = Sha256::digest(wrapping.around(""));
    digest[..6]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
