use std::time::Duration;

use skills_sandbox::{Cancellation, Deadline};

use super::scope::{AMBIGUOUS, WriteScope};
use super::time_limit::TimeLimit;
use super::{NewSkill, SkillUpdate, Written};
use crate::tools::{ErrorKind, ToolError};
use crate::{Filter, Skills};

pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// Creates and updates skills, as the `create_skill` and `update_skill` tools do.
///
/// Each call locks the root, reloads, checks the new file in memory and then renames it into
/// place. A call that fails has changed nothing.
#[derive(Clone, Debug)]
pub struct SkillWriter {
    skills: Skills,
    scope: WriteScope,
    time_limit: Duration,
    cancellation: Cancellation,
}

impl SkillWriter {
    /// A writer for the directories of `skills`. Fails if they are embedded or pinned.
    ///
    /// It writes a whole library, a tenant's own skills, or a view of one category or one tag. A
    /// view of several parts may include shared skills, so every write to it is refused: use
    /// [`Self::scoped`].
    pub fn new(skills: Skills) -> Result<Self, NoDirectory> {
        Self::with_scope(skills, WriteScope(None))
    }

    /// A writer for those skills of the view that `scope` chooses.
    pub fn scoped(skills: Skills, scope: Filter) -> Result<Self, NoDirectory> {
        Self::with_scope(skills, WriteScope(Some(scope)))
    }

    fn with_scope(skills: Skills, scope: WriteScope) -> Result<Self, NoDirectory> {
        if skills.roots().is_empty() {
            return Err(NoDirectory);
        }
        if scope.is_ambiguous(&skills.writable().snapshot()) {
            tracing::warn!("{AMBIGUOUS}");
        }
        Ok(Self {
            skills,
            scope,
            time_limit: DEFAULT_TIME_LIMIT,
            cancellation: Cancellation::default(),
        })
    }

    /// Sets how long a call may take: 30 seconds by default.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// This writer, for one tool call.
    pub(crate) fn for_call(&self, time_limit: Duration, cancellation: Cancellation) -> Self {
        Self {
            time_limit,
            cancellation,
            ..self.clone()
        }
    }

    fn deadline(&self) -> Deadline {
        Deadline::new(self.time_limit, self.cancellation.clone())
    }

    /// Saves a new skill in the first root.
    pub fn create(&self, skill: NewSkill) -> Result<Written, ToolError> {
        let Self { skills, scope, .. } = self.clone();
        TimeLimit::run(self.deadline(), move |limit| {
            skill.save(&skills.writable(), &scope, limit)
        })
    }

    /// Changes a skill's file where it is.
    pub fn update(&self, update: SkillUpdate) -> Result<Written, ToolError> {
        let is_in = |skills: &Skills| skills.snapshot().get(&update.name).is_some();
        if is_in(&self.skills) && !is_in(&self.skills.writable()) {
            let message = "this skill is shared with others, so it cannot be changed here; \
                           a new skill of the same name replaces it for you alone";
            return Err(ToolError::new(ErrorKind::OutsideView, message));
        }
        let Self { skills, scope, .. } = self.clone();
        TimeLimit::run(self.deadline(), move |limit| {
            update.save(&skills.writable(), &scope, limit)
        })
    }
}

/// The skills were not loaded from a directory, so they cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("writing needs a directory: use `Skills::load` or `Skills::watch`")]
pub struct NoDirectory;
