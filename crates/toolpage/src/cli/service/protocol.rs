//! The messages between a command and a host in another process: one line of JSON each way.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use toolpage_core::{Answer, Listing, Question, Reply};
use toolpage_host::{CallOptions, Input, Target, Timing};

use crate::cli::failure::Failure;
use crate::cli::settings::Settings;

/// Raised whenever a message changes. The two envelopes and [`Request::CloseAll`] never do.
pub const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Asked<R> {
    pub protocol: u32,
    pub request: R,
}

pub type AskedAnyVersion<'a> = Asked<&'a RawValue>;

#[derive(Serialize, Deserialize)]
pub enum Answered {
    Ok(Response),
    Failed(Failure),
    /// The host speaks another version, and has done nothing.
    OtherVersion {
        version: String,
        program: String,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    Open {
        target: Target,
        settings: Box<Settings>,
        timing: Timing,
        idle: Option<Duration>,
    },
    /// `named` is what the command line asks for, which has to agree with how the page was opened.
    Tools {
        page: String,
        named: Option<Box<Settings>>,
        timing: Timing,
    },
    Call {
        page: String,
        named: Option<Box<Settings>>,
        tool: String,
        input: Input,
        options: CallOptions,
    },
    /// Waits until the call ends, or has a question later than `after`. An owner that gives up cancels it.
    Await {
        call: String,
        after: u32,
        is_owner: bool,
    },
    Pages,
    Close {
        page: Option<String>,
    },
    CloseAll,
    Waiting,
    Inspector,
    Answer {
        call: String,
        number: u32,
        answer: Answer,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    Listing(Listing),
    Reply(Reply),
    Pages(Vec<OpenPage>),
    Questions(Vec<Question>),
    /// Whether the question was still open.
    Answered(bool),
    /// Its address, if the host has one.
    Inspector(Option<String>),
}

#[derive(Serialize, Deserialize)]
pub struct OpenPage {
    pub page: String,
    pub url: String,
    pub tools: usize,
}

/// Takes the one kind of response that a request has.
macro_rules! from_response {
    ($($variant:ident: $kind:ty),*) => {$(
        impl TryFrom<Response> for $kind {
            type Error = Failure;

            fn try_from(response: Response) -> Result<Self, Failure> {
                match response {
                    Response::$variant(value) => Ok(value),
                    _ => Err(Failure::unavailable("the host answered another question. Run `toolpage close --all`.")),
                }
            }
        }
    )*};
}

from_response!(Listing: Listing, Reply: Reply, Pages: Vec<OpenPage>, Questions: Vec<Question>, Answered: bool, Inspector: Option<String>);
