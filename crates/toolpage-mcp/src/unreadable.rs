//! Arguments that `rmcp` would refuse or change. They still make a call, so that it ends as `invalid`.

use hyper::http::request::Parts;
use serde::Deserialize;
use serde_json::value::RawValue;
use toolpage_core::{integers, limits};

use crate::server::Context;

/// Marks a `tools/call`, with the reason.
#[derive(Clone)]
pub(crate) struct Unreadable(pub String);

impl Unreadable {
    pub fn malformed(problem: &serde_json::Error) -> Self {
        Self(format!(
            "the arguments have to be a JSON object of well-formed text, within the depth limit of {} levels: {problem}",
            limits::DEPTH
        ))
    }

    /// The mark for a request whose arguments have an integer that would be rounded. Its id and `_meta` may have one.
    pub fn inexact(request: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Request<'a> {
            #[serde(borrow)]
            params: Params<'a>,
        }
        #[derive(Deserialize)]
        struct Params<'a> {
            #[serde(borrow)]
            arguments: &'a RawValue,
        }
        integers::check(request).err()?;
        let Request { params } = serde_json::from_str(request).ok()?;
        Some(Self(integers::check(params.arguments.get()).err()?.to_string()))
    }

    /// Over HTTP, the mark travels with the request's head.
    pub fn of(context: &Context) -> Option<&Self> {
        context.extensions.get().or_else(|| context.extensions.get::<Parts>()?.extensions.get())
    }
}
