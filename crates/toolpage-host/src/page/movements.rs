//! Matching the browser's navigation events to frames, and to the calls that caused them.

use tokio::time::Instant;
use toolpage_browser::FrameId;

use super::requests::Requests;
use super::{Navigation, Running, Stage, State};

impl State {
    pub fn request_navigation(&mut self, id: &FrameId, by_form: bool) {
        let is_for = |call: &Running| by_form || *id == self.top || id == call.realm.frame();
        let claimant = self.open_claim.filter(|number| self.running.get(number).is_some_and(is_for));
        self.open_claim.take_if(|_| claimant.is_some());
        let sequence = self.next_sequence();
        if let Some(frame) = self.frames.get_mut(id) {
            let mut navigation = Navigation::requested(sequence, by_form, claimant);
            match frame.navigation.take() {
                // A page that a call arrived at, and that goes straight on, is still that call's doing.
                Some(earlier) if earlier.stage == Stage::Committed => {
                    navigation.owner = claimant.or(earlier.owner)
                }
                Some(earlier) if earlier.expires().is_some() => navigation.overtaken = earlier.overtaken + 1,
                Some(earlier) => navigation.replaced = earlier.id,
                None => {}
            }
            frame.navigation = Some(navigation);
        }
    }

    /// The navigation `loader` of a frame, whichever event tells of it first.
    pub fn start_navigation(&mut self, id: &FrameId, loader: String, url: String) -> Option<&mut Navigation> {
        let current = self.frames.get_mut(id)?.navigation.as_mut();
        if current.as_ref().is_some_and(|current| current.replaced == loader) {
            return None;
        }
        let is_known = current.as_ref().is_some_and(|current| current.id == loader);
        if !is_known && !current.is_some_and(|current| current.expires().is_some() || current.start_over()) {
            // Not every browser says that a form asked for it.
            let by_form = self
                .open_claim
                .and_then(|number| self.running.get(&number))
                .is_some_and(|call| call.form.is_some());
            self.request_navigation(id, by_form);
        }
        let navigation = self.frames.get_mut(id)?.navigation.as_mut()?;
        if !is_known {
            (navigation.id, navigation.stage) = (loader, Stage::Started);
        }
        navigation.url = url;
        Some(navigation)
    }

    pub fn navigation_by_id(&mut self, loader: &str) -> Option<&mut Navigation> {
        self.frames
            .values_mut()
            .filter_map(|frame| frame.navigation.as_mut())
            .find(|navigation| navigation.id == loader)
    }

    pub fn commit(&mut self, id: &FrameId, loader: String, url: String, failed: bool) {
        if let Some(navigation) = self.start_navigation(id, loader, url.clone()) {
            navigation.stage = if failed { Stage::ErrorPage } else { Stage::Committed };
            navigation.received |= !url.starts_with("http");
        }
        self.empty_frame(id);
        self.activity += 1;
        self.documents += 1;
        if *id == self.top {
            self.requests = Requests::default();
            self.stirred = Instant::now();
        }
        if let Some(frame) = self.frames.get_mut(id) {
            frame.set_address(url);
            (frame.document, frame.committed) = (self.documents, Instant::now());
            (frame.loading, frame.permitted) = (true, None);
            let headers = frame.navigation.as_mut().map(|navigation| std::mem::take(&mut navigation.headers));
            frame.headers = headers.unwrap_or_default();
            if frame.realm.is_none() {
                "null".clone_into(&mut frame.origin);
            }
        }
    }

    /// Gives the next navigation to a call of that frame.
    pub fn claim(&mut self, frame: &FrameId, number: u64) {
        let Some(call) = self.running.get_mut(&number).filter(|call| call.realm.frame() == frame) else {
            return;
        };
        call.claimed = true;
        self.open_claim = Some(number);
        // The page's word and the browser's travel separately, so the navigation may have been reported first.
        for id in [frame, &self.top] {
            let navigation = self.frames.get_mut(id).and_then(|frame| frame.navigation.as_mut());
            if let Some(navigation) = navigation
                .filter(|navigation| navigation.stage == Stage::Started && navigation.status.is_none())
            {
                navigation.owner.get_or_insert(number);
            }
        }
    }

    pub fn is_navigation(&self, id: &str) -> bool {
        self.frames
            .values()
            .any(|frame| frame.navigation.as_ref().is_some_and(|navigation| navigation.id == id))
    }

    pub fn stop_loading(&mut self, frame: &FrameId, is_idle: bool) {
        let Some(frame) = self.frames.get_mut(frame) else { return };
        frame.loading = false;
        // One that has been answered, or has failed, ends with its own event.
        if let Some(navigation) = &mut frame.navigation
            && is_idle
            && navigation.stage == Stage::Started
            && navigation.status.is_none()
            && !navigation.received
        {
            navigation.stage = Stage::Abandoned;
        }
    }
}
