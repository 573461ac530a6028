//! Turns BiDi's network events into ours.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::text;
use crate::event::ABORTED;
use crate::link::Link;
use crate::write_guard::is_write;
use crate::{Event, FrameId, Gate, Passage, RequestKind};

pub(super) fn gate(link: &Arc<Link>, params: &Value) -> Option<Gate> {
    let (link, request) = (link.clone(), json!({"request": params["request"]["request"]}));
    let decide = move |passage| {
        link.send(
            None,
            if passage == Passage::Open { "network.continueRequest" } else { "network.failRequest" },
            request,
        )
    };
    (params["isBlocked"] == true).then(|| Gate::new(decide))
}

/// A `BytesValue`, which is in base64 unless it is UTF-8.
fn bytes_text(bytes: &Value) -> String {
    let value = text(&bytes["value"]);
    if bytes["type"] != "base64" {
        return value;
    }
    String::from_utf8_lossy(&BASE64_STANDARD.decode(value).unwrap_or_default()).into_owned()
}

pub(super) fn translate(name: &str, params: &Value, frame: &FrameId, gate: Option<Gate>) -> Vec<Event> {
    let (request, response) = (&params["request"], &params["response"]);
    let is_document = params["navigation"].is_string();
    let id = text(if is_document { &params["navigation"] } else { &request["request"] });
    let headers = || {
        response["headers"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|header| (text(&header["name"]), bytes_text(&header["value"])))
    };
    let status =
        response["status"].as_u64().and_then(|status| u16::try_from(status).ok()).unwrap_or_default();
    match name {
        "beforeRequestSent" => {
            let kind = match (request["destination"].as_str(), request["initiatorType"].as_str()) {
                _ if is_document => Some(RequestKind::Document),
                (Some("script"), _) => Some(RequestKind::Script),
                (_, Some("fetch" | "beacon")) => Some(RequestKind::Fetch),
                (_, Some("xmlhttprequest")) => Some(RequestKind::Xhr),
                _ => None,
            };
            let (url, is_write) =
                (text(&request["url"]), is_write(request["method"].as_str().unwrap_or_default()));
            let is_channel = url.starts_with("ws")
                || matches!(request["destination"].as_str(), Some("" | "worker" | "sharedworker"));
            let sent = match kind {
                Some(kind) => {
                    Some(Event::Request { frame: Some(frame.clone()), id, kind, url: url.clone(), is_write })
                }
                None => is_channel.then_some(Event::ChannelOpened),
            };
            sent.into_iter()
                .chain(gate.map(|gate| Event::RequestHeld { frame: frame.clone(), url, is_document, gate }))
                .collect()
        }
        // Each step of a redirect is reported whole, and only the last one counts.
        _ if matches!(status, 301..=303 | 307 | 308)
            && headers().any(|(name, _)| name.eq_ignore_ascii_case("location")) =>
        {
            Vec::new()
        }
        "responseStarted" => {
            vec![Event::Response {
                id,
                status,
                media_type: text(&response["mimeType"]),
                server: None,
                headers: headers().collect(),
            }]
        }
        "responseCompleted" => vec![Event::RequestEnded { id, error: None }],
        _ => {
            let code = text(&params["errorText"]);
            let is_aborted =
                matches!(&*code, "NS_BINDING_ABORTED" | "NS_ERROR_ABORT" | "NS_BINDING_CANCELLED_OLD_LOAD");
            vec![Event::RequestEnded { id, error: Some(if is_aborted { ABORTED.to_owned() } else { code }) }]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_in_base64_is_read() {
        let value = json!({"type": "base64", "value": BASE64_STANDARD.encode(b"tools=(), x=\"\xe9\"")});
        let params =
            json!({"response": {"status": 200, "headers": [{"name": "Permissions-Policy", "value": value}]}});
        let events = translate("responseStarted", &params, &"frame".into(), None);
        let [Event::Response { headers, .. }] = &events[..] else { panic!("{events:?}") };
        assert_eq!(headers.permissions.as_deref(), Some("tools=(), x=\"\u{fffd}\""));
    }
}
