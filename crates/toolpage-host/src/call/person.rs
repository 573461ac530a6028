//! Putting a call's questions to a person.

use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};
use toolpage_core::text::quote;
use toolpage_core::{Answer, Json, Outcome, Permission, Question, QuestionKind, Reply, Tool, limits};

use super::Progress;
use super::run::Run;
use crate::Approval;
use crate::page::{Found, Frame, State};

pub(super) const DEFINITION_CHANGED: &str = "the tool's definition changed";

/// A question that is open.
pub(super) struct Asking {
    pub asks: QuestionKind,
    since: Instant,
    answer: oneshot::Receiver<Answer>,
}

impl Asking {
    pub async fn answer(&mut self) -> Answer {
        match timeout_at(self.since + limits::APPROVAL_WAIT, &mut self.answer).await {
            Ok(Ok(answer)) => answer,
            _ => Answer::Deny {
                reason: format!("nobody answered within {} minutes", limits::APPROVAL_WAIT.as_secs() / 60),
            },
        }
    }
}

pub(super) fn denied(reason: &str) -> Reply {
    Reply::ended(Outcome::Denied, format!("the tool did not run: {reason}."))
}

pub(super) fn void(change: &str) -> Reply {
    denied(&format!("the approval is void, because {change}. Call again to ask afresh"))
}

impl Run {
    /// Opens a question. It is answered at once where the person has spoken already, or cannot be reached.
    pub(super) fn ask(&mut self, tool: &Tool, input: &Json, asks: QuestionKind) -> Asking {
        let (sender, answer) = oneshot::channel();
        let is_granted = asks.is_before_the_tool()
            && self.page().surroundings().policy.permission(tool) == Permission::Granted;
        match self.options.approval {
            _ if is_granted => drop(sender.send(Answer::approve("policy"))),
            Approval::Given => drop(sender.send(Answer::approve("--yes"))),
            Approval::Unavailable => {
                drop(sender.send(Answer::Deny { reason: "nobody could be asked".to_owned() }))
            }
            Approval::Ask => {
                self.questions += 1;
                let question = Question {
                    call: self.call.id().to_owned(),
                    number: self.questions,
                    origin: tool.origin.clone(),
                    tool: tool.name.clone(),
                    input: input.clone(),
                    asks: asks.clone(),
                };
                self.progress(Progress::Waiting(question, sender));
            }
        }
        Asking { asks, since: Instant::now(), answer }
    }

    /// Closes a question, answered or not. The time that it took is not the tool's.
    pub(super) fn stop_asking(&mut self, asking: Asking) -> QuestionKind {
        self.progress(Progress::Running);
        self.deadline += asking.since.elapsed();
        asking.asks
    }

    /// Applies the policy to a tool in a tab, and asks whether to run where that is needed.
    pub(super) async fn permit(&mut self, found: &Found, input: &Json) -> Result<(), Reply> {
        if !self.needs_approval(&found.tool)? {
            return Ok(());
        }
        let shown_at = addresses(&self.page().state(), found);
        self.ask_to_run(&found.tool, input, |state| what_changed(state, found, &shown_at)).await
    }

    /// Whether the policy wants approval before `tool` runs. A form is asked about once it is filled.
    pub(super) fn needs_approval(&self, tool: &Tool) -> Result<bool, Reply> {
        match self.page().surroundings().policy.permission(tool) {
            Permission::Free => Ok(false),
            Permission::Refused => Err(denied("it is not read-only, and this host is in read-only mode")),
            Permission::Ask if self.options.approval == Approval::Unavailable => {
                let why = if tool.waits_for_submit() {
                    "its form is for a person to submit"
                } else {
                    "it needs a person's approval"
                };
                Err(denied(&format!(
                    "{why}, and nobody can be asked here. Run the command in a terminal, or add --yes to approve it"
                )))
            }
            Permission::Ask | Permission::Granted => Ok(!tool.waits_for_submit()),
        }
    }

    /// Waits for approval, which is void as soon as `what_changed` names something.
    pub(super) async fn ask_to_run(
        &mut self,
        tool: &Tool,
        input: &Json,
        what_changed: impl FnMut(&State) -> Option<&'static str>,
    ) -> Result<(), Reply> {
        let (page, cancel) = (self.page().clone(), self.call.0.cancel.clone());
        let mut asking = self.ask(tool, input, QuestionKind::Run);
        let answer = tokio::select! {
            biased;
            change = page.until(what_changed) => Err(void(change)),
            () = cancel.cancelled() => Err(denied("it was cancelled before anyone approved it")),
            answer = asking.answer() => Ok(answer),
        };
        self.stop_asking(asking);
        self.accept(answer?).map(drop).map_err(|reason| denied(&reason))
    }

    /// Notes who approved and gives their text, or gives the reason for a refusal.
    pub(super) fn accept(&mut self, answer: Answer) -> Result<Option<String>, String> {
        match answer {
            Answer::Approve { by, text } => {
                self.approved_by = Some(by);
                Ok(text)
            }
            Answer::Deny { reason } => Err(reason),
        }
    }

    pub(super) fn answer_dialog(&mut self, asks: QuestionKind, answer: Answer) {
        let (message, default) = match asks {
            QuestionKind::Prompt { message, default } => (message, default),
            QuestionKind::Confirm { message } => (message, String::new()),
            QuestionKind::Run | QuestionKind::Submit { .. } => return,
        };
        let accepted = self.accept(answer).map(|text| text.unwrap_or(default));
        self.page().change(|state| state.dialog = None);
        self.page().tab().answer_dialog(accepted.as_deref().ok());
        if self.notes.len() < MOST_DIALOG_NOTES {
            self.notes.push(match accepted {
                Ok(_) => format!("A question from the page was accepted: {}", quote(&message)),
                Err(reason) => {
                    format!("A question from the page was dismissed, because {reason}: {}", quote(&message))
                }
            });
        }
    }
}

const MOST_DIALOG_NOTES: usize = 10;

/// Where the page and the tool's frame are. In an app, another route is another thing to act on.
pub(super) type Addresses = [Option<String>; 2];

pub(super) fn addresses(state: &State, found: &Found) -> Addresses {
    [&state.top, found.realm.frame()].map(|id| state.frames.get(id).map(|frame| frame.url.clone()))
}

/// What makes an approval of `found` void.
fn what_changed(state: &State, found: &Found, shown_at: &Addresses) -> Option<&'static str> {
    let current = state.catalog().by_name.get(&found.tool.name);
    let document = state.frames.get(found.realm.frame()).map(|frame| frame.document);
    let is_leaving = [&state.top, found.realm.frame()]
        .into_iter()
        .filter_map(|id| state.frames.get(id))
        .any(Frame::is_navigating);
    if state.gone.is_some() {
        state.gone
    } else if addresses(state, found) != *shown_at || is_leaving || document != Some(found.document) {
        Some("the page navigated")
    } else if current.is_none_or(|current| current.realm != found.realm || current.revision != found.revision)
    {
        Some(DEFINITION_CHANGED)
    } else {
        None
    }
}
