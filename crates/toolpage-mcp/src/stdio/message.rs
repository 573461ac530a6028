//! A line as JSON-RPC. A request that cannot be served is refused under its own id, wherever that can be read.

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientJsonRpcMessage, ClientRequest, ErrorData, RequestId,
    ServerJsonRpcMessage,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use toolpage_core::limits;

use super::lines::Line;
use crate::batch;
use crate::unreadable::Unreadable;

#[derive(Default)]
pub(super) struct Contents {
    pub messages: Vec<ClientJsonRpcMessage>,
    pub refusals: Vec<ServerJsonRpcMessage>,
    pub is_batch: bool,
}

/// A message's members, of whatever type.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Head<'a> {
    #[serde(borrow)]
    jsonrpc: Member<'a>,
    id: Member<'a>,
    method: Member<'a>,
    params: Member<'a>,
    result: Member<'a>,
    error: Member<'a>,
}

/// Unlike an `Option`, this tells `null` from nothing.
#[derive(Default)]
struct Member<'a>(Option<&'a RawValue>);

impl<'de: 'a, 'a> Deserialize<'de> for Member<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Some(Deserialize::deserialize(deserializer)?)))
    }
}

impl Member<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }
}

impl<'a> Head<'a> {
    /// `serde` would also read an array as one.
    fn of(text: &'a str) -> Option<Self> {
        text.trim_start().starts_with('{').then(|| serde_json::from_str(text).ok())?
    }

    /// A response has an id too, but that is one of ours.
    fn is_response(&self) -> bool {
        self.method.0.is_none() && self.result.0.or(self.error.0).is_some()
    }

    fn request_id(&self) -> Option<RequestId> {
        self.id.parse().filter(|_| !self.is_response())
    }
}

pub(super) fn read(line: &Line) -> Contents {
    let mut contents = Contents::default();
    match line {
        Line::TooLong { start, end } => {
            let limit = limits::size(limits::INPUT_BYTES);
            let words = format!("The request did not run: its input is over the limit of {limit}.");
            contents.refuse(ErrorData::invalid_request(words, None), id_at_ends(start, end));
        }
        Line::Whole(bytes) => match str::from_utf8(bytes) {
            // PowerShell starts what it pipes with a byte order mark.
            Ok(text) => contents.add_line(text.trim_start_matches('\u{feff}')),
            Err(error) => {
                let id = Head::of(&String::from_utf8_lossy(bytes)).and_then(|head| head.request_id());
                contents
                    .refuse(ErrorData::parse_error(format!("Messages have to be UTF-8: {error}"), None), id);
            }
        },
    }
    contents
}

impl Contents {
    fn refuse(&mut self, error: ErrorData, id: Option<RequestId>) {
        self.refusals.push(ServerJsonRpcMessage::error(error, id));
    }

    fn add_line(&mut self, text: &str) {
        match batch::members(text.as_bytes()) {
            Some(Ok(members)) => {
                self.is_batch = true;
                members.into_iter().for_each(|member| self.add(member.get()));
            }
            Some(Err(error)) => self.refuse(error, None),
            None if text.trim_ascii().is_empty() => {}
            None => self.add(text),
        }
    }

    fn add(&mut self, text: &str) {
        let Some(head) = Head::of(text) else {
            let error = match serde_json::from_str::<&RawValue>(text) {
                Ok(_) => {
                    ErrorData::invalid_request("A message has to be an object that repeats no member.", None)
                }
                Err(error) => ErrorData::parse_error(error.to_string(), None),
            };
            return self.refuse(error, None);
        };
        let method = head.method.parse::<String>();
        if head.is_response() || (method.is_some() && head.id.0.is_none()) {
            // Neither may be answered, however malformed.
            return self.messages.extend(serde_json::from_str(text).ok());
        }
        let is_known_version = head.jsonrpc.parse::<String>().is_some_and(|version| version == "2.0");
        let (Some(id), Some(method), true) = (head.request_id(), method, is_known_version) else {
            let words =
                r#"A request needs "jsonrpc":"2.0", a method, and an id that is a string or an integer."#;
            return self.refuse(ErrorData::invalid_request(words, None), head.request_id());
        };
        let message = if method == "tools/call" {
            read_call(head.params.0.map_or("{}", RawValue::get), Unreadable::inexact(text))
                .map(|call| ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(call), id.clone()))
                .map_err(|error| ErrorData::invalid_params(error.to_string(), None))
        } else {
            serde_json::from_str(text).map_err(|error| ErrorData::invalid_request(error.to_string(), None))
        };
        match message {
            Ok(message) => self.messages.push(message),
            Err(error) => self.refuse(error, Some(id)),
        }
    }
}

fn read_call(params: &str, mark: Option<Unreadable>) -> serde_json::Result<CallToolRequest> {
    #[derive(Deserialize)]
    struct WithoutArguments {
        name: String,
        _meta: Option<rmcp::model::RequestMetaObject>,
    }
    let (mut params, mark) = match serde_json::from_str::<CallToolRequestParams>(params) {
        Ok(params) => (params, mark),
        Err(problem) => {
            let WithoutArguments { name, _meta: meta } = serde_json::from_str(params)?;
            let mut params = CallToolRequestParams::new(name);
            params.meta = meta;
            (params, Some(Unreadable::malformed(&problem)))
        }
    };
    let meta = params.meta.take();
    let mut request = CallToolRequest::new(params);
    meta.map(|meta| request.extensions.insert(meta));
    mark.map(|mark| request.extensions.insert(mark));
    Ok(request)
}

/// Only the outermost members make an object once they are cut off at a comma and given the missing brace,
/// so an `id` among the arguments is never taken for the request's.
fn id_at_ends(start: &[u8], end: &[u8]) -> Option<RequestId> {
    let leading = memchr::memchr_iter(b',', start).map(|at| [&start[..at], b"}"].concat());
    let trailing = memchr::memchr_iter(b',', end).map(|at| [b"{", &end[at + 1..]].concat());
    leading.chain(trailing).find_map(|object| Head::of(str::from_utf8(&object).ok()?)?.request_id())
}
