//! Makes, from a suite's requests, the other kinds of message that users send.

use fastrand::Rng;
use skills_build::Case;
use skills_core::{Definition, Sample, SkillId};

use crate::libraries::{Library, Shape, jargon};
use crate::suite::{Group, Suite};

/// Model-written turns of a conversation that ask for nothing new.
const REPLIES: &str = include_str!("replies.txt");
/// Model-written turns that add a detail or a question to the topic before them.
const FOLLOW_UPS: &str = include_str!("follow_ups.txt");
/// Model-written requests that any assistant gets, and that need no skill.
const CHORES: &str = include_str!("chores.txt");
const FUNCTION_WORDS: &str = include_str!("function_words.txt");
const FRAGMENTS: [&str; 5] = [
    "and for {}?",
    "what about {}?",
    "and the {}",
    "with {} please",
    "2 {} from Monday",
];
const JARGON: [&str; 4] = ["{}", "my {}", "help with {}", "where do I find {}?"];

/// What a message is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Request,
    /// A request for a skill that has no samples, where others have some.
    Untaught,
    /// One of the suite's samples, sent to a library that has none.
    Sample,
    /// A request amid a page of other talk.
    Page,
    /// The longest word of a skill's name, alone.
    Keyword,
    /// Two requests for different skills.
    TwoNeeds,
    Near,
    Chat,
    Trivia,
    OffTopicPage,
    /// A request for a skill of the suite that a small library lacks.
    Unserved,
    /// A request of another suite.
    Elsewhere,
    /// A reply, or a few words of grammar.
    Reply,
    Chore,
    /// A sample that needs no skill, with a few more words.
    Denied,
    /// A word that no dictionary has, from one of a skill's samples.
    Jargon,
    /// A word that several descriptions have, and no name.
    SharedWord,
    /// After one request, a request for another skill.
    NewTopic,
    /// After one request, something that needs no further skill.
    FollowUp,
    /// After one request, a few words of which another skill happens to have one.
    Fragment,
    /// A message that needs no skill, after another such or after a request.
    LaterChat,
    /// A turn of a real conversation whose skill is not there yet.
    RealNewTopic,
    /// Any other turn of a real conversation.
    RealFollowUp,
}

impl Kind {
    pub(crate) fn is_follow_up(self) -> bool {
        matches!(self, Self::FollowUp | Self::Fragment | Self::RealFollowUp)
    }
}

pub(crate) struct Message<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: String,
    /// For each of its needs, the names of the skills that would meet it.
    pub(crate) needs: Vec<&'a [String]>,
    pub(crate) earlier: Vec<&'a str>,
    pub(crate) held: Vec<SkillId>,
}

impl<'a> Message<'a> {
    pub(crate) fn new(kind: Kind, text: &str, needs: &[&'a [String]]) -> Self {
        Self {
            kind,
            text: text.to_owned(),
            needs: needs.to_vec(),
            earlier: Vec::new(),
            held: Vec::new(),
        }
    }
}

/// Makes the messages for one library.
pub(crate) struct Messages<'a, 'b> {
    pub(crate) suite: &'a Suite,
    pub(crate) others: &'b [&'a Suite],
    pub(crate) library: &'b Library,
    pub(crate) rng: &'b mut Rng,
}

