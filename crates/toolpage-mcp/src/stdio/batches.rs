//! The responses to a batch, held until they can be sent as one array.

use std::collections::HashSet;

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, JsonRpcNotification, RequestId,
    ServerJsonRpcMessage,
};

/// One line of output.
#[derive(serde::Serialize)]
#[serde(untagged)]
pub(super) enum Outgoing {
    One(Box<ServerJsonRpcMessage>),
    Batch(Vec<ServerJsonRpcMessage>),
}

/// Each method gives the line that it has made ready, if any.
#[derive(Default)]
pub(super) struct Batches(Vec<Batch>);

struct Batch {
    awaited: HashSet<RequestId>,
    responses: Vec<ServerJsonRpcMessage>,
}

impl Batches {
    pub fn open(
        &mut self,
        messages: &[ClientJsonRpcMessage],
        refusals: Vec<ServerJsonRpcMessage>,
    ) -> Option<Outgoing> {
        let ids = messages.iter().filter_map(|message| match message {
            JsonRpcMessage::Request(request) => Some(request.id.clone()),
            _ => None,
        });
        self.0.push(Batch { awaited: ids.collect(), responses: refusals });
        self.close_if_answered(self.0.len() - 1)
    }

    pub fn gather(&mut self, message: ServerJsonRpcMessage) -> Option<Outgoing> {
        let id = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let Some(index) = id.and_then(|id| self.strike_off(id)) else {
            return Some(Outgoing::One(Box::new(message)));
        };
        self.0[index].responses.push(message);
        self.close_if_answered(index)
    }

    /// A cancelled request gets no response, so its batch must not wait for one.
    pub fn heed_cancellation(&mut self, message: &ClientJsonRpcMessage) -> Option<Outgoing> {
        let JsonRpcMessage::Notification(JsonRpcNotification {
            notification: ClientNotification::CancelledNotification(cancelled),
            ..
        }) = message
        else {
            return None;
        };
        let index = self.strike_off(cancelled.params.request_id.as_ref()?)?;
        self.close_if_answered(index)
    }

    fn strike_off(&mut self, id: &RequestId) -> Option<usize> {
        self.0.iter_mut().position(|batch| batch.awaited.remove(id))
    }

    fn close_if_answered(&mut self, index: usize) -> Option<Outgoing> {
        let responses = self.0[index].awaited.is_empty().then(|| self.0.remove(index).responses)?;
        (!responses.is_empty()).then_some(Outgoing::Batch(responses))
    }
}
