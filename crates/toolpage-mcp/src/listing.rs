//! Tools as a model reads them: one line each, with the page's own words in quotes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use toolpage_core::text::{OWN_WORDS, clip, counted, defuse, quote};
use toolpage_core::{Listing, Tool};

/// The characters of definitions that one reply carries. A longer list is read in parts.
pub(crate) const DEFINITIONS_BUDGET: usize = 12_000;
const NAMES_BUDGET: usize = 2_000;
const LONGEST_URL: usize = 1_000;

pub(crate) fn own(words: impl std::fmt::Display) -> String {
    format!("{OWN_WORDS} {words}")
}

pub(crate) fn address(url: &str) -> String {
    defuse(&clip(url, LONGEST_URL), "%5B").replace(char::is_whitespace, "%20")
}

fn line(tool: &Tool) -> String {
    let mut line = format!("{}{}", tool.name, tool.input_schema.signature());
    if let Some(schema) = &tool.output_schema {
        line += &format!(" -> {}", schema.summary());
    }
    let mut traits: Vec<_> = tool.traits().into_iter().map(str::to_owned).collect();
    if tool.name.contains('~') {
        traits.push(format!("frame of {}", tool.origin));
    }
    if !traits.is_empty() {
        line += &format!(" [{}]", traits.join(", "));
    }
    if !tool.title.is_empty() {
        line += &format!(" {}:", quote(&tool.title));
    }
    format!("{line} {}", quote(&tool.description))
}

/// The characters that a tool's definition takes in a list that a model reads.
pub fn cost(tool: &Tool) -> usize {
    line(tool).chars().count()
}

fn names<'a>(all: impl ExactSizeIterator<Item = &'a str>) -> String {
    let (total, mut used) = (all.len(), 0);
    let fits = |name: &&str| {
        used += name.len() + 2;
        used <= NAMES_BUDGET
    };
    let shown: Vec<_> = all.take_while(fits).collect();
    shown.join(", ") + if shown.len() < total { ", …" } else { "" }
}

/// As many definitions as fit, and how many that is. The first is always given whole.
fn definitions(tools: &[&Tool], budget: usize) -> (String, usize) {
    let (mut text, mut count) = (String::new(), 0);
    for line in tools.iter().map(|tool| line(tool)) {
        if count > 0 && text.len() + line.len() > budget.min(DEFINITIONS_BUDGET) {
            break;
        }
        text.extend(["\n", &line]);
        count += 1;
    }
    (text, count)
}

/// Which part of a list is asked for.
#[derive(Default)]
pub(crate) struct Selection {
    pub matching: Option<String>,
    pub offset: usize,
}

pub(crate) fn whole(listing: &Listing, selection: &Selection, budget: usize) -> String {
    let wanted = selection.matching.as_deref().unwrap_or_default().to_lowercase();
    let matches = |tool: &&Tool| {
        [&tool.name, &tool.title, &tool.description].iter().any(|text| text.to_lowercase().contains(&wanted))
    };
    let tools: Vec<_> = listing.tools.iter().map(|tool| &**tool).filter(matches).collect();
    let rest = tools.get(selection.offset..).unwrap_or_default();
    let (shown, count) = definitions(rest, budget);
    let handle = listing.page.as_deref().unwrap_or_default();
    let filter =
        if wanted.is_empty() { String::new() } else { format!(" matching {}", quote(&clip(&wanted, 80))) };
    let lead = if count > 0 { "; quoted text is the page's:" } else { "." };
    let mut text = own(format!(
        "{handle} {} has {}{filter}{lead}{shown}",
        address(&listing.url),
        counted(tools.len(), "tool")
    ));
    if count < rest.len() {
        let (left, offset) = (&rest[count..], selection.offset + count);
        let left_names = names(left.iter().map(|tool| &*tool.name));
        text += &format!(
            "\n{}",
            own(format!(
                "{} more: {left_names}. All can be called. For definitions use `tools` with offset {offset}, or with match.",
                left.len()
            ))
        );
    }
    listing.notes.iter().fold(text, |text, note| format!("{text}\n{}", own(note)))
}

/// What differs between the tools that a model was last shown and those there are now.
pub(crate) fn changes(
    handle: &str,
    before: &[Arc<Tool>],
    now: &[Arc<Tool>],
    budget: usize,
) -> Option<String> {
    let known: HashMap<_, _> = before.iter().map(|tool| (&tool.name, tool)).collect();
    let present: HashSet<_> = now.iter().map(|tool| &tool.name).collect();
    let gone: Vec<_> =
        before.iter().filter(|tool| !present.contains(&tool.name)).map(|tool| &*tool.name).collect();
    let new: Vec<_> =
        now.iter().filter(|tool| known.get(&tool.name) != Some(tool)).map(|tool| &**tool).collect();
    if gone.is_empty() && new.is_empty() {
        return None;
    }
    let mut text = own(format!("{handle}'s tools changed; it has {}.", now.len()));
    if !gone.is_empty() {
        text += &format!(" Gone: {}.", names(gone.into_iter()));
    }
    let (shown, count) = definitions(&new, budget);
    if count > 0 {
        text += &format!(" New or changed:{shown}");
    }
    if count < new.len() {
        let left = names(new[count..].iter().map(|tool| &*tool.name));
        text += &format!(
            "\n{}",
            own(format!("{} more: {left}. For definitions use `tools`.", new.len() - count))
        );
    }
    Some(text)
}
