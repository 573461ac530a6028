//! The changes between two contracts, and which of them are breaking.

use serde_json::json;

use super::Change;
use super::contract::{Contract, Terms};
use super::keywords::{Effect, from_to};
use super::schemas::differences;

/// Whether it is breaking, and what it is.
type Judged = (bool, String);

/// The breaking changes, and the compatible ones.
pub(super) fn changes(old: &Contract, new: &Contract) -> (Vec<Change>, Vec<Change>) {
    let (mut breaking, mut compatible) = (Vec::new(), Vec::new());
    let added = new.tools.keys().filter(|name| !old.tools.contains_key(*name));
    for name in old.tools.keys().chain(added) {
        let found = match (old.tools.get(name), new.tools.get(name)) {
            (Some(old), Some(new)) => of_tool(old, new),
            (Some(_), None) => vec![(true, "the tool was removed".to_owned())],
            (None, _) => vec![(false, "the tool was added".to_owned())],
        };
        for (is_breaking, change) in found {
            if is_breaking { &mut breaking } else { &mut compatible }
                .push(Change { tool: name.clone(), change });
        }
    }
    (breaking, compatible)
}

fn of_tool(old: &Terms, new: &Terms) -> Vec<Judged> {
    let mut found = hints(old, new);
    for (what, old, new) in
        [("title", &old.title, &new.title), ("description", &old.description, &new.description)]
    {
        found.extend((old != new).then(|| (false, from_to(what, Some(&json!(old)), Some(&json!(new))))));
    }
    let input = differences("input", &old.input_schema, &new.input_schema).into_iter();
    found.extend(input.map(|(effect, words)| {
        (!matches!(effect, Effect::Widened | Effect::Added | Effect::Reworded), words)
    }));
    match (&old.output_schema, &new.output_schema) {
        // A reader can rely on a value being possible as well as on its being impossible.
        (Some(old), Some(new)) => {
            found.extend(differences("output", old, new).into_iter().map(|(effect, words)| {
                (!matches!(effect, Effect::Added | Effect::Required | Effect::Reworded), words)
            }))
        }
        (Some(_), None) => found.push((true, "its outputSchema was removed".to_owned())),
        (None, Some(_)) => found.push((false, "an outputSchema was added".to_owned())),
        (None, None) => {}
    }
    found
}

fn hints(old: &Terms, new: &Terms) -> Vec<Judged> {
    let (was, is) = (&old.annotations, &new.annotations);
    let switched = |was: bool, is: bool, on: (bool, &str), off: (bool, &str)| {
        (was != is).then_some(if is { on } else { off }).map(|(breaks, words)| (breaks, words.to_owned()))
    };
    let all = [
        switched(
            was.read_only_hint,
            is.read_only_hint,
            (false, "readOnlyHint was added"),
            (true, "readOnlyHint was removed, so it may now change things"),
        ),
        switched(
            was.consequential_hint,
            is.consequential_hint,
            (true, "consequentialHint was added, so its calls now need approval"),
            (true, "consequentialHint was removed, so it now runs without approval"),
        ),
        switched(
            was.untrusted_content_hint,
            is.untrusted_content_hint,
            (false, "untrustedContentHint was added"),
            (true, "untrustedContentHint was removed, so its results are now trusted"),
        ),
        switched(
            was.debugging,
            is.debugging,
            (true, "it is now for debugging, and hidden from agents"),
            (false, "it is no longer for debugging"),
        ),
        switched(
            old.person_submits,
            new.person_submits,
            (true, "it now waits for a person to submit its form"),
            (true, "it no longer waits for a person to submit its form"),
        ),
    ];
    all.into_iter().flatten().collect()
}
