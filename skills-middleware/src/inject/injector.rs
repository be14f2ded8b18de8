//! The injector and its settings.

use std::borrow::Cow;
use std::sync::Arc;
use std::{error, fmt};

use skills_core::CONVERSATION_BUDGET;

use super::budget::Planner;
use super::memo::Memo;
use super::replay::replay;
use super::{Circumstances, Conversation, Injection, UserText, tags};
use crate::{READ_TOOL, Skills, Snapshot};

/// A conversation's budget holds this many full turns.
const TURNS_IN_BUDGET: usize = 4;

/// Adds skills to the user turns of a request. Every layer and adapter takes one.
///
/// Cheap to clone. It keeps no state that affects a result, so one serves any number of
/// conversations, and a conversation may move between processes.
///
/// ```
/// use skills_middleware::{GenerateRequest, Injector, Skills};
///
/// # fn example(skills: Skills) {
/// let injector = Injector::new(skills).context_window(32_000);
///
/// let mut request = GenerateRequest::from("Why is this query slow?");
/// for skill in injector.inject(&mut request).skills() {
///     println!("{}: {}", skill.kind, skill.name);
/// }
/// # }
/// ```
#[derive(Clone)]
pub struct Injector {
    settings: Arc<Settings>,
    memo: Arc<Memo>,
}

/// What the model gets for a skill that the router selects. Mentions and skills that are always on
/// bring their instructions in every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Its instructions.
    #[default]
    Instructions,
    /// A pointer, which the model can follow with `read_skill_file`.
    Pointers,
    /// Nothing. The first turn lists every skill, and the model chooses.
    Catalog,
}

type Hook = Arc<dyn Fn(&Injection) + Send + Sync>;

#[derive(Clone)]
pub(super) struct Settings {
    pub(super) mode: Mode,
    pub(super) always_on: Vec<String>,
    pub(super) turn_budget: usize,
    pub(super) conversation_budget: usize,
    pub(super) last_turn_only: bool,
    pub(super) logs_text: bool,
    pub(super) on_inject: Option<Hook>,
}

impl Injector {
    /// An injector with the default settings.
    pub fn new(skills: impl Into<Skills>) -> Self {
        let settings = Settings {
            mode: Mode::default(),
            always_on: Vec::new(),
            turn_budget: CONVERSATION_BUDGET / TURNS_IN_BUDGET,
            conversation_budget: CONVERSATION_BUDGET,
            last_turn_only: false,
            logs_text: false,
            on_inject: None,
        };
        Self {
            settings: Arc::new(settings),
            memo: Arc::new(Memo::new(skills.into())),
        }
    }

    /// Chooses between instructions, pointers and a catalog.
    #[must_use]
    pub fn mode(self, mode: Mode) -> Self {
        self.with(|settings| settings.mode = mode)
    }

    /// Gives these skills to the first turn of every conversation whose filter allows them.
    ///
    /// # Errors
    ///
    /// If the library has no skill with one of the names.
    pub fn always_on(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, UnknownSkill> {
        let skills = self.memo.skills.snapshot();
        let always_on = &mut Arc::make_mut(&mut self.settings).always_on;
        for name in names {
            let unknown = || UnknownSkill(name.as_ref().to_owned());
            let name = skills.get(&name).ok_or_else(unknown)?.name().to_owned();
            if !always_on.contains(&name) {
                always_on.push(name);
            }
        }
        Ok(self)
    }

    /// Sizes both budgets for a model's context window. At about four characters a token, skills
    /// get a quarter of the window, and one turn a quarter of that.
    #[must_use]
    pub fn context_window(self, tokens: usize) -> Self {
        self.budgets(tokens / TURNS_IN_BUDGET, tokens)
    }

    /// Sets the characters that one turn and that a whole conversation may gain. The defaults are
    /// 24,000 and 96,000.
    #[must_use]
    pub fn budgets(self, turn: usize, conversation: usize) -> Self {
        self.with(|settings| {
            settings.turn_budget = turn.min(conversation);
            settings.conversation_budget = conversation;
        })
    }

    /// With `true`, only the newest user turn gets skills. This suits very small context windows,
    /// but each request then changes the past, and a follow-up such as "yes, do it" has no skill.
    #[must_use]
    pub fn last_turn_only(self, on: bool) -> Self {
        self.with(|settings| settings.last_turn_only = on)
    }

    /// With `true`, the `tracing` event of an injection includes the user's message.
    #[must_use]
    pub fn log_user_text(self, on: bool) -> Self {
        self.with(|settings| settings.logs_text = on)
    }

    /// Calls `hook` for each request whose newest turn gains something.
    #[must_use]
    pub fn on_inject(self, hook: impl Fn(&Injection) + Send + Sync + 'static) -> Self {
        self.with(|settings| settings.on_inject = Some(Arc::new(hook)))
    }

    /// Adds skills to `request`. Doing so twice gives the same request as doing so once.
    pub fn inject(&self, request: &mut impl Conversation) -> Injection {
        let planner = self.planner(Circumstances {
            offers_reader: request.offers_tool(READ_TOOL),
            has_hidden_turns: request.has_hidden_turns(),
            filter: request.filter(),
        });
        let turns = request.user_turns().into_iter().enumerate();
        let mut parts: Vec<(usize, &mut String)> = turns
            .flat_map(|(number, turn)| turn.into_parts().map(move |text| (number, text)))
            .collect();
        let texts: Vec<UserText<'_>> = parts
            .iter()
            .map(|(turn, text)| UserText { turn: *turn, text })
            .collect();
        let (edits, injection) = replay(&planner, &texts);
        for edit in edits {
            let text = &mut *parts[edit.part].1;
            *text = edit
                .wrapping
                .around(edit.replacement.as_ref().unwrap_or(text));
        }
        request.for_each_attachment(&mut |text| {
            if let Cow::Owned(escaped) = tags::escape(text) {
                *text = escaped;
            }
        });
        injection
    }

    /// Like [`Self::inject`], for a caller that applies the edits itself.
    #[cfg(feature = "http")]
    pub(crate) fn edits(
        &self,
        texts: &[UserText<'_>],
        request: Circumstances<'_>,
    ) -> (Vec<super::Edit>, Injection) {
        replay(&self.planner(request), texts)
    }

    fn planner(&self, request: Circumstances<'_>) -> Planner<'_> {
        Planner {
            settings: &self.settings,
            recall: self.memo.recall(request.filter),
            offers_reader: request.offers_reader,
            has_hidden_turns: request.has_hidden_turns,
        }
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.settings));
        self
    }
}

impl From<Skills> for Injector {
    fn from(skills: Skills) -> Self {
        Self::new(skills)
    }
}

impl From<Snapshot> for Injector {
    fn from(snapshot: Snapshot) -> Self {
        Self::new(snapshot)
    }
}

impl fmt::Debug for Injector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Injector")
            .field("skills", &self.memo.skills)
            .field("mode", &self.settings.mode)
            .finish_non_exhaustive()
    }
}

/// The library has no skill with the name that was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownSkill(String);

impl fmt::Display for UnknownSkill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no skill named `{}`", self.0)
    }
}

impl error::Error for UnknownSkill {}
