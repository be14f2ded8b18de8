//! Makes, from a suite's library, the other kinds of library that users have.

use anyhow::Result;
use fastrand::Rng;
use skills_core::{Compiler, Definition, Index, Sample, Subset, View};

use crate::suite::{Group, Suite};

/// How a library was made from a suite's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Whole,
    Bodiless,
    OneLine,
    /// From eight skills to a few hundred, cut in one of several ways.
    Part,
    /// Five skills, half the time without bodies.
    Five,
    /// One to twenty skills of one line.
    Small,
    /// Five skills as a view of the whole.
    Filtered,
    /// The whole, with the suite's samples.
    Sampled,
    /// Up to twenty skills, which have the suite's samples, or else some of its requests as samples.
    Taught,
    /// A library in which only some skills have samples.
    Mixed,
}

pub(crate) struct Library {
    pub(crate) shape: Shape,
    pub(crate) index: Index,
    subset: Option<Subset>,
    /// Its samples, which would be no test of it.
    pub(crate) samples: Vec<Sample>,
}

impl Library {
    pub(crate) fn view(&self) -> View<'_> {
        self.index.view(self.subset.as_ref())
    }

    pub(crate) fn whole(suite: &Suite) -> Result<Self> {
        Self::new(Shape::Whole, suite.skills.iter().cloned(), Vec::new())
    }

    fn new(
        shape: Shape,
        skills: impl Iterator<Item = Definition>,
        samples: Vec<Sample>,
    ) -> Result<Self> {
        let skills = Vec::from_iter(skills);
        let index = Compiler::default()
            .compile_with_samples(&Vec::from_iter(&skills), &Vec::from_iter(&samples))?;
        Ok(Self {
            shape,
            index,
            subset: None,
            samples,
        })
    }
}

/// Calls `each` with libraries of every shape.
pub(crate) fn for_each(suite: &Suite, mut each: impl FnMut(&Library)) -> Result<()> {
    const ROUNDS: usize = 18;
    let (mut rng, all) = (Rng::with_seed(7), || suite.skills.iter());
    let mut whole = Library::whole(suite)?;
    each(&whole);
    let mixed = match suite.group {
        Group::Technical => 0,
        Group::Practice => 1,
        Group::Everyday | Group::Abroad => 6,
    };
    for _ in 0..mixed {
        let (count, has_counterexamples) = (rng.usize(1..suite.skills.len()), rng.bool());
        let mut samples = samples_for(&rng.choose_multiple(all(), count), suite, &mut rng);
        samples.retain(|it| has_counterexamples || !it.skills.is_empty());
        each(&Library::new(Shape::Mixed, all().cloned(), samples)?);
    }
    if suite.group == Group::Practice {
        // It is small, with one line a skill, already.
        let samples = samples_for(&Vec::from_iter(all()), suite, &mut rng);
        each(&Library::new(Shape::Sampled, all().cloned(), samples)?);
        return Ok(());
    }
    each(&Library::new(
        Shape::Bodiless,
        all().map(bodiless),
        Vec::new(),
    )?);
    each(&Library::new(
        Shape::OneLine,
        all().map(one_line),
        Vec::new(),
    )?);
    if !suite.samples.is_empty() {
        each(&Library::new(
            Shape::Sampled,
            all().cloned(),
            suite.samples.clone(),
        )?);
    }
    let is_asked_for =
        |skill: &&Definition| suite.requests.iter().any(|it| it.is_among(&[&skill.name]));
    let asked_for = Vec::from_iter(all().filter(is_asked_for));
    whole.shape = Shape::Filtered;
    for round in 0..ROUNDS {
        let mut some = |count| {
            rng.choose_multiple(asked_for.iter().copied(), count)
                .into_iter()
        };
        let (five, few, taught) = (
            some(5),
            some([1, 2, 3, 7, 12, 20][round % 6]),
            some([4, 10, 20][round % 3]),
        );
        let part = some([8, 15, 30, 60, 120, 240][round % 6]);
        let verb = ["", "Write ", "Help with ", "Explain ", "Create "][round % 5];
        let cuts = [Definition::clone, without_triggers, bodiless];
        each(&Library::new(
            Shape::Part,
            part.map(cuts[round / 6]),
            Vec::new(),
        )?);
        let is_kept = |name: &str| five.as_slice().iter().any(|kept| kept.name == name);
        whole.subset = Some(whole.index.subset(|skill| is_kept(skill.name())));
        each(&whole);
        let cut = if round % 2 == 0 {
            bodiless
        } else {
            Definition::clone
        };
        each(&Library::new(Shape::Five, five.map(cut), Vec::new())?);
        each(&Library::new(
            Shape::Small,
            few.map(|it| opening_with(verb, one_line(it))),
            Vec::new(),
        )?);
        if round < ROUNDS / 2 {
            let (shape, count) = match round % 2 {
                0 => (Shape::Taught, taught.len()),
                _ => (Shape::Mixed, taught.len() / 2),
            };
            let samples = samples_for(&taught.as_slice()[..count], suite, &mut rng);
            let cut = if round % 4 < 2 {
                one_line
            } else {
                Definition::clone
            };
            each(&Library::new(shape, taught.map(cut), samples)?);
        }
    }
    Ok(())
}

