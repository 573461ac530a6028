//! The evidence of one open page.

use std::collections::HashMap;

use toolpage_core::claims::{header_links, leads_to_manifest};
use toolpage_core::json::parse_lossy;
use toolpage_core::names::own_name;
use toolpage_core::{Kind, Tool};
use toolpage_host::{AuditStep, FrameAudit, Page, Timing};
use url::Url;

use super::Library;
use super::locate::own_call;
use crate::evidence::{FrameEvidence, PageEvidence, Place, Registered};
use crate::seen::Seen;

fn whole_file(url: &str) -> Place {
    Place { url: url.to_owned(), ..Place::default() }
}

impl FrameEvidence {
    fn read(mut audit: FrameAudit) -> Option<Self> {
        let mut seen: Seen = parse_lossy(&audit.claim.take()?).ok()?;
        let or_frame = |place: Option<Place>| place.unwrap_or_else(|| whole_file(&audit.url));
        seen.registrations.iter_mut().for_each(|each| each.place = or_frame(own_call(&each.stack)));
        seen.shapes
            .iter_mut()
            .chain(&mut seen.listeners)
            .for_each(|each| each.place = or_frame(own_call(&each.stack)));
        seen.forms.iter_mut().for_each(|form| form.locator.place = whole_file(&audit.url));
        Some(Self { audit, seen })
    }

    fn manifests(&self) -> Vec<String> {
        let linked = self.seen.relations.iter().filter(|(rel, _)| leads_to_manifest(rel));
        let in_header = self.audit.headers.link.iter().flat_map(|header| header_links(header));
        let resolve = |href: &str| Some(Url::parse(&self.audit.url).ok()?.join(href).ok()?.into());
        linked.map(|(_, href)| &**href).chain(in_header).filter_map(resolve).collect()
    }
}

impl PageEvidence {
    /// Looks at a page of an [auditing](toolpage_host::Host::auditing) host as it is now, and calls no tool.
    ///
    /// `None` if the page does not answer. Places come from stacks until [`PageEvidence::locate`].
    pub async fn of(page: &Page, timing: Timing) -> Option<Self> {
        let audits = page.audit(AuditStep::Report, timing).await;
        let frames: Vec<_> = audits.into_iter().filter_map(FrameEvidence::read).collect();
        let top = frames.first().filter(|frame| frame.audit.is_top)?;
        let url = top.audit.url.clone();
        let registered = |tool| Registered { tool, place: whole_file(&url) };
        let tools = page.current_tools().iter().cloned().map(registered).collect();
        let mut evidence = Self { tools, manifests: top.manifests(), url, frames };
        evidence.place_tools();
        Some(evidence)
    }

    /// Reads the page's source, to find its forms and to see through the code that registers its tools.
    pub async fn locate(&mut self, library: &Library<'_>) {
        for frame in &mut self.frames {
            library.locate(frame, &self.manifests).await;
        }
        self.place_tools();
    }

    fn place_tools(&mut self) {
        let mut places = HashMap::new();
        for FrameEvidence { audit, seen } in &self.frames {
            let accepted = seen.registrations.iter().filter(|each| each.refusal.is_none());
            let scripts = accepted.map(|each| ((&*each.name, false), &each.place));
            // Of two forms with one name, the first is the tool.
            let forms = seen
                .forms
                .iter()
                .rev()
                .filter_map(|form| Some(((form.name.as_deref()?, true), &form.locator.place)));
            let own: HashMap<_, _> = scripts.chain(forms).collect();
            for (name, is_form) in audit.tools.iter().flat_map(|name| [(&**name, false), (&**name, true)]) {
                places.extend(own.get(&(own_name(name), is_form)).map(|place| ((name, is_form), *place)));
            }
        }
        for Registered { tool, place } in &mut self.tools {
            let Tool { name, kind, .. } = &**tool;
            places.get(&(name, *kind == Kind::Form)).into_iter().for_each(|found| place.clone_from(found));
        }
    }
}
