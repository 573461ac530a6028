//! MCP names for a page's tools: short and plain enough for every client, and never passed to another tool.

use std::collections::HashMap;

use toolpage_core::portable::{LONGEST_NAME, plain_name};

use crate::fixed;

/// A page that keeps inventing names must not grow the table for good.
const MOST_REMEMBERED: usize = 20_000;

/// A named page's position, and the tool's name there.
type Key = (usize, String);

#[derive(Default)]
pub(super) struct Names {
    entries: HashMap<Key, Entry>,
    keys: HashMap<String, Key>,
    /// A client may still hold a forgotten name, so from then on each new one has its page and tool in a digest.
    has_forgotten: bool,
}

pub(super) struct Entry {
    pub name: String,
    pub is_promised: bool,
}

impl Names {
    pub fn entry(&mut self, page: usize, tool: &str) -> &mut Entry {
        self.entries.entry((page, tool.to_owned())).or_insert_with_key(|key| {
            let is_taken = |name: &str| fixed::NAMES.contains(&name) || self.keys.contains_key(name);
            let is_free = |name: &str| !(is_taken(name) || (self.has_forgotten && name == tool));
            let name = plain_name(tool, page, LONGEST_NAME, is_free);
            self.keys.insert(name.clone(), key.clone());
            Entry { name, is_promised: false }
        })
    }

    /// If the table is full, forgets all but the names that are `listed` now.
    pub fn make_room<'a>(&mut self, listed: impl Iterator<Item = &'a str>) {
        if self.keys.len() >= MOST_REMEMBERED {
            self.keys = listed.filter_map(|name| self.keys.remove_entry(name)).collect();
            self.entries.retain(|_, entry| self.keys.contains_key(&entry.name));
            self.has_forgotten = true;
        }
    }

    pub fn find(&self, name: &str) -> Option<(usize, &str, bool)> {
        let key = self.keys.get(name)?;
        Some((key.0, &key.1, self.entries.get(key)?.is_promised))
    }
}

#[cfg(test)]
mod tests {
    use toolpage_core::portable::is_plain;

    use super::*;

    #[test]
    fn every_tool_keeps_a_name_of_its_own() {
        let long = "n".repeat(128);
        let mut names = Names::default();
        let taken = names.entry(0, "cart.add").name.clone();
        let tools = [
            (0, "cart.add"),
            (0, "cart_add"),
            (1, "cart_add"),
            (0, "open"),
            (0, "3d"),
            (0, "a~b"),
            (0, &long),
            (0, &long[1..]),
            (0, &taken),
        ];
        for (page, tool) in tools {
            let name = names.entry(page, tool).name.clone();
            assert!(
                name.len() <= LONGEST_NAME && name.chars().all(is_plain) && !fixed::NAMES.contains(&&*name),
                "{name}"
            );
            assert_eq!(names.find(&name), Some((page, tool, false)));
        }
        assert_eq!(names.entry(0, "cart_add").name, "cart_add");
    }

    #[test]
    fn a_full_table_passes_no_name_to_another_pages_tool() {
        let mut names = Names::default();
        let listed = [names.entry(0, "search").name.clone(), names.entry(1, "search").name.clone()];
        names.entry(0, "pay");
        for number in 0..MOST_REMEMBERED {
            names.entry(1, &format!("tool{number}"));
        }
        names.make_room(listed.iter().map(String::as_str));
        assert_eq!((names.keys.len(), names.entries.len()), (2, 2));
        assert_eq!(names.entry(1, "search").name, listed[1]);
        assert_eq!(names.find("search"), Some((0, "search", false)));
        assert_ne!(names.entry(1, "pay").name, "pay");
    }
}
