//! JSON and JSON Lines. Each value is first taken as raw text, which gives its line and a number's own digits.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::node::{Entries, check_depth, insert};
use super::{Content, Node, Text, number};
use crate::Error;

/// An object's members, repeated keys included.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

fn syntax(text: &Text, part: &str, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let reason = message.split(" at line ").next().unwrap_or_default();
    let advice = format!(
        "{reason} at column {}. Look for a stray or missing comma, a comment, or text without quotes",
        error.column()
    );
    text.syntax_error(text.line_of(part, 0) + error.line().saturating_sub(1), "JSON", advice)
}

fn decode<'a, T: Deserialize<'a>>(text: &Text, part: &'a str) -> Result<T, Error> {
    serde_json::from_str(part).map_err(|error| syntax(text, part, &error))
}

fn node(text: &Text, raw: &RawValue, depth: usize) -> Result<Node, Error> {
    let (part, line) = (raw.get(), text.line_of(raw.get(), 0));
    check_depth(text, line, depth)?;
    let content = match part.as_bytes()[0] {
        b'{' => {
            let mut entries = Entries::default();
            for (key, raw) in decode::<Members>(text, part)?.0 {
                insert(text, &mut entries, key, node(text, raw, depth + 1)?)?;
            }
            Content::Map(entries)
        }
        b'[' => {
            let items: Vec<&RawValue> = decode(text, part)?;
            Content::List(items.iter().map(|raw| node(text, raw, depth + 1)).collect::<Result<_, _>>()?)
        }
        b'-' | b'0'..=b'9' => Content::Scalar(number::exact_or_text(part)),
        _ => Content::Scalar(decode::<Value>(text, part)?),
    };
    Ok(Node { line, content })
}

pub fn parse(text: &Text, part: &str) -> Result<Node, Error> {
    node(text, decode(text, part)?, 0)
}

pub fn parse_lines(text: &Text) -> Result<Node, Error> {
    // Files that were joined end to end keep a byte-order mark each.
    let lines = text.all().lines().map(|line| line.trim_start_matches('\u{feff}'));
    let items = lines.filter(|line| !line.trim().is_empty()).map(|line| parse(text, line));
    Ok(Node { line: 1, content: Content::List(items.collect::<Result<_, _>>()?) })
}

/// The value that `part` starts with, and the text after it.
pub fn parse_start<'a>(text: &Text, part: &'a str) -> Result<(Node, &'a str), Error> {
    let mut reader = serde_json::Deserializer::from_str(part);
    let raw = <&RawValue>::deserialize(&mut reader).map_err(|error| syntax(text, part, &error))?;
    Ok((node(text, raw, 0)?, &part[raw.get().len()..]))
}