impl<'a> Messages<'a, '_> {
    pub(crate) fn make(mut self) -> Vec<Message<'a>> {
        let (suite, library) = (self.suite, self.library);
        let is_new = |case: &&Case| library.samples.iter().all(|it| it.text != case.query);
        let is_served = |case: &&Case| {
            case.expect
                .iter()
                .any(|it| library.view().by_name(it).is_some())
        };
        let (requests, unserved): (Vec<_>, Vec<_>) =
            suite.requests.iter().filter(is_new).partition(is_served);
        // There are many libraries of the other shapes, so each gets only some of the messages.
        let is_only_one = matches!(
            library.shape,
            Shape::Whole | Shape::Bodiless | Shape::OneLine | Shape::Sampled
        );
        let (most, made_up) = match suite.group {
            Group::Practice => (100, 30),
            _ if library.shape == Shape::Mixed => (200, 30),
            _ if is_only_one => (usize::MAX, 200),
            _ => (40, 12),
        };

        let some_requests = self.some(requests.iter(), most.saturating_mul(3));
        let request = |case: &&&'a Case| {
            let mut taught = library.samples.iter().flat_map(|it| &it.skills);
            let kind = match library.shape {
                Shape::Mixed if !taught.any(|it| case.expect.contains(it)) => Kind::Untaught,
                _ => Kind::Request,
            };
            Message::new(kind, &case.query, &[&case.expect])
        };
        let mut messages = Vec::from_iter(some_requests.iter().map(request));
        let is_served = |sample: &&Sample| {
            sample
                .skills
                .iter()
                .any(|it| library.view().by_name(it).is_some())
        };
        let samples = suite
            .samples
            .iter()
            .filter(is_served)
            .filter(|_| library.samples.is_empty());
        let samples = self.some(samples, most).into_iter();
        messages.extend(samples.map(|it| Message::new(Kind::Sample, &it.text, &[&it.skills])));
        let mut unneeded = |kind, texts: Vec<&str>| {
            messages.extend(
                self.some(texts.into_iter(), most)
                    .iter()
                    .map(|it| Message::new(kind, it, &[])),
            );
        };
        let queries =
            |cases: &'a [Case]| Vec::from_iter(cases.iter().filter(is_new).map(|it| &*it.query));
        unneeded(Kind::Near, queries(&suite.near));
        unneeded(Kind::Chat, queries(&suite.chat));
        unneeded(Kind::Trivia, queries(&suite.trivia));
        unneeded(
            Kind::Unserved,
            unserved.iter().map(|it| &*it.query).collect(),
        );
        if !suite.chat.is_empty() {
            unneeded(
                Kind::Reply,
                REPLIES
                    .lines()
                    .chain(FOLLOW_UPS.lines().filter(|it| it.len() < 24))
                    .collect(),
            );
            unneeded(Kind::Chore, CHORES.lines().collect());
        }
        let denied = library.samples.iter().filter(|it| it.skills.is_empty());
        for sample in denied {
            let text = format!(
                "{} {}",
                self.pick(&["please", "can you tell me", "a question about this:"]),
                sample.text
            );
            messages.push(Message::new(Kind::Denied, &text, &[]));
        }
        let skills = Vec::from_iter(
            suite
                .skills
                .iter()
                .filter(|it| library.view().by_name(&it.name).is_some()),
        );
        for skill in &skills {
            let word = jargon(&skill.name);
            if library.samples.iter().any(|it| it.text.contains(&word)) {
                let text = self.pick(&JARGON).replace("{}", &word);
                let name = std::slice::from_ref(&skill.name);
                messages.push(Message::new(Kind::Jargon, &text, &[name]));
            }
        }
        for _ in 0..if requests.is_empty() { 0 } else { made_up } {
            let ([first, second], skill) =
                ([(); 2].map(|()| *self.pick(&requests)), *self.pick(&skills));
            messages.extend(self.alone(first, second, skill));
            messages.extend(self.after(first, second, skill));
        }
        messages
    }

    /// Made-up messages that open a conversation.
    fn alone(
        &mut self,
        first: &'a Case,
        second: &'a Case,
        skill: &'a Definition,
    ) -> Vec<Message<'a>> {
        let mut messages = vec![Message::new(
            Kind::Keyword,
            keyword(skill),
            &[std::slice::from_ref(&skill.name)],
        )];
        if are_unrelated(first, second) {
            let text = format!("{}, and also {}", first.query, second.query);
            messages.push(Message::new(
                Kind::TwoNeeds,
                &text,
                &[&first.expect, &second.expect],
            ));
        }
        let skills = || self.library.view().skills();
        let is_shared = |word: &&str| {
            skills()
                .filter(|it| it.description().contains(word))
                .take(3)
                .count()
                == 3
                && skills().all(|it| !it.name().contains(&word[..4]))
        };
        let shared = plain_words(&skill.description).take(5).find(is_shared);
        messages.extend(shared.map(|word| Message::new(Kind::SharedWord, word, &[])));
        if self.suite.chat.is_empty() {
            return messages;
        }
        for _ in 0..6 {
            let other = *self.pick(self.others);
            let cases = if other.near.is_empty() || self.rng.bool() {
                &other.requests
            } else {
                &other.near
            };
            let case = self.pick(cases);
            // Libraries share topics, such as refunds and bookings.
            let mut topics = case
                .expect
                .iter()
                .flat_map(|name| name.split('-'))
                .filter(|it| it.len() > 3);
            if !topics.any(|topic| {
                self.library
                    .view()
                    .skills()
                    .any(|it| it.name().contains(topic))
            }) {
                messages.push(Message::new(Kind::Elsewhere, &case.query, &[]));
            }
        }
        let (grammar, count) = (
            Vec::from_iter(FUNCTION_WORDS.split_whitespace()),
            self.rng.usize(1..6),
        );
        messages.push(Message::new(
            Kind::Reply,
            &self.some(grammar.into_iter(), count).join(" "),
            &[],
        ));
        let count = self.rng.usize(2..8);
        let mut page = self.some(self.suite.chat.iter().map(|it| &*it.query), count);
        messages.push(Message::new(Kind::OffTopicPage, &page.join(" "), &[]));
        if self.suite.group == Group::Technical {
            page.insert(*self.pick(&[0, page.len()]), &first.query);
            messages.push(Message::new(Kind::Page, &page.join(" "), &[&first.expect]));
        }
        messages
    }

    /// Made-up messages that follow `first`, which got its skill.
    fn after(
        &mut self,
        first: &'a Case,
        second: &'a Case,
        skill: &'a Definition,
    ) -> Vec<Message<'a>> {
        let view = self.library.view();
        let held = Vec::from_iter(
            first
                .expect
                .iter()
                .filter_map(|name| Some(view.by_name(name)?.id()))
                .take(1),
        );
        let [follow_ups, replies] = [FOLLOW_UPS, REPLIES].map(|it| Vec::from_iter(it.lines()));
        let follow_up = |text: &str| Message::new(Kind::FollowUp, text, &[&first.expect]);
        let mut messages = vec![
            follow_up(self.pick::<&str>(&follow_ups)),
            follow_up(self.pick::<&str>(&follow_ups)),
        ];
        // A word that some skill has in passing.
        let words =
            plain_words(&skill.description).chain(plain_words(&skill.instructions).take(20));
        for word in self.some(words.filter(|it| !skill.name.contains(&it[..4])), 2) {
            let text = self.pick(&FRAGMENTS).replace("{}", word);
            messages.push(Message::new(Kind::Fragment, &text, &[&first.expect]));
        }
        let same_topic = self
            .suite
            .requests
            .iter()
            .filter(|it| it.expect == first.expect && it.query != first.query);
        messages.extend(
            self.some(same_topic, 1)
                .first()
                .map(|it| follow_up(&it.query)),
        );
        if are_unrelated(first, second) {
            messages.push(Message::new(
                Kind::NewTopic,
                &format!(
                    "{}{}",
                    self.pick(&["", "", "", "and ", "Thanks. Also, "]),
                    second.query
                ),
                &[&second.expect],
            ));
        }
        if !first.expect.contains(&skill.name) {
            let text = self
                .pick(&["what about {}?", "I have a question on {}", "{}"])
                .replace("{}", keyword(skill));
            messages.push(Message::new(
                Kind::NewTopic,
                &text,
                &[std::slice::from_ref(&skill.name)],
            ));
        }
        for message in &mut messages {
            let between = [*self.pick(&follow_ups), *self.pick(&replies)];
            message.earlier = [&[&*first.query], &between[..*self.pick(&[0, 0, 1, 2])]].concat();
            message.held.clone_from(&held);
        }
        if !self.suite.chat.is_empty() {
            let [before, chat] = [(); 2].map(|()| &*self.pick(&self.suite.chat).query);
            let after_chat = |kind, text: &str, needs: &[&'a [String]]| Message {
                earlier: vec![before],
                ..Message::new(kind, text, needs)
            };
            messages.extend([
                after_chat(Kind::NewTopic, &second.query, &[&second.expect]),
                after_chat(Kind::LaterChat, chat, &[]),
                after_chat(Kind::LaterChat, self.pick::<&str>(&follow_ups), &[]),
                after_chat(Kind::LaterChat, self.pick::<&str>(&replies), &[]),
                Message {
                    earlier: vec![&first.query],
                    held,
                    ..Message::new(Kind::LaterChat, chat, &[])
                },
            ]);
        }
        messages
    }

    fn some<T>(&mut self, items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        self.rng.shuffle(&mut items);
        items.truncate(most);
        items
    }

    fn pick<'c, T>(&mut self, items: &'c [T]) -> &'c T {
        &items[self.rng.usize(..items.len())]
    }
}

fn are_unrelated(one: &Case, other: &Case) -> bool {
    !one.expect.iter().any(|name| other.expect.contains(name))
}

fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split([' ', ',', '.']);
    words.filter(|word| word.len() > 4 && word.bytes().all(|byte| byte.is_ascii_lowercase()))
}

fn keyword(skill: &Definition) -> &str {
    skill
        .name
        .split('-')
        .max_by_key(|word| word.len())
        .unwrap_or_default()
}
