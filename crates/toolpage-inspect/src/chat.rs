//! A model that tries a page's tools on a person's words. Its calls wait for approval as any others do.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::Value;
use tokio::sync::MutexGuard;
use tokio_util::sync::CancellationToken;
use toolpage_core::text::clip;
use toolpage_core::{Reply, Tools};
use toolpage_eval::agent::{Agent, AgentError, Ending, Event, Toolbox};
use toolpage_eval::model::{Conversation, Flaw};
use toolpage_host::{Error, Outline, Page, lock};

use crate::Shared;
use crate::api::Refusal;
use crate::record::Caller;

pub(crate) const LONGEST_MESSAGE: usize = 20_000;
const MOST_ENTRIES: usize = 200;
const MOST_STEPS: usize = 12;

#[derive(Default)]
pub(crate) struct Chat {
    /// Held while the model is at work.
    conversation: Arc<tokio::sync::Mutex<Option<Conversation>>>,
    stop: Mutex<CancellationToken>,
}

/// As `Chat` in `api.ts`.
#[derive(Default, Serialize)]
pub(crate) struct Transcript {
    busy: bool,
    entries: VecDeque<Entry>,
    #[serde(skip)]
    pub revision: u64,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Entry {
    User { text: String },
    Model { text: String },
    Error { text: String },
    Call { id: u64 },
}

impl Shared {
    fn transcribe(&self, busy: bool, entry: Option<Entry>) {
        self.board.change(|state| {
            let transcript = &mut state.transcript;
            transcript.entries.extend(entry);
            transcript.entries.drain(..transcript.entries.len().saturating_sub(MOST_ENTRIES));
            (transcript.busy, transcript.revision) = (busy, transcript.revision + 1);
        });
    }
}

struct PageTools<'a> {
    shared: &'a Shared,
    page: Page,
    /// The page as the model was last shown it.
    seen: Outline,
}

impl Toolbox for PageTools<'_> {
    async fn tools(&mut self) -> Result<Tools, Error> {
        self.seen = self.page.outline()?;
        Ok(self.seen.tools.clone())
    }

    async fn call(&mut self, tool: &str, input: &Value) -> Reply {
        let call = self.page.start_aside(&self.seen, tool, input.clone().into(), self.shared.call_options());
        let _if_stopped = call.cancel_on_drop();
        self.shared.transcribe(true, Some(Entry::Call { id: self.shared.board.claim(&call, Caller::Chat) }));
        call.ended().await;
        let reply = call.status();
        if let Some(opened) = reply.page.as_deref().and_then(|handle| self.shared.page(handle).ok()) {
            self.page = opened;
        }
        Reply { url: Some(self.page.url()).filter(|url| *url != self.seen.url), ..reply }
    }
}

pub(crate) fn send(shared: &Arc<Shared>, page: Page, text: String) -> Result<(), Refusal> {
    shared.settings.model.as_ref().ok_or(Refusal::NoModel)?;
    if !(1..=LONGEST_MESSAGE).contains(&text.trim().chars().count()) {
        return Err(Refusal::MessageLength);
    }
    let mut conversation = shared.chat.conversation.clone().try_lock_owned().map_err(|_| Refusal::Busy)?;
    let (shared, seen, stop) = (shared.clone(), page.outline()?, CancellationToken::new());
    *lock(&shared.chat.stop) = stop.clone();
    shared.transcribe(true, Some(Entry::User { text: text.trim().to_owned() }));
    tokio::spawn(async move {
        let Some(model) = &shared.settings.model else { return };
        let agent = Agent { model, max_steps: MOST_STEPS, max_result: LONGEST_MESSAGE };
        let conversation = conversation.get_or_insert_with(|| agent.conversation());
        conversation.user_said(text.trim());
        let tell = |event: Event<'_>| {
            if let Event::Answered(answer) = event
                && !answer.text.trim().is_empty()
            {
                let text = clip(&answer.text, LONGEST_MESSAGE).into_owned();
                shared.transcribe(true, Some(Entry::Model { text }));
            }
        };
        let mut tools = PageTools { shared: &shared, page, seen };
        let ending = stop.run_until_cancelled(agent.run(conversation, &mut tools, tell)).await;
        shared.transcribe(false, ending.and_then(complaint).map(|text| Entry::Error { text }));
    });
    Ok(())
}

fn complaint(ending: Result<Ending, AgentError>) -> Option<String> {
    Some(match ending {
        Ok(Ending::Finished) => return None,
        Ok(Ending::OutOfSteps) => {
            format!("The model was stopped after {MOST_STEPS} steps. Tell it to go on.")
        }
        Ok(Ending::Flawed(Flaw::Refused)) => "The model declined to answer.".to_owned(),
        Ok(Ending::Flawed(Flaw::CutOff)) => "The model's answer was cut off at its token limit.".to_owned(),
        Ok(Ending::Flawed(Flaw::Garbled)) => "The model made a call that could not be read.".to_owned(),
        Err(error) => error.to_string(),
    })
}

/// Returns once the model has stopped.
pub(crate) async fn stop(shared: &Shared) -> MutexGuard<'_, Option<Conversation>> {
    lock(&shared.chat.stop).cancel();
    shared.chat.conversation.lock().await
}

pub(crate) async fn clear(shared: &Shared) {
    *stop(shared).await = None;
    shared.board.read().transcript.entries.clear();
    shared.transcribe(false, None);
}
