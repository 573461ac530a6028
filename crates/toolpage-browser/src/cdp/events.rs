//! Turns the protocol's events into ours. Only the fields that we use are typed.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use toolpage_core::json::parse_lossy;

use super::console;
use crate::link::{Link, Notice, SessionId};
use crate::write_guard::is_write;
use crate::{DialogKind, Event, FrameId, Gate, Passage, Realm, RequestKind, WriteGuard};

/// A session's live realms, by the number that its events use.
pub(super) type Realms = HashMap<i64, Realm>;

/// The events that we read. A page can cause others at any rate and size, so they are not even decoded.
const READ: [&str; 25] = [
    "Runtime.bindingCalled",
    "Runtime.executionContextCreated",
    "Runtime.executionContextDestroyed",
    "Runtime.executionContextsCleared",
    "Network.requestWillBeSent",
    "Network.responseReceived",
    "Network.loadingFinished",
    "Network.loadingFailed",
    "Network.webSocketCreated",
    "Network.webTransportCreated",
    "Fetch.requestPaused",
    "Page.frameAttached",
    "Page.frameSubtreeWillBeDetached",
    "Page.frameDetached",
    "Page.frameRequestedNavigation",
    "Page.frameStartedNavigating",
    "Page.frameNavigated",
    "Page.navigatedWithinDocument",
    "Page.frameStoppedLoading",
    "Page.javascriptDialogOpening",
    "Page.javascriptDialogClosed",
    "Page.windowOpen",
    "Target.attachedToTarget",
    "Target.detachedFromTarget",
    "Inspector.targetCrashed",
];

/// Read too, where errors are to be reported.
const CONSOLE: [&str; 2] = ["Runtime.consoleAPICalled", "Runtime.exceptionThrown"];

pub(crate) fn is_noise(method: &[u8], reports_errors: bool) -> bool {
    !READ.iter().chain(CONSOLE.iter().filter(|_| reports_errors)).any(|read| method == read.as_bytes())
}

/// The members of all the events below. Each event has a few of them.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Params {
    frame_id: Option<FrameId>,
    parent_frame_id: Option<FrameId>,
    frame: Option<Frame>,
    loader_id: String,
    url: String,
    reason: String,
    disposition: String,
    navigation_type: String,
    context: Option<Context>,
    execution_context_id: i64,
    execution_context_unique_id: String,
    payload: String,
    result: bool,
    request_id: String,
    request: Option<Request>,
    response: Option<Response>,
    #[serde(rename = "type", alias = "resourceType")]
    kind: String,
    error_text: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    id: FrameId,
    loader_id: String,
    url: String,
    #[serde(default)]
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    id: i64,
    unique_id: String,
    origin: String,
    aux_data: ContextOwner,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextOwner {
    is_default: bool,
    frame_id: FrameId,
}

#[derive(Deserialize)]
struct Request {
    url: String,
    method: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    status: u16,
    mime_type: String,
    #[serde(rename = "remoteIPAddress", default)]
    server: String,
    #[serde(default)]
    headers: HashMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Dialog {
    #[serde(rename = "type")]
    kind: DialogKind,
    message: String,
    #[serde(default)]
    default_prompt: String,
}

pub(super) fn translate(
    notice: &Notice<'_>,
    session: &SessionId,
    realms: &mut Realms,
    link: &Arc<Link>,
) -> Option<Vec<Event>> {
    let (domain, name) = notice.method.split_once('.')?;
    let params = || parse_lossy::<Params>(notice.params).ok();
    let event = match (domain, name) {
        ("Runtime", "executionContextsCleared") => {
            return Some(realms.drain().map(|(_, realm)| Event::RealmGone { realm }).collect());
        }
        ("Runtime", "consoleAPICalled") => console::logged(&parse_lossy(notice.params).ok()?)?,
        ("Runtime", "exceptionThrown") => console::thrown(&parse_lossy(notice.params).ok()?),
        ("Runtime", _) => runtime(name, params()?, session, realms)?,
        ("Page", "javascriptDialogOpening") => {
            let Dialog { kind, message, default_prompt } = parse_lossy(notice.params).ok()?;
            Event::DialogOpened { kind, message, default: default_prompt }
        }
        ("Page", _) => page(name, params()?)?,
        ("Network", _) => network(name, params()?)?,
        ("Fetch", "requestPaused") => {
            let Params { frame_id, request_id, request, kind, .. } = params()?;
            let (link, session) = (link.clone(), session.clone());
            let gate = Gate::new(move |passage| let_go(&link, Some(&session), &request_id, passage));
            Event::RequestHeld { frame: frame_id?, url: request?.url, is_document: kind == "Document", gate }
        }
        _ => return None,
    };
    Some(vec![event])
}

fn let_go(link: &Link, session: Option<&SessionId>, request: &str, passage: Passage) {
    let fail = |reason| ("Fetch.failRequest", json!({"requestId": request, "errorReason": reason}));
    let (method, params) = match passage {
        Passage::Open => ("Fetch.continueRequest", json!({"requestId": request})),
        Passage::Cancelled => fail("Aborted"),
        Passage::Blocked => fail("BlockedByClient"),
    };
    link.send(session, method, params);
}

/// Decides on a request that the browser as a whole has held.
pub(super) fn screen(params: &str, guard: &WriteGuard, link: &Link) -> Option<()> {
    let Params { request_id, request, .. } = parse_lossy(params).ok()?;
    let is_admitted = request.is_some_and(|Request { url, method }| guard.admits(&method, &url));
    let_go(link, None, &request_id, if is_admitted { Passage::Open } else { Passage::Cancelled });
    Some(())
}

/// The frames in a reply to `Page.getFrameTree`, parents first.
pub(super) fn existing_frames(reply: &str) -> Vec<Event> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Tree {
        frame: Frame,
        #[serde(default)]
        child_frames: Vec<Tree>,
    }
    let mut waiting =
        Vec::from_iter(parse_lossy::<HashMap<String, Tree>>(reply).unwrap_or_default().remove("frameTree"));
    let mut events = Vec::new();
    while let Some(Tree { frame, child_frames }) = waiting.pop() {
        let added =
            |child: &Tree| Event::FrameAdded { frame: child.frame.id.clone(), parent: frame.id.clone() };
        events.extend(child_frames.iter().map(added));
        events.push(Event::FrameFound { frame: frame.id, url: frame.url + &frame.url_fragment });
        waiting.extend(child_frames);
    }
    events
}

