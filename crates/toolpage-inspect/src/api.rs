//! The routes, for a request that has borne the token.

use std::sync::Arc;

use hyper::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use toolpage_core::address::parse_web;
use toolpage_core::integers;
use toolpage_core::{Answer, Runtime, limits};
use toolpage_host::{Error, Input, Page};

use crate::export::{self, Format};
use crate::record::Caller;
use crate::{Shared, chat, picture};

/// What the routes take. Each has a few of these members.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Asked {
    page: String,
    after: Option<String>,
    url: Option<String>,
    tool: String,
    input: String,
    id: u64,
    number: u32,
    approve: bool,
    text: Option<String>,
    ids: Vec<u64>,
    format: Format,
}

pub(crate) enum Answered {
    Json(Value),
    Picture(Option<(Vec<u8>, String)>),
    Updates,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("The inspector answers only its own page.")]
    Foreign,
    #[error(
        "The address lacks the inspector's token. Run `toolpage inspect` in a terminal to get the whole of it."
    )]
    NoToken,
    #[error("There is no such route.")]
    NoSuchRoute,
    #[error("The request is over the limit of {}.", limits::size(limits::INSPECTOR_REQUEST_BYTES))]
    TooLarge,
    #[error("The request cannot be read: {0}.")]
    Unreadable(serde_json::Error),
    #[error("The input is not JSON: {0}.")]
    NotJson(serde_json::Error),
    #[error("The input cannot be sent: {0}")]
    Inexact(#[from] integers::Inexact),
    #[error("That page is no longer open.")]
    NoSuchPage,
    #[error("The page has no such tool now.")]
    NoSuchTool,
    #[error("That call is no longer kept.")]
    NoSuchCall,
    #[error("That call has a password, and the page is now at another origin. Use Edit, and type it again.")]
    OtherOrigin,
    #[error("That question is no longer open.")]
    Settled,
    #[error("This page has no browser.")]
    NoBrowser,
    #[error("None of those calls can be exported: {0}.")]
    NothingToExport(&'static str),
    #[error("There is no model. Start the inspector with --model PROVIDER:NAME.")]
    NoModel,
    #[error("The model is still at work. Wait for it, or stop it.")]
    Busy,
    #[error("A message has from 1 to {} characters.", chat::LONGEST_MESSAGE)]
    MessageLength,
    #[error(transparent)]
    Host(#[from] Error),
}

impl Refusal {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::Foreign => StatusCode::FORBIDDEN,
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::NoSuchRoute | Self::NoSuchPage | Self::NoSuchTool | Self::NoSuchCall => {
                StatusCode::NOT_FOUND
            }
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Settled | Self::Busy => StatusCode::CONFLICT,
            _ => StatusCode::BAD_REQUEST,
        }
    }
}

impl Shared {
    pub(crate) fn page(&self, handle: &str) -> Result<Page, Refusal> {
        self.board.read().page(handle).map(|shown| shown.page.clone()).ok_or(Refusal::NoSuchPage)
    }

    /// Nobody can see a masked input, so that goes only to the origin that it went to before.
    fn replay(&self, id: u64) -> Result<u64, Refusal> {
        let state = self.board.read();
        let record = state.timeline.get(id).ok_or(Refusal::NoSuchCall)?;
        let (handle, tool) = (record.page.clone(), record.tool.clone());
        let (input, only_at) = (record.exact_input(), record.is_masked().then(|| record.url.clone()));
        drop(state);
        let (now, origin) =
            (self.page(&handle)?.url(), |url: &str| parse_web(url).ok().map(|url| url.origin()));
        if only_at.is_some_and(|url| origin(&url) != origin(&now)) {
            return Err(Refusal::OtherOrigin);
        }
        self.run(&handle, &tool, Input::Json(input.ok_or(Refusal::NoSuchCall)?))
    }

    /// Starts a call of the person's own, and gives its id.
    fn run(&self, handle: &str, tool: &str, input: Input) -> Result<u64, Refusal> {
        let page = self.page(handle)?;
        // An input that was meant for the site on screen must not reach one that has just replaced it.
        let shown = self.board.read().page(handle).and_then(|shown| shown.outline.clone());
        let seen = shown.map_or_else(|| page.outline(), Ok)?;
        Ok(self.board.claim(&page.start_aside(&seen, tool, input, self.call_options()), Caller::Inspector))
    }
}

impl Asked {
    fn input(&self) -> Result<Input, Refusal> {
        let value = serde_json::from_str(&self.input).map_err(Refusal::NotJson)?;
        integers::check_past_64_bits(&self.input)?;
        Ok(Input::Json(value))
    }

    fn decision(self) -> Answer {
        if self.approve {
            Answer::Approve { by: "inspector".to_owned(), text: self.text }
        } else {
            Answer::deny()
        }
    }
}

pub(crate) async fn answer(shared: &Arc<Shared>, route: &str, body: &[u8]) -> Result<Answered, Refusal> {
    let asked: Asked = if body.is_empty() { Ok(Asked::default()) } else { serde_json::from_slice(body) }
        .map_err(Refusal::Unreadable)?;
    let (board, mut answer) = (&shared.board, json!({}));
    let page = || shared.page(&asked.page);
    let open_call = || board.read().timeline.open_call(asked.id);
    match route {
        "events" => return Ok(Answered::Updates),
        "picture" | "navigate" if page()?.outline()?.runtime == Runtime::Static => {
            return Err(Refusal::NoBrowser);
        }
        "picture" => {
            return Ok(Answered::Picture(picture::next(board, &page()?, asked.after.as_deref()).await));
        }
        "navigate" => {
            let url = asked.url.as_deref().map(parse_web).transpose().map_err(Error::from)?;
            let page = page()?;
            let place = || page.outline().ok().map(|outline| (outline.url, outline.document));
            let (before, steered) = (place(), page.steer(url.as_ref(), shared.settings.timing).await);
            if place() != before {
                board.read().page(&asked.page).into_iter().for_each(|shown| shown.visit += 1);
            }
            steered?;
        }
        "reopen" => {
            let target = shared.settings.page.as_ref().ok_or(Refusal::NoSuchRoute)?;
            if shared.host.pages().is_empty() {
                shared.host.open(target, shared.settings.timing).await?;
            }
        }
        "validate" => {
            let tools = page()?.current_tools();
            let tool = tools.iter().find(|tool| tool.name == asked.tool).ok_or(Refusal::NoSuchTool)?;
            let problem =
                asked.input().map_or_else(|refusal| Some(refusal.to_string()), |input| input.objection(tool));
            answer["problem"] = problem.into();
        }
        "run" => answer["id"] = shared.run(&asked.page, &asked.tool, asked.input()?)?.into(),
        "replay" => answer["id"] = shared.replay(asked.id)?.into(),
        "cancel" => open_call().iter().for_each(|call| call.cancel()),
        "call" => {
            answer = board.read().timeline.get(asked.id).ok_or(Refusal::NoSuchCall)?.describe(asked.id, true)
        }
        "answer" => {
            if !open_call().is_some_and(|call| call.answer(asked.number, asked.decision())) {
                return Err(Refusal::Settled);
            }
        }
        "export" => answer = json!(export::export(&board.read().timeline, &asked.ids, asked.format)?),
        "chat/send" => chat::send(shared, page()?, asked.text.unwrap_or_default())?,
        "chat/stop" => drop(chat::stop(shared).await),
        "chat/clear" => chat::clear(shared).await,
        _ => return Err(Refusal::NoSuchRoute),
    }
    Ok(Answered::Json(answer))
}
