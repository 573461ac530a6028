//! Applying the policy to a request before it is sent.

use toolpage_browser::{FrameId, Gate, Passage};
use toolpage_core::address::{AddressError, origin_of};
use url::Url;

use super::State;

pub(super) fn guard(state: &mut State, frame: &FrameId, url: &str, is_document: bool, gate: Gate) {
    let kept_to = state.kept_to.as_ref().filter(|_| is_document && *frame == state.top);
    let verdict = match Url::parse(url) {
        Ok(url) if kept_to.is_some_and(|origin| *origin != origin_of(&url)) => {
            Err(AddressError::NotAllowed(origin_of(&url)))
        }
        Ok(url) if is_document => state.policy.check_url(&url),
        Ok(url) => state.policy.check_request(&url),
        Err(_) => Err(AddressError::NotWeb(url.to_owned())),
    };
    if let Some(navigation) =
        state.frames.get_mut(frame).and_then(|frame| frame.navigation.as_mut()).filter(|_| is_document)
    {
        navigation.refusal = verdict.clone().err();
    }
    match verdict {
        Ok(()) => gate.decide(Passage::Open),
        Err(refusal) => {
            // A page may be waiting for a frame's `load`, which only an error page brings.
            gate.decide(if *frame == state.top { Passage::Cancelled } else { Passage::Blocked });
            if is_document && *frame == state.top {
                state.note_all(&format!("A navigation was stopped: {refusal}"));
            }
        }
    }
}
