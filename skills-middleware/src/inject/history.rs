//! Finds a conversation's record in the journal, and writes the next one.
//!
//! Each request stores a record of the whole conversation under a digest of the turns and answers
//! that it has. The next request starts with those, and so can work out the same key.
//!
//! A turn that the model has yet to answer is never taken from a record. A new conversation
//! therefore gets the current skills, even if an older one opened with the same words.

use std::collections::HashMap;
use std::sync::Arc;

use twox_hash::XxHash3_128;

use super::blocks::Block;
use super::cache::CachedView;
use super::gain::Gain;
use super::record::{Decoded, Record};
use super::request::RequestContext;
use super::transcript::Transcript;
use crate::journal::{Key, Store, Value};

/// How far back to look for a record when that of the previous request is missing.
const MAX_STEPS_BACK: usize = 32;

/// A point at which a request can have ended: after a turn's words, or within its answer.
#[derive(Clone, Copy)]
struct Step {
    digest: u128,
    turn: usize,
}

/// What the journal knows of a request's conversation.
#[derive(Default)]
pub(super) struct Past {
    pub(super) record: Record,
    /// Whether the same turns and answers have been sent before.
    pub(super) is_repeat: bool,
    /// Whether they were then sent without a budget reset. A retry must not start one.
    pub(super) is_frozen: bool,
}

pub(super) struct History<'a> {
    store: &'a Store,
    view: &'a CachedView<'a>,
    steps: Vec<Step>,
    /// A digest of the conversation's id and the reading tool's name. Either may change within a
    /// conversation, so each record is stored both with and without it.
    client_key: u128,
    /// Whether the record is stored only with the id. Others may open with the same words, and must
    /// not get the skills that code asked for in this conversation.
    is_private: bool,
    /// The key of a conversation that the provider stores.
    stored: Option<u128>,
    has_signed_reasoning: bool,
    /// Whether nothing is to be written.
    pub(super) is_dry_run: bool,
}

impl<'a> History<'a> {
    pub(super) fn new(
        store: &'a Store,
        view: &'a CachedView<'a>,
        transcript: &Transcript<'_>,
        context: &RequestContext,
    ) -> Self {
        let mut steps = Vec::with_capacity(2 * transcript.turns.len());
        let mut digest = u128::from(context.has_hidden_turns);
        for (turn, said) in transcript.turns.iter().enumerate() {
            digest = combine(digest, said.digest.into());
            steps.push(Step { digest, turn });
            if let Some(answer) = said.answer {
                // A signed answer is unique, so the digest restarts here, and still matches if the
                // client drops earlier turns.
                let earlier = if answer.is_unique {
                    said.digest.into()
                } else {
                    digest
                };
                digest = combine(earlier, answer.digest.into());
                steps.push(Step { digest, turn });
            }
        }
        let of = |text: &Option<String>| Some(XxHash3_128::oneshot(text.as_ref()?.as_bytes()));
        let [reader, id] = [&context.reader, &context.id].map(|it| of(it).unwrap_or_default());
        Self {
            store,
            view,
            steps,
            is_dry_run: context.is_dry_run,
            client_key: combine(reader, id),
            is_private: context.id.is_some()
                && !context.requested_skills.is_empty()
                && transcript.first_open == 0,
            stored: of(&context.stored_as).map(|id| combine(id, id)),
            has_signed_reasoning: (0..transcript.turns.len())
                .any(|turn| transcript.effects_after(turn).is_signed),
        }
    }

