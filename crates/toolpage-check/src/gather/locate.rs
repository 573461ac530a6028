//! Gives what a frame reported the places in the source that its author would look at.

use super::Library;
use crate::evidence::{FrameEvidence, Place};
use crate::seen::{Element, Form};

/// Parts of the addresses of scripts that a site's author did not write.
const LIBRARIES: [&str; 5] = ["polyfill", "node_modules", "mcp-b", "/vendor", "/.vite/deps/"];

/// What a script has if it uses an older shape only where the browser offers it.
fn alternatives(shape: &str) -> &'static [&'static str] {
    match shape {
        "navigator.modelContext" | "window.modelContext" => {
            &["document.modelContext", "document).modelContext", "document?.modelContext"]
        }
        "provideContext" | "clearContext" => &["registerTool"],
        "unregisterTool" => &["AbortController"],
        "toolactivated on window" => &["modelContext.addEventListener", "modelContext?.addEventListener"],
        "toolcancel on window" => alternatives("toolactivated on window"),
        _ => &[],
    }
}

fn is_own(place: &&Place) -> bool {
    !LIBRARIES.iter().any(|sign| place.url.contains(sign))
}

/// The innermost call that is in no library, or else the outermost.
pub fn own_call(stack: &[Place]) -> Option<Place> {
    stack.iter().find(is_own).or(stack.last()).cloned()
}

impl Library<'_> {
    /// Makes the places in `frame` more exact. Its tools may be defined in one of the `manifests`.
    pub(super) async fn locate(&self, frame: &mut FrameEvidence, manifests: &[String]) {
        let (url, seen) = (&frame.audit.url, &mut frame.seen);
        let mut files: Vec<&str> = manifests.iter().chain(&seen.scripts).map(String::as_str).collect();
        files.push(url);
        for registration in &mut seen.registrations {
            let (name, stack) = (&registration.name, &registration.stack);
            let in_stack: Vec<_> = stack.iter().map(|call| &*call.url).collect();
            let found = match self.call_naming(stack, name).await {
                Some(call) => Some(call),
                None => self.definition(&[in_stack, files.clone()].concat(), name).await,
            };
            found.into_iter().for_each(|place| registration.place = place);
        }
        for shape in &mut seen.shapes {
            let signs = alternatives(&shape.shape);
            if let Some(source) = self.read(&shape.place.url).await {
                shape.has_alternative = signs.iter().any(|sign| source.text.contains(sign));
            }
        }
        for form in &mut seen.forms {
            self.locate_form(form, url, &files).await;
        }
        for Element { locator, .. } in
            [&mut seen.security_policies, &mut seen.trial_tokens, &mut seen.iframes].into_iter().flatten()
        {
            if let Some(place) = self.read(url).await.and_then(|page| page.tag(locator)) {
                locator.place = place;
            }
        }
    }

    /// The call that has the tool's name written in it. This sees through a page's own wrappers.
    async fn call_naming(&self, stack: &[Place], name: &str) -> Option<Place> {
        for call in stack {
            if self.read(&call.url).await.is_some_and(|source| source.names(call, name)) {
                return Some(call.clone());
            }
        }
        None
    }

    /// A loop or a framework's hook registers a tool far from where it is written.
    async fn definition(&self, files: &[&str], name: &str) -> Option<Place> {
        for file in files {
            if let Some(place) = self.read(file).await.and_then(|source| source.definition(name)) {
                return Some(place);
            }
        }
        None
    }

    async fn locate_form(&self, form: &mut Form, url: &str, files: &[&str]) {
        let page = self.read(url).await;
        let mut found = page.as_ref().and_then(|page| page.tag(&form.locator));
        if let (None, Some(name)) = (&found, &form.name) {
            found = self.definition(files, name).await;
        }
        found.into_iter().for_each(|place| form.locator.place = place);
        for control in &mut form.controls {
            let tag = page.as_ref().and_then(|page| page.tag(&control.locator));
            control.locator.place = tag.unwrap_or_else(|| form.locator.place.clone());
        }
    }
}
