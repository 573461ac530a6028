//! A call, from its start to its one ending.

mod abort;
mod aftermath;
mod arrival;
mod data;
mod destination;
mod exchange;
mod input;
mod landing;
mod person;
mod registry;
mod run;
mod seat;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use tokio::sync::{oneshot, watch};
use tokio_util::sync::{CancellationToken, DropGuard};
use toolpage_core::{Answer, Outcome, Question, Reply, Tool, Tools};

pub use input::Input;
pub(crate) use registry::Calls;

use crate::{Approval, CallOptions, Page, random_name};

/// A call that has been started. Cloning gives another handle to the same call.
#[derive(Clone)]
pub struct Call(Arc<Shared>);

struct Shared {
    id: String,
    page: Page,
    tool: OnceLock<Arc<Tool>>,
    progress: watch::Sender<Progress>,
    cancel: CancellationToken,
    kept: AtomicBool,
    /// Someone other than the page's caller made it.
    is_aside: bool,
}

enum Progress {
    Running,
    Waiting(Question, oneshot::Sender<Answer>),
    Ended(Box<Ending>),
}

struct Ending {
    reply: Reply,
    /// The page that the call navigated or opened, and the tools that its caller knew before.
    arrived: Option<(Page, Tools)>,
}

impl Call {
    pub(crate) fn start(page: &Page, tool: &str, input: Input, options: CallOptions) -> Self {
        let calls = page.surroundings().calls.upgrade();
        let repeated =
            calls.and_then(|calls| calls.find_running(|call| call.is_repeated_by(page, tool, &input)));
        match (repeated.and_then(|call| Some((call.question()?, call))), options.approval) {
            (Some((_, pending)), Approval::Ask) => return pending,
            (Some((question, pending)), Approval::Given) if question.asks.is_before_the_tool() => {
                pending.answer(
                    question.number,
                    Answer::Deny {
                        reason: "the same call was made again with --yes, and that one runs instead"
                            .to_owned(),
                    },
                );
            }
            _ => {}
        }
        Self::launch(page, tool, input, options, None)
    }

    /// `aside` is the origin that is meant, where that need not be the one that the page's caller was told of.
    pub(crate) fn launch(
        page: &Page,
        tool: &str,
        input: Input,
        options: CallOptions,
        aside: Option<Arc<str>>,
    ) -> Self {
        let call = Self(Arc::new(Shared {
            id: random_name(16),
            page: page.clone(),
            tool: OnceLock::new(),
            progress: watch::Sender::new(Progress::Running),
            cancel: CancellationToken::new(),
            kept: AtomicBool::new(false),
            is_aside: aside.is_some(),
        }));
        let meant_site = aside.unwrap_or_else(|| page.told_site());
        tokio::spawn(run::Run::new(call.clone(), tool, input, options, meant_site).finish());
        call
    }

    /// A caller that was told `pending` and asks again means the same call. Two would be approved, and run, twice.
    fn is_repeated_by(&self, page: &Page, tool: &str, input: &Input) -> bool {
        let is_same =
            |tool: &Tool, question: Question| input.check(tool).is_ok_and(|input| input == question.input);
        self.is_kept()
            && self.page().handle() == page.handle()
            && self
                .tool()
                .filter(|found| found.name == tool)
                .zip(self.question())
                .is_some_and(|(tool, question)| is_same(tool, question))
    }

    /// Its id, which cannot be guessed.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The page that it was made on.
    pub fn page(&self) -> &Page {
        &self.0.page
    }

    /// The tool, once it has been found.
    pub fn tool(&self) -> Option<&Arc<Tool>> {
        self.0.tool.get()
    }

    /// Aborts the tool's signal and ends the call, unless it has ended.
    pub fn cancel(&self) {
        self.0.cancel.cancel();
    }

    /// Cancels the call if the guard is dropped before it is disarmed.
    pub fn cancel_on_drop(&self) -> DropGuard {
        self.0.cancel.clone().drop_guard()
    }

    /// Says that the caller will come back for its result, which is then kept in preference to others.
    pub fn keep(&self) {
        self.0.kept.store(true, Ordering::Relaxed);
    }

    fn is_kept(&self) -> bool {
        self.0.kept.load(Ordering::Relaxed)
    }

    /// What it asks of a person now.
    pub fn question(&self) -> Option<Question> {
        match &*self.0.progress.borrow() {
            Progress::Waiting(question, _) => Some(question.clone()),
            _ => None,
        }
    }

    /// Gives a person's answer to question `number`. Returns false if that question is no longer open.
    ///
    /// Only a person's own decision may be passed here: never an agent's, and never a page's.
    pub fn answer(&self, number: u32, answer: Answer) -> bool {
        self.0.progress.send_if_modified(|progress| match std::mem::replace(progress, Progress::Running) {
            Progress::Waiting(question, sender) if question.number == number => sender.send(answer).is_ok(),
            other => {
                *progress = other;
                false
            }
        })
    }

    /// Waits until it ends or needs a person, and gives [`Call::reply`].
    pub async fn next(&self) -> Reply {
        self.moved_on(0).await;
        self.reply()
    }

    /// How it stands, for someone other than its caller: the page's news are left untold.
    pub fn status(&self) -> Reply {
        match &*self.0.progress.borrow() {
            Progress::Ended(ending) => ending.reply.clone(),
            Progress::Waiting(question, _) => Reply::pending(self.id(), Some(question.clone())),
            Progress::Running => Reply::pending(self.id(), None),
        }
    }

    /// How it stands, with the page's news, which then count as told.
    pub fn reply(&self) -> Reply {
        let mut reply = self.status();
        let arrived = match &*self.0.progress.borrow() {
            Progress::Ended(ending) if reply.outcome != Outcome::Pending => ending.arrived.clone(),
            _ => None,
        };
        if reply.outcome == Outcome::Pending {
            self.keep();
        }
        if let Some((page, before)) = arrived.filter(|(page, _)| !page.is_closed()) {
            let news = page.news();
            let changed = Some(page.current_tools()).filter(|tools| *tools != before);
            (reply.url, reply.tools) = (Some(page.url()), news.tools.or(changed));
            if reply.page.is_some() {
                reply.tools = Some(page.current_tools());
            }
        } else {
            let news = self.page().news();
            (reply.url, reply.tools) = (news.url, news.tools);
        }
        reply
    }

    /// Waits until it has ended or has a question later than `number`, and tells nothing.
    pub async fn moved_on(&self, number: u32) {
        let is_new = |progress: &Progress| match progress {
            Progress::Running => false,
            Progress::Waiting(question, _) => question.number > number,
            Progress::Ended(_) => true,
        };
        let _ = self.0.progress.subscribe().wait_for(is_new).await;
    }

    /// Waits until it has ended.
    pub async fn ended(&self) {
        self.moved_on(u32::MAX).await;
    }
}
