//! Mirrored names, for generated tools.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use toolpage_core::portable::LONGEST_NAME;
use toolpage_testing::{awkward_text, seeded};

use super::names::Names;
use crate::fixed;

fn tool_name() -> impl Strategy<Value = String> {
    prop_oneof![
        "[aA1_.-]{1,3}(~[ab])?",
        "a{40,128}",
        select(&fixed::NAMES[..]).prop_map(str::to_owned),
        awkward_text()
    ]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn names_are_legal_unique_and_stable(tools in vec((0..3usize, tool_name(), any::<Option<Index>>()), 1..30)) {
        let (mut names, mut given) = (Names::default(), Vec::<(String, usize, String)>::new());
        for (page, tool, imitated) in tools {
            // A page may name a tool as we named another.
            let tool = imitated.filter(|_| !given.is_empty()).map_or(tool, |index| index.get(&given).0.clone());
            given.push((names.entry(page, &tool).name.clone(), page, tool));
        }
        let (mut owners, mut again) = (HashMap::new(), Names::default());
        for (name, page, tool) in &given {
            prop_assert!(name.len() <= LONGEST_NAME && !fixed::NAMES.contains(&&**name));
            prop_assert!(name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'), "{name}");
            prop_assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)), "{name}");
            prop_assert_eq!(*owners.entry(name).or_insert((page, tool)), (page, tool));
            prop_assert_eq!(names.find(name), Some((*page, &**tool, false)));
            prop_assert_eq!(&names.entry(*page, tool).name, name);
            prop_assert_eq!(&again.entry(*page, tool).name, name);
        }
    }
}
