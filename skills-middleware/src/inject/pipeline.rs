//! The steps that every request goes through, whatever its type and whichever the journal.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::cache::Cache;
use super::edits::{self, Edit, Editor};
use super::history::{History, Receipt};
use super::planner::Planner;
use super::render;
use super::replay::Replay;
use super::report::{Injection, Reporting};
use super::request::{RequestContext, UserMessage};
use super::second_opinion::SecondOpinion;
use super::settings::Settings;
use super::stripped::Stripped;
use super::transcript::Transcript;
use crate::journal::Store;
use crate::{Conversation, Filter};

/// An injector's parts, borrowed for one request.
#[derive(Clone, Copy)]
pub(crate) struct Pipeline<'a> {
    pub(super) settings: &'a Settings,
    pub(super) reporting: &'a Reporting,
    pub(super) cache: &'a Cache,
    pub(crate) store: &'a Store,
    pub(super) second_opinion: Option<&'a SecondOpinion>,
}

/// What is to be done to a request.
pub(crate) struct PlannedEdits {
    /// In order of part and position.
    pub(crate) edits: Vec<Edit>,
    /// The text that the open turns gain, if the host attaches it.
    attachment: String,
    pub(crate) injection: Injection,
    /// `None` if the request has no place in the journal.
    pub(crate) receipt: Option<Receipt>,
}

impl Pipeline<'_> {
    /// Edits a request in place.
    pub(super) async fn inject(
        self,
        request: &mut impl Conversation,
        skills: &[&str],
    ) -> Injection {
        let mut context = RequestContext::of(request);
        (context.requested_skills).extend(skills.iter().map(|&name| name.to_owned()));
        let filter = request.filter().cloned();
        let (mut texts, messages) = user_messages(request);
        let parts = Vec::from_iter(texts.iter().map(|text| text.as_str()));
        let outcome = self.run(&parts, messages, &context, filter.as_ref()).await;
        for edits in outcome.edits.chunk_by(|a, b| a.part == b.part) {
            edits::apply(texts[edits[0].part], edits);
        }
        request.for_each_attachment(&mut |text| {
            let escapes = Vec::from_iter(edits::escapes(0, text));
            if !escapes.is_empty() {
                edits::apply(text, &escapes);
            }
        });
        outcome.injection
    }

    /// The text that the newest turn gains, which counts as delivered.
    pub(super) async fn attachment(
        self,
        request: &mut impl Conversation,
        max_bytes: usize,
    ) -> (String, Injection) {
        let context = RequestContext {
            max_bytes: Some(max_bytes),
            ..RequestContext::of(request)
        };
        let filter = request.filter().cloned();
        let (texts, messages) = user_messages(request);
        let parts = Vec::from_iter(texts.iter().map(|text| text.as_str()));
        let outcome = self.run(&parts, messages, &context, filter.as_ref()).await;
        if let Some(receipt) = outcome.receipt {
            receipt.confirm(self.store, true).await;
        }
        (outcome.attachment, outcome.injection)
    }

    /// Works out the edits to the user's texts, and records and reports them.
    pub(crate) async fn run(
        self,
        parts: &[&str],
        mut messages: Vec<UserMessage>,
        context: &RequestContext,
        filter: Option<&Filter>,
    ) -> PlannedEdits {
        let view = self.cache.view(context.tenant.as_ref(), filter);
        let stripped = Stripped::new(parts, messages.iter().map(|it| it.parts.clone()));
        let texts = stripped.parts();
        let transcript = Transcript::read(&texts, &mut messages, &self.settings.rules);
        let history = History::new(self.store, &view, &transcript, context);
        let mut past = history.read(&transcript).await;
        let planner = Planner {
            settings: self.settings,
            view: &view,
            context,
            has_unknown_start: context.has_hidden_turns && context.stored_as.is_none(),
        };
        let mut report = self.reporting.begin(&transcript, !context.is_dry_run);
        let replay = Replay {
            planner,
            transcript: &transcript,
            history: &history,
            second_opinion: self.second_opinion,
        };
        let holdings = replay.run(&mut past, &mut report).await;

        let (mut editor, mut attachment) = (Editor::new(parts, &stripped), String::new());
        for gain in &holdings.gains {
            let turn = &transcript.turns[gain.turn];
            report.add_gain(gain);
            editor.add(turn, gain, |piece| report.add_piece(gain, piece));
            if context.max_bytes.is_some() && gain.turn >= transcript.first_open {
                attachment.extend(
                    render::elements(gain, &turn.text)
                        .iter()
                        .map(|it| it.text()),
                );
            }
        }
        report.add_unmet(&context.requested_skills, &view.skills, &holdings);
        let injection = report.finish(&holdings);
        let edits = editor.finish(&transcript.turns);

        let receipt = transcript.turns.last().map(|last| {
            let mut record = past.record;
            (record.turns, record.unconfirmed_words) = (transcript.turns.len(), Some(last.digest));
            record.gains = holdings.gains;
            record.gains.retain(|gain| !gain.is_empty());
            history.receipt(record)
        });
        let is_new = transcript.has_open_turn() || !past.is_repeat;
        if let Some(receipt) = receipt.as_ref().filter(|_| is_new) {
            receipt.write(self.store).await;
        }
        PlannedEdits {
            edits,
            attachment,
            injection,
            receipt,
        }
    }
}

fn user_messages(request: &mut impl Conversation) -> (Vec<&mut String>, Vec<UserMessage>) {
    let (mut texts, mut messages) = (Vec::new(), Vec::new());
    for turn in request.user_turns() {
        let (start, (parts, following)) = (texts.len(), turn.into_parts());
        texts.extend(parts);
        let parts = start..texts.len();
        messages.push(UserMessage { parts, following });
    }
    (texts, messages)
}

/// The result of a pipeline whose journal answers at once, and which therefore never waits.
pub(crate) fn complete<T>(pipeline: impl Future<Output = T>) -> T {
    match pin!(pipeline).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("only an async journal or a second opinion waits"),
    }
}
