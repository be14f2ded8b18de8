//! Routes a suite's requests on libraries and in forms that users have and the suite has not.

use anyhow::Result;
use fastrand::Rng;
use skills_build::Case;
use skills_core::tuning::Evidence;
use skills_core::{Candidate, Compiler, Definition, Index, View};

use crate::suite::{self, Suite};

/// Model-written turns of a conversation that ask for nothing new.
const REPLIES: &str = include_str!("replies.txt");
/// Model-written requests that any assistant gets, and that need no skill.
const CHORES: &str = include_str!("chores.txt");
/// How many messages of each made-up kind a library gets.
const MADE_UP: usize = 60;

/// How a library was made from a suite's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Whole,
    Bodiless,
    OneLine,
    /// Five skills, half the time without bodies.
    Five,
    /// One to twelve skills of one line.
    Tiny,
    /// Five skills as a view of the whole.
    Filtered,
}

/// What a message is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Request,
    /// A request in another script than the Latin one.
    Foreign,
    /// A request amid a page of other talk, or a page of the skill's own unindexed body.
    Page,
    /// The longest word of a skill's name, alone.
    Keyword,
    /// Two requests for different skills.
    TwoNeeds,
    Near,
    OffTopic,
    OffTopicPage,
    /// A request for a skill of the suite that a small library lacks.
    Unserved,
    /// A request of another suite.
    Elsewhere,
    Reply,
    Chore,
}

/// One routed message.
pub(crate) struct Trial {
    pub(crate) shape: Shape,
    pub(crate) kind: Kind,
    /// For each need, a bit for each ranked skill that meets it. Empty if no skill is needed.
    pub(crate) needs: Vec<u16>,
    pub(crate) ranked: Vec<Candidate>,
    pub(crate) evidence: Evidence,
}

/// A text, and the names that would meet each of its needs.
type Message<'a> = (Kind, String, Vec<&'a [String]>);

pub(crate) struct Trials<'a> {
    suite: &'a Suite,
    others: Vec<&'a Suite>,
    rng: Rng,
    done: Vec<Trial>,
}

impl<'a> Trials<'a> {
    pub(crate) fn run(suite: &'a Suite, all: &'a [Suite]) -> Result<Vec<Trial>> {
        let others = all
            .iter()
            .filter(|other| other.name != suite.name)
            .collect();
        let mut trials = Self {
            suite,
            others,
            rng: Rng::with_seed(7),
            done: Vec::new(),
        };
        let skills = Vec::from_iter(&suite.skills);
        let whole = compile(&skills, Definition::clone)?;
        trials.route(Shape::Whole, whole.view(None));
        trials.route(
            Shape::Bodiless,
            compile(&skills, suite::bodiless)?.view(None),
        );
        trials.route(
            Shape::OneLine,
            compile(&skills, suite::one_line)?.view(None),
        );
        for round in 0..24 {
            let five = trials.some_skills(5);
            let cut = if round % 2 == 0 {
                suite::bodiless
            } else {
                Definition::clone
            };
            trials.route(Shape::Five, compile(&five, cut)?.view(None));
            let few = trials.some_skills([1, 2, 3, 6, 12][round % 5]);
            trials.route(Shape::Tiny, compile(&few, suite::one_line)?.view(None));
            let subset = whole.subset(|skill| five.iter().any(|kept| kept.name == skill.name()));
            trials.route(Shape::Filtered, whole.view(Some(&subset)));
        }
        Ok(trials.done)
    }