    /// The latest record, cut down to the answered turns of this request and numbered as they are.
    pub(super) async fn read(&self, transcript: &Transcript<'_>) -> Past {
        if let Some(digest) = self.stored {
            let record = self.read_stored(digest, transcript).await;
            return Past {
                record,
                ..Past::default()
            };
        }
        let Some(last_answered) = transcript.first_open.checked_sub(1) else {
            return Past::default();
        };
        let recent = self.steps.partition_point(|step| step.turn < last_answered);
        let (older, recent) = self.steps.split_at(recent);
        let with_client_key = recent.iter().map(|&step| Step {
            digest: combine(step.digest, self.client_key),
            ..step
        });
        let likely = Vec::from_iter(with_client_key.rev().chain(recent.iter().rev().copied()));
        let others = Vec::from_iter(older.iter().rev().take(MAX_STEPS_BACK).copied());
        for steps in [&likely, &others].into_iter().filter(|it| !it.is_empty()) {
            let Some(values) = self.values(steps.iter().map(|step| step.digest)).await else {
                break;
            };
            let mut found = steps.iter().zip(values);
            if let Some((step, value)) = found.find_map(|(step, value)| Some((step, value?)))
                && let Some(record) = self.decode(&value).await
            {
                let is_repeat = step.digest == likely[0].digest;
                let has_reset = |gain: &Gain| gain.turn + 1 == record.turns && gain.resets_budget;
                return Past {
                    is_repeat,
                    is_frozen: is_repeat && !record.gains.last().is_some_and(has_reset),
                    record: align(record, step.turn, transcript),
                };
            }
        }
        Past::default()
    }

    /// Moves the last request's gains to `hidden`, since the provider now holds those turns. If this
    /// request is a retry of that one, they are dropped instead.
    async fn read_stored(&self, digest: u128, transcript: &Transcript<'_>) -> Record {
        let value = self.values([digest].into_iter()).await;
        let mut record = match value.and_then(|mut values| values.pop()?) {
            Some(value) => self.decode(&value).await.unwrap_or_default(),
            None => Record::default(),
        };
        let last_words = transcript.turns.last().map(|turn| turn.digest);
        if last_words.is_some() && last_words == record.unconfirmed_words {
            record.gains.clear();
        }
        record.hidden.append(&mut record.gains);
        Record { turns: 0, ..record }
    }

    /// Records the answered turns, so that another branch from there finds them. That is needed if
    /// they had to be routed again, and after the first turn, whose key other conversations share.
    pub(super) async fn write_branch_point(
        &self,
        transcript: &Transcript<'_>,
        gains: &[Gain],
        past: &Past,
    ) {
        let (turns, latest) = (transcript.first_open, &past.record);
        let Some(last) = turns.checked_sub(1) else {
            return;
        };
        let is_unique = transcript.turns[last].answer.is_some_and(|it| it.is_unique);
        if self.stored.is_none() && (turns > latest.turns || (turns == 1 && is_unique)) {
            let step = self.steps[self.position_of(last) + usize::from(is_unique)];
            let record = Record {
                turns,
                gains: gains.iter().filter(|it| !it.is_empty()).cloned().collect(),
                drops_reasoning: latest.drops_reasoning,
                ..Record::default()
            };
            (self.receipt_at(Some(step), record).write(self.store)).await;
        }
    }

    pub(super) fn receipt(&self, record: Record) -> Receipt {
        self.receipt_at(self.steps.last().copied(), record)
    }

    /// A dry run gets a record with no key, which is never written.
    fn receipt_at(&self, step: Option<Step>, record: Record) -> Receipt {
        let own = step.map(|step| step.digest);
        let digests = match self.stored {
            _ if self.is_dry_run => Vec::new(),
            Some(digest) => vec![digest],
            None if self.is_private => Vec::from_iter(own.map(|it| combine(it, self.client_key))),
            None => Vec::from_iter(
                own.into_iter()
                    .flat_map(|it| [combine(it, self.client_key), it]),
            ),
        };
        Receipt {
            scope: self.view.scope,
            digests,
            record,
            is_stored: self.stored.is_some(),
            has_signed_reasoning: self.has_signed_reasoning,
        }
    }

    /// What the application's router chose for a turn, with this version of the library.
    pub(super) async fn read_opinion(&self, turn: usize) -> Option<Vec<String>> {
        let value = self.store.read(&[self.opinion_key(turn)]).await?.pop()??;
        serde_json::from_slice(&value).ok()
    }

    pub(super) async fn write_opinion(&self, turn: usize, names: &[String]) {
        let value = serde_json::json!(names).to_string().into_bytes();
        (self
            .store
            .write(vec![(self.opinion_key(turn), value.into())]))
        .await;
    }

    fn opinion_key(&self, turn: usize) -> Key {
        let words = self.steps[self.position_of(turn)];
        Key {
            scope: self.view.scope,
            digest: combine(words.digest, self.view.skills.fingerprint().into()),
        }
    }

