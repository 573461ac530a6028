//! Commands and their replies. Closing the link, or a session, fails whatever waits on it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use toolpage_core::json::parse_lossy;
use toolpage_core::limits;

use crate::{Error, Sent, lock};

/// The largest result, after the browser has widened or escaped every character of it.
pub(crate) const LONGEST_MESSAGE: usize = 3 * limits::RESULT_BYTES + (64 << 10);

/// What a command belongs to, and fails with: a session in CDP, and a realm in BiDi.
pub(crate) type SessionId = Arc<str>;

type Deliver = Box<dyn FnOnce(Result<&str, Error>) + Send>;

pub(crate) struct Link {
    outgoing: UnboundedSender<Value>,
    /// Only CDP is told of a command's session.
    pub is_cdp: bool,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    last_id: i32,
    closed: bool,
    commands: HashMap<i32, (Option<SessionId>, Deliver)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<i32>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    method: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    session_id: Option<&'a str>,
}

/// CDP has an error's words inside it, and BiDi beside it. They may quote a page, lone surrogates and all.
fn refusal(error: &RawValue, beside: Option<&RawValue>) -> Error {
    #[derive(Deserialize)]
    struct Described {
        message: String,
    }
    let words = match beside {
        Some(words) => parse_lossy(words.get()),
        None => parse_lossy(error.get()).map(|Described { message }| message),
    };
    Error::Refused(words.unwrap_or_default())
}

/// A message that is not a reply.
pub(crate) struct Notice<'a> {
    pub session: Option<&'a str>,
    pub method: &'a str,
    pub params: &'a str,
}

/// Forgets a command whose caller has stopped waiting.
struct Slot(Arc<Link>, i32);

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.waiting().commands.remove(&self.1);
    }
}

impl Link {
    pub fn new(is_cdp: bool) -> (Arc<Self>, UnboundedReceiver<Value>) {
        let (outgoing, receiver) = unbounded_channel();
        (Arc::new(Self { outgoing, is_cdp, waiting: Mutex::default() }), receiver)
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        lock(&self.waiting)
    }

    fn dispatch(
        &self,
        session: Option<&SessionId>,
        method: &str,
        params: Value,
        deliver: Option<Deliver>,
    ) -> i32 {
        let mut waiting = self.waiting();
        // The protocol's ids are 32-bit.
        waiting.last_id = waiting.last_id % i32::MAX + 1;
        let id = waiting.last_id;
        let members = [("id", id.into()), ("method", method.into()), ("params", params)];
        let command = members
            .into_iter()
            .chain(session.filter(|_| self.is_cdp).map(|session| ("sessionId", Value::from(&**session))))
            .collect();
        if !waiting.closed
            && self.outgoing.send(command).is_ok()
            && let Some(deliver) = deliver
        {
            waiting.commands.insert(id, (session.cloned(), deliver));
        }
        id
    }

    /// Sends a command whose reply does not matter.
    pub fn send(&self, session: Option<&SessionId>, method: &str, params: Value) {
        self.dispatch(session, method, params, None);
    }

    /// Sends a command whose reply is handled in its place among the events.
    pub fn send_then(&self, session: &SessionId, method: &str, handle: impl FnOnce(&str) + Send + 'static) {
        let params = Value::Object(serde_json::Map::new());
        self.dispatch(Some(session), method, params, Some(Box::new(|reply| drop(reply.map(handle)))));
    }

    /// Sends a command now, and returns its reply to wait for.
    pub fn request<T: DeserializeOwned + Send + 'static>(
        self: &Arc<Self>,
        session: Option<&SessionId>,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<T, Error>> + use<T> {
        let (sender, receiver) = oneshot::channel();
        let deliver: Deliver = Box::new(move |reply| {
            let parse = |text| parse_lossy(text).map_err(|error| Error::Refused(error.to_string()));
            let _ = sender.send(reply.and_then(parse));
        });
        let slot = Slot(self.clone(), self.dispatch(session, method, params, Some(deliver)));
        async move {
            let _slot = slot;
            receiver.await.unwrap_or(Err(Error::Gone))
        }
    }

    /// Sends a command now, of which only success matters.
    pub fn order(self: &Arc<Self>, session: Option<&SessionId>, method: &str, params: Value) -> Sent<()> {
        let reply = self.request::<IgnoredAny>(session, method, params);
        Box::pin(async { reply.await.map(drop) })
    }

    /// Takes one message from the browser. A reply goes to its caller; anything else is returned.
    pub fn receive<'a>(&self, message: &'a [u8]) -> Option<Notice<'a>> {
        let incoming: Incoming<'a> = serde_json::from_slice(message).ok()?;
        let Some(id) = incoming.id else {
            let params = incoming.params.map_or("{}", RawValue::get);
            return Some(Notice { session: incoming.session_id, method: incoming.method?, params });
        };
        let (_, deliver) = self.waiting().commands.remove(&id)?;
        deliver(match incoming.error {
            Some(error) => Err(refusal(error, incoming.message)),
            None => Ok(incoming.result.map_or("{}", RawValue::get)),
        });
        None
    }

    pub fn fail_session(&self, session: &str) {
        self.waiting().commands.retain(|_, (owner, _)| owner.as_deref() != Some(session));
    }

    pub fn close(&self) {
        let mut waiting = self.waiting();
        waiting.closed = true;
        waiting.commands.clear();
    }

    pub fn is_closed(&self) -> bool {
        self.waiting().closed
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_refusal_reaches_its_caller_whatever_it_quotes() {
        for reply in [
            r#"{"id":1,"error":{"code":-32000,"message":"no \ud83d"}}"#,
            r#"{"type":"error","id":1,"error":"unknown error","message":"no \ud83d","stacktrace":""}"#,
        ] {
            let (link, _outgoing) = Link::new(true);
            let sent = link.order(None, "any", Value::Null);
            link.receive(reply.as_bytes());
            assert!(
                matches!(sent.now_or_never(), Some(Err(Error::Refused(words))) if words == "no \u{fffd}")
            );
        }
    }
}
