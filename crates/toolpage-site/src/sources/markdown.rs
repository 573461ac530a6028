//! Markdown: the front matter's fields, and the text as `body`.

use super::node::Entries;
use super::{Content, Fault, Node, Text, json, toml, yaml};
use crate::Error;

pub fn parse(text: &Text) -> Result<Node, Error> {
    let (front, body) = split(text)?;
    let mut entries = match front.content {
        Content::Map(entries) => entries,
        _ if front.is_null() => Entries::default(),
        _ => return Err(text.error(front.line, Fault::NotARecord)),
    };
    // Spaces that start the first line would make it a block of code, so they stay.
    let blank: usize =
        body.split_inclusive('\n').take_while(|line| line.trim().is_empty()).map(str::len).sum();
    let body = body[blank..].trim_end();
    if !body.is_empty() || !entries.contains_key("body") {
        entries.insert("body".to_owned(), Node::scalar(text.line_of(body, 0), body));
    }
    Ok(Node { line: 1, content: Content::Map(entries) })
}

fn split(text: &Text) -> Result<(Node, &str), Error> {
    let start = text.all().trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let (first, rest) = start.split_once('\n').unwrap_or((start, start));
    type Parse = fn(&Text, &str) -> Result<Node, Error>;
    let (fence, parse): (_, Parse) = match first.trim_end() {
        "---" | "---yaml" => ("---", yaml::parse),
        "---toml" => ("---", toml::parse),
        "---json" => ("---", json::parse),
        "+++" => ("+++", toml::parse),
        _ if start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) => {
            return json::parse_start(text, start);
        }
        _ => return without_front_matter(text),
    };
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == fence || (fence == "---" && line.trim_end() == "...") {
            return Ok((parse(text, &rest[..length])?, &rest[length + line.len()..]));
        }
        length += line.len();
    }
    Err(text.error(text.line_of(start, 0), Fault::OpenFrontMatter(fence)))
}

/// Front matter in the wrong place would be published as text, though it says `draft`.
fn without_front_matter(text: &Text) -> Result<(Node, &str), Error> {
    let marks_draft = |line: &str| {
        line.split_once([':', '='])
            .is_some_and(|(key, value)| key.trim_end() == "draft" && value.trim() == "true")
    };
    match text.all().lines().take_while(|line| !line.starts_with(['`', '~'])).position(marks_draft) {
        Some(place) => Err(text.error(place + 1, Fault::LateFrontMatter)),
        None => Ok((Node::scalar(1, ()), text.all())),
    }
}