    /// Where the step for a turn's words is. That for its answer comes next.
    fn position_of(&self, turn: usize) -> usize {
        self.steps.partition_point(|step| step.turn < turn)
    }

    async fn values(&self, digests: impl Iterator<Item = u128>) -> Option<Vec<Option<Value>>> {
        let scope = self.view.scope;
        let keys = Vec::from_iter(digests.map(|digest| Key { scope, digest }));
        self.store.read(&keys).await
    }

    async fn decode(&self, value: &[u8]) -> Option<Record> {
        let record = self.decode_with_blocks(value).await;
        if record.is_none() {
            tracing::warn!(
                target: "skills_middleware::journal",
                "a conversation's record is damaged or incomplete, so its turns are routed again",
            );
        }
        record
    }

    async fn decode_with_blocks(&self, value: &[u8]) -> Option<Record> {
        let decoded = Decoded::new(value)?;
        let is_missing = |&id: &u128| self.view.block(id).is_none();
        let missing = Vec::from_iter(decoded.block_ids().filter(is_missing));
        let mut fetched = HashMap::new();
        if !missing.is_empty() {
            for value in self.values(missing.into_iter()).await? {
                // A damaged block has another digest, and so stays missing.
                let block = self
                    .view
                    .keep(Block::restore(str::from_utf8(&value?).ok()?));
                fetched.insert(block.id, block);
            }
        }
        decoded.with_blocks(&|id| self.view.block(id).or_else(|| fetched.get(&id).cloned()))
    }
}

/// A request's record, with its keys in the journal.
#[derive(Clone)]
pub(crate) struct Receipt {
    scope: u128,
    digests: Vec<u128>,
    record: Record,
    is_stored: bool,
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub(crate) has_signed_reasoning: bool,
}

impl Receipt {
    /// Writes the blocks too, so that they last as long as the newest record that needs them.
    pub(crate) async fn write(&self, store: &Store) {
        if self.digests.is_empty() {
            return;
        }
        let key = |digest| Key {
            scope: self.scope,
            digest,
        };
        let blocks = self.record.blocks();
        let blocks = blocks.map(|block| (key(block.id), Arc::clone(&block.text).into()));
        let value = Value::from(self.record.encode());
        let records = self.digests.iter().map(|&it| (key(it), Arc::clone(&value)));
        store.write(blocks.chain(records).collect()).await;
    }

    /// Notes whether a provider that stores the conversation took this request's turns.
    pub(crate) async fn confirm(&self, store: &Store, is_delivered: bool) {
        if self.is_stored {
            let mut confirmed = self.clone();
            confirmed.record.unconfirmed_words = None;
            confirmed.record.gains.retain(|_| is_delivered);
            confirmed.write(store).await;
        }
    }
}

#[cfg(feature = "http")]
impl Receipt {
    pub(crate) fn drops_reasoning(&self) -> bool {
        self.record.drops_reasoning
    }

    /// Like [`Self::confirm`], for an answer that has begun and may still fail. If the next request
    /// has the same words, it counts as a retry.
    pub(crate) async fn confirm_unless_retried(&self, store: &Store) {
        if self.is_stored {
            self.write(store).await;
        }
    }

    /// Notes that every later request must ask the provider to drop reasoning that no longer fits.
    pub(crate) async fn drop_reasoning(&mut self, store: &Store) {
        self.record.drops_reasoning = true;
        self.write(store).await;
    }
}

/// Renumbers a record whose last turn is turn `last` of the request. A client may have cut off or
/// edited earlier turns, and those lose their gains.
fn align(mut record: Record, last: usize, transcript: &Transcript<'_>) -> Record {
    let recorded_turns = record.turns;
    record.turns = (last + 1).min(transcript.first_open);
    record.gains.retain_mut(|gain| {
        let turn = gain
            .turn
            .saturating_add(last + 1)
            .checked_sub(recorded_turns);
        gain.turn = turn.unwrap_or(usize::MAX);
        gain.turn < record.turns && transcript.turns[gain.turn].digest == gain.words
    });
    record
}

fn combine(a: u128, b: u128) -> u128 {
    XxHash3_128::oneshot([a.to_le_bytes(), b.to_le_bytes()].as_flattened())
}
