//! A conversation as the turns in which the person said something.

use std::borrow::Cow;
use std::mem;

use twox_hash::XxHash3_64;

use super::request::UserMessage;
use crate::context::{Reader, Rules, Words};
use crate::conversation::{Effects, Following, Reply};

pub(super) struct Transcript<'a> {
    pub(super) turns: Vec<UserTurn<'a>>,
    /// The first turn that the model has yet to answer. In a tool round, the number of turns.
    pub(super) first_open: usize,
    /// The effects of all that follows the last turn.
    pub(super) after: Effects,
}

pub(super) struct UserTurn<'a> {
    /// Where the person's words are in the stripped texts.
    pub(super) words: Words,
    /// The words as the router reads them.
    pub(super) text: Cow<'a, str>,
    pub(super) digest: u64,
    /// The effects of all that came since the turn before.
    pub(super) before: Effects,
    /// The skills that the host has expanded for this turn.
    pub(super) expanded_skills: Vec<String>,
    pub(super) answer: Option<Answer>,
}

/// What tells the first reply to a turn from other replies.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub(super) digest: u64,
    pub(super) is_unique: bool,
}

impl<'a> Transcript<'a> {
    pub(super) fn read(
        parts: &'a [&'a str],
        messages: &mut [UserMessage],
        rules: &'a Rules,
    ) -> Self {
        let mut reader = Reader::new(parts, rules);
        let mut turns: Vec<UserTurn<'a>> = Vec::with_capacity(messages.len());
        let (mut effects, mut first_open, mut follows_tool_call) = (Effects::default(), 0, false);
        let mut runs = messages
            .split_inclusive_mut(|message| !matches!(message.following, Following::Nothing))
            .peekable();
        while let Some(run) = runs.next() {
            let first = turns.len();
            let ranges = run.iter().map(|message| message.parts.clone());
            reader.read(ranges, follows_tool_call, |words| {
                turns.push(UserTurn::new(parts, words, mem::take(&mut effects)));
            });
            match turns.get_mut(first) {
                Some(turn) => turn.expanded_skills = mem::take(&mut reader.expanded_skills),
                None => effects.loaded_skills.append(&mut reader.expanded_skills),
            }
            let reply = match run.last_mut().map(|message| &mut message.following) {
                Some(Following::Reply(reply)) => mem::take(reply),
                _ if runs.peek().is_some() => Reply::default(),
                _ => break,
            };
            if let Some(turn) = turns.last_mut() {
                let (digest, is_unique) = (reply.digest, reply.is_unique);
                turn.answer.get_or_insert(Answer { digest, is_unique });
            }
            (first_open, follows_tool_call) = (turns.len(), reply.ends_with_tool_call);
            effects.append(reply.effects);
        }
        Self {
            turns,
            first_open,
            after: effects,
        }
    }

    pub(super) fn has_open_turn(&self) -> bool {
        self.first_open < self.turns.len()
    }

    /// The effects of all that comes between a turn and the next.
    pub(super) fn effects_after(&self, turn: usize) -> &Effects {
        let next = self.turns.get(turn + 1);
        next.map_or(&self.after, |next| &next.before)
    }
}

impl<'a> UserTurn<'a> {
    fn new(parts: &[&'a str], words: Words, before: Effects) -> Self {
        let mut spans = (words.spans.iter()).map(|span| &parts[span.part][span.range.clone()]);
        let mut text = Cow::Borrowed(spans.next().unwrap_or_default());
        for more in spans {
            text.to_mut().extend(["\n", more]);
        }
        Self {
            digest: XxHash3_64::oneshot(text.as_bytes()),
            words,
            text,
            before,
            expanded_skills: Vec::new(),
            answer: None,
        }
    }
}