    fn some_skills(&mut self, count: usize) -> Vec<&'a Definition> {
        let is_asked_for = |skill: &&Definition| {
            self.suite
                .requests
                .iter()
                .any(|case| case.is_among(&[&skill.name]))
        };
        self.rng
            .choose_multiple(self.suite.skills.iter().filter(is_asked_for), count)
    }

    fn route(&mut self, shape: Shape, view: View<'_>) {
        let skills: Vec<_> = view.skills().collect();
        for (kind, text, needs) in self.messages(shape, view) {
            let (ranked, evidence) = view.weigh(&text);
            let name = |candidate: &Candidate| {
                skills[skills.partition_point(|skill| skill.id() < candidate.id)].name()
            };
            let bits = |names: &&[String]| {
                let right = (0..ranked.len())
                    .filter(|&at| names.iter().any(|right| right == name(&ranked[at])));
                right.map(|at| 1 << at).sum()
            };
            self.done.push(Trial {
                shape,
                kind,
                needs: needs.iter().map(bits).collect(),
                ranked: ranked.to_vec(),
                evidence,
            });
        }
    }

    fn messages(&mut self, shape: Shape, view: View<'_>) -> Vec<Message<'a>> {
        let suite = self.suite;
        let is_served = |case: &&Case| case.expect.iter().any(|name| view.get(name).is_some());
        let (requests, unserved): (Vec<_>, Vec<_>) = suite.requests.iter().partition(is_served);
        let mut messages = Vec::new();
        for case in &requests {
            messages.push((Kind::Request, case.query.clone(), vec![&case.expect[..]]));
            if case
                .query
                .chars()
                .filter(|&c| c.is_alphabetic() && c > 'ɏ')
                .count()
                > 3
            {
                messages.push((Kind::Foreign, case.query.clone(), vec![&case.expect[..]]));
            }
        }
        let unneeded = |kind, text: &str| (kind, text.to_owned(), Vec::new());
        messages.extend(
            suite
                .near
                .iter()
                .map(|case| unneeded(Kind::Near, &case.query)),
        );
        messages.extend(
            suite
                .off_topic
                .iter()
                .map(|case| unneeded(Kind::OffTopic, &case.query)),
        );
        if !suite.off_topic.is_empty() {
            messages.extend(REPLIES.lines().map(|reply| unneeded(Kind::Reply, reply)));
            messages.extend(CHORES.lines().map(|chore| unneeded(Kind::Chore, chore)));
        }
        let spread = unserved.iter().step_by(unserved.len() / MADE_UP + 1);
        messages.extend(spread.map(|case| unneeded(Kind::Unserved, &case.query)));
        let skills: Vec<_> = suite
            .skills
            .iter()
            .filter(|skill| view.get(&skill.name).is_some())
            .collect();
        for _ in 0..MADE_UP * if skills.len() > 12 { 5 } else { 1 } {
            let [first, second] = [(); 2].map(|()| *self.pick(&requests));
            let skill = *self.pick(&skills);
            messages.extend(self.made_up(shape, first, second, skill));
        }
        messages
    }

    fn made_up(
        &mut self,
        shape: Shape,
        first: &'a Case,
        second: &'a Case,
        skill: &'a Definition,
    ) -> Vec<Message<'a>> {
        let other = self.others[self.rng.usize(..self.others.len())];
        let own = vec![std::slice::from_ref(&skill.name)];
        let keyword = skill
            .name
            .split('-')
            .max_by_key(|word| word.len())
            .unwrap_or_default();
        let mut messages = vec![
            (
                Kind::Elsewhere,
                self.pick(&other.requests).query.clone(),
                Vec::new(),
            ),
            (Kind::Keyword, keyword.to_owned(), own.clone()),
        ];
        if !first.expect.iter().any(|name| second.expect.contains(name)) {
            let text = format!("{}, and also {}", first.query, second.query);
            messages.push((Kind::TwoNeeds, text, vec![&first.expect, &second.expect]));
        }
        if self.suite.off_topic.is_empty() {
            return messages;
        }
        let mut page: Vec<&str> = (0..self.rng.usize(4..16))
            .map(|_| &*self.pick(&self.suite.off_topic).query)
            .collect();
        messages.push((Kind::OffTopicPage, page.join(". "), Vec::new()));
        page.insert(*self.pick(&[0, page.len()]), &first.query);
        messages.push((Kind::Page, page.join(". "), vec![&first.expect]));
        if matches!(shape, Shape::Bodiless | Shape::OneLine | Shape::Tiny) {
            messages.push((Kind::Page, page_of(skill), own));
            messages.push((
                Kind::OffTopicPage,
                page_of(self.pick(&other.skills)),
                Vec::new(),
            ));
        }
        messages
    }

    fn pick<'b, T>(&mut self, items: &'b [T]) -> &'b T {
        &items[self.rng.usize(..items.len())]
    }
}

/// A page from past the opening of a skill's body, which would repeat its description.
fn page_of(skill: &Definition) -> String {
    skill
        .instructions
        .chars()
        .skip(skill.instructions.len() / 8)
        .take(2000)
        .collect()
}

fn compile(skills: &[&Definition], cut: fn(&Definition) -> Definition) -> Result<Index> {
    let skills: Vec<_> = skills.iter().copied().map(cut).collect();
    Ok(Compiler::default().compile(&Vec::from_iter(&skills))?)
}
