//! The one list that the tools of a page's frames make.

use std::collections::HashMap;
use std::sync::Arc;

use toolpage_browser::Realm;
use toolpage_core::text::{clip, counted, quote};
use toolpage_core::{Tool, Tools, limits};

use super::State;
use super::reports::{FrameTools, MOST_NOTES, Registration};

/// A tool, with all that it takes to call exactly this registration of it.
#[derive(Clone)]
pub(crate) struct Found {
    pub tool: Arc<Tool>,
    pub own_name: String,
    pub revision: u64,
    pub realm: Realm,
    pub document: u64,
}

pub(crate) struct Catalog {
    pub tools: Tools,
    /// Those that are in a browser.
    pub by_name: HashMap<String, Found>,
    /// Which tools were left out, and why.
    pub notes: Vec<String>,
}

impl State {
    pub(super) fn build_catalog(&self) -> Catalog {
        if let Some(deploy) = &self.deploy {
            return Catalog { tools: deploy.tools(), by_name: HashMap::new(), notes: deploy.notes() };
        }
        let (mut found, mut notes) = (Vec::new(), Vec::new());
        for frame in self
            .frames
            .values()
            .filter(|frame| frame.permitted == Some(true) && self.policy.allows_origin(&frame.site()))
        {
            let Some(realm) = &frame.realm else { continue };
            let FrameTools { by_own_name, refused, omitted, dropped, .. } = &frame.tools;
            let shown = by_own_name
                .iter()
                .filter(|(_, each)| self.policy.debugging_tools || !each.tool.annotations.debugging);
            found.extend(shown.map(|(own_name, Registration { tool, revision, .. })| Found {
                tool: tool.clone(),
                own_name: own_name.clone(),
                revision: *revision,
                realm: realm.clone(),
                document: frame.document,
            }));
            notes.extend(
                refused.iter().map(|(name, excess)| format!("The tool {name} is left out: {excess}.")),
            );
            let left_out = omitted.count.saturating_add(*dropped);
            if left_out > 0 {
                notes.push(format!(
                    "The list leaves out {}, such as {}: the limit for a page is {} tools and {} of definitions.",
                    counted(left_out, "tool"),
                    quote(&clip(&omitted.example, 128)),
                    limits::TOOLS_PER_PAGE,
                    limits::size(limits::DEFINITION_BYTES_PER_PAGE),
                ));
            }
        }
        notes.truncate(MOST_NOTES);
        let order = |each: &Found| *each.realm.frame() != self.top;
        found.sort_by(|a, b| order(a).cmp(&order(b)).then_with(|| a.tool.name.cmp(&b.tool.name)));
        Catalog {
            tools: found.iter().map(|each| each.tool.clone()).collect(),
            by_name: found.into_iter().map(|each| (each.tool.name.clone(), each)).collect(),
            notes,
        }
    }
}