fn runtime(name: &str, params: Params, session: &SessionId, realms: &mut Realms) -> Option<Event> {
    Some(match name {
        "executionContextCreated" => {
            let context = params.context.filter(|context| context.aux_data.is_default)?;
            let realm = Realm::new(session.clone(), context.aux_data.frame_id, context.unique_id);
            realms.insert(context.id, realm.clone());
            let is_opaque = matches!(&*context.origin, "://" | "");
            Event::RealmCreated { realm, origin: if is_opaque { "null".to_owned() } else { context.origin } }
        }
        "executionContextDestroyed" => {
            let is_meant =
                |_: &i64, realm: &mut Realm| realm.0.unique_id == params.execution_context_unique_id;
            Event::RealmGone { realm: realms.extract_if(is_meant).next()?.1 }
        }
        "bindingCalled" => {
            Event::Message { realm: realms.get(&params.execution_context_id)?.clone(), text: params.payload }
        }
        _ => return None,
    })
}

fn page(name: &str, params: Params) -> Option<Event> {
    let Params { frame_id: frame, url, .. } = params;
    let stays_in_document = matches!(&*params.navigation_type, "sameDocument" | "historySameDocument");
    Some(match name {
        "frameAttached" => Event::FrameAdded { frame: frame?, parent: params.parent_frame_id? },
        // A frame in another process runs on for a moment, and its requests fail before it is said to be detached.
        "frameSubtreeWillBeDetached" => Event::FrameRemoved { frame: frame? },
        // A swap moves the frame to another process, and it lives on there.
        "frameDetached" if params.reason != "swap" => Event::FrameRemoved { frame: frame? },
        "frameRequestedNavigation"
            if params.disposition == "currentTab" && !url.starts_with("javascript:") =>
        {
            Event::NavigationRequested { frame: frame?, by_form: params.reason.starts_with("formSubmission") }
        }
        "frameStartedNavigating" if !stays_in_document => {
            Event::NavigationStarted { frame: frame?, id: params.loader_id, url }
        }
        "frameNavigated" => {
            let Frame { id, loader_id, url, url_fragment, unreachable_url } = params.frame?;
            let failed = unreachable_url.is_some();
            Event::Committed {
                frame: id,
                id: loader_id,
                url: unreachable_url.unwrap_or(url + &url_fragment),
                failed,
            }
        }
        "navigatedWithinDocument" => Event::AddressChanged { frame: frame?, url },
        "frameStoppedLoading" => Event::LoadingStopped { frame: frame?, is_idle: true },
        "javascriptDialogClosed" => Event::DialogClosed { accepted: params.result },
        "windowOpen" => Event::PopupRequested,
        _ => return None,
    })
}

fn network(name: &str, params: Params) -> Option<Event> {
    let id = params.request_id;
    Some(match name {
        // A worker's own script has no loader, and ends in a session that we do not follow.
        "requestWillBeSent" if params.loader_id.is_empty() || params.kind == "EventSource" => {
            Event::ChannelOpened
        }
        "requestWillBeSent" => {
            let kind = match &*params.kind {
                "Document" => RequestKind::Document,
                "Script" => RequestKind::Script,
                "Fetch" | "Ping" => RequestKind::Fetch,
                "XHR" => RequestKind::Xhr,
                _ => return None,
            };
            let Request { url, method } = params.request?;
            Event::Request { frame: params.frame_id, id, kind, url, is_write: is_write(&method) }
        }
        "responseReceived" => {
            let Response { status, mime_type, server, headers } = params.response?;
            Event::Response {
                id,
                status,
                media_type: mime_type,
                server: server.trim_matches(['[', ']']).parse().ok(),
                headers: headers.into_iter().collect(),
            }
        }
        "loadingFinished" | "loadingFailed" => Event::RequestEnded { id, error: params.error_text },
        "webSocketCreated" | "webTransportCreated" => Event::ChannelOpened,
        _ => return None,
    })
}
