//! Taking in what each document says of its tools, within the page's limits, and naming those of subframes.

#[cfg(test)]
mod properties;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use toolpage_browser::FrameId;
use toolpage_core::{Tool, limits, names};

use super::State;
use crate::bridge::{Definition, Omitted, Report};

pub(super) const MOST_NOTES: usize = 10;
const LONGEST_SHAPE: usize = 40;

/// What one document has reported.
#[derive(Default)]
pub(crate) struct FrameTools {
    pub(super) by_own_name: BTreeMap<String, Registration>,
    /// Tools past a limit of their own, and which.
    pub(super) refused: BTreeMap<String, String>,
    /// Tools past the page's limits, as the bridge counts them and as we do.
    pub(super) omitted: Omitted,
    pub(super) dropped: usize,
    older_shapes: BTreeSet<String>,
}

pub(super) struct Registration {
    pub(super) tool: Arc<Tool>,
    pub(super) revision: u64,
    bytes: usize,
}

impl FrameTools {
    pub fn note_shape(&mut self, shape: String) {
        if self.older_shapes.len() < 2 * MOST_NOTES && shape.len() <= LONGEST_SHAPE {
            self.older_shapes.insert(shape);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_own_name.is_empty()
    }
}

impl State {
    pub fn take_report(&mut self, id: &FrameId, report: Report) {
        let Some(frame) = self.frames.get_mut(id) else { return };
        let (origin, site) = (frame.origin.clone(), frame.site());
        let mut own = std::mem::take(&mut frame.tools);
        if report.whole {
            own = FrameTools { older_shapes: own.older_shapes, ..FrameTools::default() };
        }
        let added: Vec<_> = report
            .added
            .iter()
            .filter_map(|(revision, text)| Some((*revision, text.len(), Definition::parse(text)?)))
            .collect();
        for name in report.removed.iter().chain(added.iter().map(|(.., definition)| &definition.name)) {
            own.by_own_name.remove(name);
            own.refused.remove(name);
        }
        own.omitted = report.omitted;

        let all = || {
            self.frames
                .values()
                .map(|frame| &frame.tools)
                .chain([&own])
                .flat_map(|tools| tools.by_own_name.values())
        };
        let (mut count, mut total) =
            (all().count(), all().map(|registration| registration.bytes).sum::<usize>());
        for (revision, bytes, definition) in added {
            let own_name = definition.name.clone();
            if let Some(excess) = definition.excess().filter(|_| own.refused.len() < MOST_NOTES) {
                own.refused.insert(own_name, excess);
            } else if definition.excess().is_some()
                || count >= limits::TOOLS_PER_PAGE
                || total + bytes > limits::DEFINITION_BYTES_PER_PAGE
            {
                own.dropped += 1;
                own.omitted.example = own_name;
            } else {
                (count, total) = (count + 1, total + bytes);
                let name = if *id == self.top {
                    own_name.clone()
                } else {
                    self.name_in_frame(&own_name, &origin, &site)
                };
                let tool = Arc::new(definition.into_tool(name, origin.clone()));
                own.by_own_name.insert(own_name, Registration { tool, revision, bytes });
            }
        }
        if let Some(frame) = self.frames.get_mut(id) {
            frame.tools = own;
        }
        if *id != self.top && self.settled != Some(self.top().document) {
            self.order_twins();
        }
        self.requests.forget_repeats();
        self.tools_changed();
    }

    /// Frames load in any order, so until the page has settled, twins trade names to match the order of their frames.
    fn order_twins(&mut self) {
        let mut frames: Vec<_> = self.frames.values_mut().filter(|frame| frame.parent.is_some()).collect();
        frames.sort_by_key(|frame| frame.order);
        let mut twins: HashMap<String, Vec<&mut Registration>> = HashMap::new();
        for registration in frames.into_iter().flat_map(|frame| frame.tools.by_own_name.values_mut()) {
            twins
                .entry(names::first_twin(&registration.tool.name).to_owned())
                .or_default()
                .push(registration);
        }
        for group in twins.into_values().filter(|group| group.len() > 1) {
            let mut taken: Vec<_> = group.iter().map(|twin| twin.tool.name.clone()).collect();
            taken.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
            for (twin, name) in group.into_iter().zip(taken).filter(|(twin, name)| twin.tool.name != *name) {
                Arc::make_mut(&mut twin.tool).name = name;
            }
        }
    }

    fn name_in_frame(&self, own_name: &str, origin: &str, site: &str) -> String {
        // Sandboxed frames all have the origin "null", so their addresses tell them apart.
        let origin = if origin == "null" { format!("null {site}") } else { origin.to_owned() };
        let twins: Vec<_> =
            self.frames.values().filter_map(|frame| frame.tools.by_own_name.get(own_name)).collect();
        let mut candidates = (0..).map(|twin| names::in_frame(own_name, &origin, twin));
        candidates.find(|name| twins.iter().all(|twin| twin.tool.name != *name)).unwrap_or_default()
    }

    pub fn older_shapes(&self) -> Vec<String> {
        BTreeSet::from_iter(self.frames.values().flat_map(|frame| &frame.tools.older_shapes))
            .into_iter()
            .cloned()
            .collect()
    }
}
