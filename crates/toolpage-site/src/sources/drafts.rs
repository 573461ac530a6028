//! Drafts, which never reach the output. A mark that is neither yes nor no stops the build.

use serde_json::Value;

use super::{Content, Fault, Format, Node, Text, field};
use crate::Error;

// A spreadsheet writes its booleans in the user's language.
const YES: &str =
    "true yes y on 1 x ✓ ✔ draft verdadero verdadeiro vrai wahr vero waar cert sí si sì sim oui ja";
const NO: &str = "false no n off 0 - falso faux falsch onwaar fals não non nein nee";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|each| each == word)
}

fn word(node: &Node) -> Option<String> {
    match &node.content {
        Content::Scalar(Value::Null) | Content::List(_) | Content::Map(_) => None,
        Content::Scalar(value) => Some(field::as_text(value).trim().to_lowercase()),
    }
}

pub fn is_draft(text: &Text, node: &Node) -> Result<bool, Error> {
    for mark in node.named("draft") {
        match word(mark) {
            Some(word) if is_among(YES, &word) => return Ok(true),
            Some(word) if !word.is_empty() && !is_among(NO, &word) => {
                return Err(text.error(mark.line, Fault::UnclearDraft((&word).into())));
            }
            _ => {}
        }
    }
    // This is how Jekyll holds a page back.
    Ok(Format::of(text.path()) == Some(Format::Markdown)
        && node.named("published").filter_map(word).any(|word| is_among("false no", &word)))
}

/// Removes every draft below `node`, at any depth.
pub fn remove_within(text: &Text, node: &mut Node) -> Result<(), Error> {
    let mut failure = None;
    let mut stays = |child: &mut Node| {
        let verdict = is_draft(text, child).and_then(|is_draft| {
            if is_draft { Ok(false) } else { remove_within(text, child).map(|()| true) }
        });
        verdict.map_err(|error| _ = failure.get_or_insert(error)).unwrap_or(false)
    };
    match &mut node.content {
        Content::Scalar(_) => {}
        Content::List(items) => items.retain_mut(stays),
        Content::Map(entries) => entries.retain(|_, child| stays(child)),
    }
    failure.map_or(Ok(()), Err)
}
