//! The table of rules: a folder for each group, and a file for each rule.

mod definitions;
mod forms;
mod hints;
mod manifests;
mod pages;
mod probes;
mod registrations;
mod schemas;
#[cfg(test)]
pub(crate) mod testing;

use crate::Rule;

/// Rules about one kind of thing.
#[derive(Debug)]
pub struct Group {
    /// Its heading in the manual.
    pub title: &'static str,
    /// Its rules.
    pub rules: &'static [&'static Rule],
}

/// Every group, in the manual's order.
pub const GROUPS: &[Group] = &[
    registrations::GROUP,
    definitions::GROUP,
    schemas::GROUP,
    hints::GROUP,
    forms::GROUP,
    pages::GROUP,
    manifests::GROUP,
    probes::GROUP,
];

/// Every rule.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules).copied()
}