/// Samples for these skills, and some that need no skill.
fn samples_for(skills: &[&Definition], suite: &Suite, rng: &mut Rng) -> Vec<Sample> {
    let mut samples = Vec::new();
    for skill in skills {
        let written = suite
            .samples
            .iter()
            .filter(|it| it.skills.contains(&skill.name));
        let requests = Vec::from_iter(
            suite
                .requests
                .iter()
                .filter(|it| it.is_among(&[&skill.name])),
        );
        let taken = requests.iter().step_by(2).take(rng.usize(2..20));
        let taken = taken.map(|it| Sample {
            text: it.query.clone(),
            skills: it.expect.clone(),
        });
        match suite.samples.is_empty() {
            true => samples.extend(taken),
            false => samples.extend(written.cloned()),
        }
        samples.push(Sample {
            text: format!("the {} again", jargon(&skill.name)),
            skills: vec![skill.name.clone()],
        });
    }
    let counterexamples = suite.samples.iter().filter(|it| it.skills.is_empty());
    samples.extend(counterexamples.cloned());
    let near = rng.choose_multiple(suite.near.iter(), 20.min(suite.near.len() / 2));
    samples.extend(near.iter().map(|it| Sample {
        text: it.query.clone(),
        skills: Vec::new(),
    }));
    samples
}

/// A made-up word, as an organisation might have for what a skill is about.
pub(crate) fn jargon(name: &str) -> String {
    let mut rng = Rng::with_seed(7);
    name.bytes()
        .for_each(|byte| rng = Rng::with_seed(rng.u64(..) ^ u64::from(byte)));
    (0..8).map(|_| rng.lowercase()).collect()
}

/// Many authors start every description with the same verb.
fn opening_with(verb: &str, mut skill: Definition) -> Definition {
    skill.description.insert_str(0, verb);
    skill
}

fn without_triggers(skill: &Definition) -> Definition {
    Definition {
        triggers: Vec::new(),
        ..skill.clone()
    }
}

/// A skill without its body.
fn bodiless(skill: &Definition) -> Definition {
    Definition {
        instructions: "Follow the description.".into(),
        source: Default::default(),
        ..skill.clone()
    }
}

/// A skill as a catalogue of tools would have it: a name and one line.
pub(crate) fn one_line(skill: &Definition) -> Definition {
    let sentence = skill.description.split(". ").next().unwrap_or_default();
    let line = &sentence[..sentence.floor_char_boundary(160)];
    // A description too short to say anything is eked out by a trigger.
    let example = skill
        .triggers
        .first()
        .filter(|_| line.len() < 60)
        .map_or("", String::as_str);
    Definition {
        description: format!("{line} {example}"),
        when_to_use: String::new(),
        tags: Vec::new(),
        triggers: Vec::new(),
        ..bodiless(skill)
    }
}
