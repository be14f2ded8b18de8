//! What a router is asked, and when.

use async_trait::async_trait;

use crate::Snapshot;

/// Why a router has no answer.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// Chooses the skills for a new turn. An async closure that takes a [`Question`] is one.
///
/// ```
/// use skills_middleware::router::{Ask, Question};
/// use skills_middleware::{Injector, Skills};
///
/// # fn example(skills: Skills) {
/// let router = async |question: Question| {
///     let is_urgent = question.words.contains("outage");
///     Ok(Vec::from_iter(is_urgent.then(|| "incident-report".to_owned())))
/// };
/// let injector = Injector::new(skills).second_opinion(router, Ask::Always);
/// # }
/// ```
#[async_trait]
pub trait Router: Send + Sync + 'static {
    /// The names of the skills that the turn needs, best first. Empty if no skill applies.
    ///
    /// Any skill in [`Question::skills`] can be chosen, unless it is hidden from the model.
    ///
    /// # Errors
    ///
    /// If there is no answer. The built-in router's selection then stands.
    async fn choose(&self, question: Question) -> Result<Vec<String>, Error>;
}

#[async_trait]
impl<F, A> Router for F
where
    F: Fn(Question) -> A + Send + Sync + 'static,
    A: Future<Output = Result<Vec<String>, Error>> + Send,
{
    async fn choose(&self, question: Question) -> Result<Vec<String>, Error> {
        self(question).await
    }
}

/// When a [`Router`] is asked. A retry uses its recorded answer, and a tool round needs none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ask {
    /// When the built-in router is neither sure of a skill nor sure that none applies.
    WhenUnsure,
    /// About every turn.
    Always,
}

/// A turn, and what the built-in router made of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question {
    /// The person's words, without a client's context.
    pub words: String,
    /// Their words in the turns before, oldest first. At most the last eight.
    pub earlier: Vec<String>,
    /// Up to ten skills that the built-in router ranked, best first.
    pub candidates: Vec<Suggestion>,
    /// The library, as the request's filters show it.
    pub skills: Snapshot,
}

/// One of the candidates of a [`Question`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// The skill's name.
    pub name: String,
    /// What the skill does.
    pub description: String,
    /// The built-in router's confidence, from 0 to 1.
    pub confidence: f32,
    /// Whether the built-in router would select it.
    pub is_selected: bool,
}
