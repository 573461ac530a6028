//! Whether Permissions Policy lets a frame have tools. The bridge is not asked, since its word would be the page's own.

use toolpage_browser::{Realm, Tab};
use toolpage_core::permissions::{Container, Document};

use super::{Frame, Page, State};

impl Frame {
    fn as_document(&self) -> Document<'_> {
        Document { origin: &self.origin, header: self.headers.permissions.as_deref() }
    }
}

impl State {
    /// `None` while the frame's parent has yet to be decided on.
    fn permits(&self, frame: &Frame, container: &Container) -> Option<bool> {
        let is_inherited = match frame.parent.as_ref().map(|parent| self.frames.get(parent)) {
            None => true,
            Some(None) => false,
            Some(Some(parent)) => {
                parent.permitted? && parent.as_document().delegates(&parent.url, container, &frame.origin)
            }
        };
        Some(is_inherited && frame.as_document().header_allows(&frame.origin))
    }
}

impl Page {
    pub(super) fn ask_permission(&self, state: &State, realm: Realm) {
        let Some(frame) = state.frames.get(realm.frame()) else { return };
        let parent = frame.parent.as_ref().and_then(|parent| state.frames.get(parent)?.realm.clone());
        let (page, tab, document) = (self.downgrade(), self.tab().clone(), frame.document);
        tokio::spawn(async move {
            let evidence = gather(&tab, &realm, parent).await;
            let page = Page(page.upgrade()?);
            let is_current =
                |frame: &Frame| frame.realm.as_ref() == Some(&realm) && frame.document == document;
            let verdict = |state: &State| match (
                state.frames.get(realm.frame()).filter(|frame| is_current(frame) && state.gone.is_none()),
                &evidence,
            ) {
                (None, _) => Some(false),
                (_, Evidence::Verdict(is_permitted)) => Some(*is_permitted),
                (Some(frame), Evidence::Container(container)) => state.permits(frame, container),
            };
            let is_permitted = page.until(verdict).await;
            page.change(|state| {
                state.frame_of(&realm).filter(|frame| is_current(frame))?.permitted = Some(is_permitted);
                state.tools_changed();
                Some(())
            })
        });
    }
}

enum Evidence {
    Verdict(bool),
    /// The browser does not know the feature, so the rules are ours to apply.
    Container(Container),
}

async fn gather(tab: &Tab, realm: &Realm, parent: Option<Realm>) -> Evidence {
    match (tab.permits(realm, "tools").await, parent) {
        (Ok(None), None) => Evidence::Container(Container::default()),
        (Ok(None), Some(parent)) => {
            tab.container(&parent, realm.frame()).await.map_or(Evidence::Verdict(false), Evidence::Container)
        }
        (known, _) => Evidence::Verdict(matches!(known, Ok(Some(true)))),
    }
}
