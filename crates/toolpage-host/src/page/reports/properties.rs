use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use toolpage_core::json::parse_lossy;
use toolpage_core::names::is_tool_name;
use toolpage_testing::{awkward_text, damaged_text, seeded};

use crate::bridge::Message;
use crate::page::State;

/// Two of the subframes share an origin, so their tools can be twins.
const FRAMES: [(&str, &str); 4] = [
    ("top", "https://a.example"),
    ("one", "https://a.example"),
    ("two", "https://b.example"),
    ("three", "https://b.example"),
];

#[derive(Debug, Clone)]
struct Said {
    frame: usize,
    whole: bool,
    added: BTreeSet<&'static str>,
    removed: BTreeSet<&'static str>,
    description: String,
}

impl Said {
    fn text(&self, revision: usize) -> String {
        let definition = |name| json!({"name": name, "title": "", "description": self.description, "inputSchema": "{}", "annotations": {}});
        let added: Vec<_> = self.added.iter().map(|name| (revision, definition(name).to_string())).collect();
        let omitted = json!({"count": 0, "example": ""});
        json!({"tools": {"whole": self.whole, "added": added, "removed": self.removed, "omitted": omitted}})
            .to_string()
    }
}

fn said() -> impl Strategy<Value = Said> {
    let names = || btree_set(select(&["pay", "Pay", "cart.add", "cart_add", "a-2"][..]), 0..4);
    (0..FRAMES.len(), prop::bool::weighted(0.2), names(), names(), awkward_text()).prop_map(
        |(frame, whole, added, removed, description)| Said { frame, whole, added, removed, description },
    )
}

fn after(messages: impl IntoIterator<Item = (usize, String)>) -> State {
    let mut state = State::new("top".into(), Default::default());
    for (id, origin) in FRAMES {
        state.add_frame(id.into(), "top".into());
        origin.clone_into(&mut state.frames.get_mut(id).unwrap().origin);
    }
    for (frame, text) in messages {
        if let Ok(Message::Tools(report)) = parse_lossy(&text) {
            state.take_report(&FRAMES[frame].0.into(), report);
        }
    }
    state
}

fn assert_no_frame_poses_as_another(state: &State) {
    let mut listed = BTreeSet::new();
    for (id, origin) in FRAMES {
        for (own_name, registration) in &state.frames[id].tools.by_own_name {
            let tool = &registration.tool;
            assert!(is_tool_name(own_name) && listed.insert(tool.name.clone()), "{}", tool.name);
            assert_eq!((tool.name.contains('~'), &*tool.origin), (id != "top", origin));
        }
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn each_frame_has_what_it_last_reported(history in vec(said(), 0..12)) {
        let state = after(history.iter().enumerate().map(|(revision, said)| (said.frame, said.text(revision))));
        assert_no_frame_poses_as_another(&state);
        for (frame, (id, _)) in FRAMES.into_iter().enumerate() {
            let mut expected = BTreeMap::new();
            for (revision, said) in (0..).zip(&history).filter(|(_, said)| said.frame == frame) {
                expected.retain(|name, _| !said.whole && !said.removed.contains(name));
                expected.extend(said.added.iter().map(|name| (*name, (revision, &said.description))));
            }
            let held = state.frames[id].tools.by_own_name.iter();
            let held = held.map(|(name, each)| (name.as_str(), (each.revision, &each.tool.description)));
            prop_assert_eq!(held.collect::<BTreeMap<_, _>>(), expected);
        }
    }

    #[test]
    fn damaged_reports_take_no_other_frames_place(
        messages in vec((0..FRAMES.len(), damaged_text(said().prop_map(|said| said.text(1)))), 0..24),
    ) {
        assert_no_frame_poses_as_another(&after(messages));
    }
}
