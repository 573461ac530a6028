//! YAML, from the parser's events, so that only `true`, `false`, `null` and plain numbers stop being text.

use std::collections::HashMap;

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::node::{Entries, check_depth, insert};
use super::{ALIAS_BYTES, Content, Fault, Node, Text, number};
use crate::Error;

/// What a value counts for beside its text, against the budget for aliases.
const NODE_BYTES: usize = 16;

/// A file of several documents is a list of them.
pub fn parse(text: &Text, part: &str) -> Result<Node, Error> {
    let line = text.line_of(part, 0);
    let parser = Parser::new_from_str(part);
    let mut reader = Reader { text, parser, first_line: line, anchors: HashMap::new(), copied: 0 };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => break,
            (event, line) if event.is_node() => documents.push(reader.node(event, line, 0)?),
            _ => {}
        }
    }
    documents.retain(|document| !document.is_null());
    Ok(match documents.len() {
        0 | 1 => documents.pop().unwrap_or(Node::scalar(line, ())),
        _ => Node { line, content: Content::List(documents) },
    })
}

fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ if number::is_number(text) => number::exact_or_text(text),
        _ => text.into(),
    }
}

/// The size and the depth of a value.
fn measure(node: &Node) -> (usize, usize) {
    let add = |(bytes, depth): (usize, usize), (key, child): (usize, &Node)| {
        let (child_bytes, child_depth) = measure(child);
        (bytes + key + child_bytes, depth.max(child_depth + 1))
    };
    match &node.content {
        Content::Scalar(value) => (NODE_BYTES + value.as_str().map_or(0, str::len), 0),
        Content::List(items) => items.iter().map(|item| (0, item)).fold((NODE_BYTES, 0), add),
        Content::Map(entries) => {
            entries.iter().map(|(key, node)| (key.len(), node)).fold((NODE_BYTES, 0), add)
        }
    }
}

struct Reader<'a> {
    text: &'a Text,
    parser: Parser<'a, StrInput<'a>>,
    first_line: usize,
    anchors: HashMap<usize, Node>,
    copied: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, usize), Error> {
        let before = self.first_line - 1;
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, before + span.start.line())),
            Some(Err(error)) => {
                let advice =
                    format!("{}. Indent with spaces, and quote text that holds \": \"", error.info());
                Err(self.text.syntax_error(before + error.marker().line(), "YAML", advice))
            }
            None => Err(self.text.error(usize::MAX, Fault::Syntax("YAML", "it ends too soon".to_owned()))),
        }
    }

    /// Charges for a copy of an anchored value that is placed at `depth`.
    fn charge(&mut self, (bytes, height): (usize, usize), line: usize, depth: usize) -> Result<(), Error> {
        self.copied += bytes;
        if self.copied > ALIAS_BYTES {
            return Err(self.text.error(line, Fault::TooManyAliases));
        }
        check_depth(self.text, line, depth + height)
    }

    fn node(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<Node, Error> {
        check_depth(self.text, line, depth)?;
        if let Some(tag) = event.tag().filter(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:").is_none()) {
            return Err(self.text.error(line, Fault::Tag((&tag.original()).into())));
        }
        let is_text = event.tag().and_then(Tag::core_suffix) == Some("str");
        let content = match &event {
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } if !is_text => {
                Content::Scalar(plain(value))
            }
            Event::Scalar { value, .. } => Content::Scalar(value.as_ref().into()),
            Event::SequenceStart { .. } => self.list(depth)?,
            Event::MappingStart { .. } => self.map(depth)?,
            _ => {
                // An alias inside its own anchor finds nothing yet, and would nest without end.
                let anchored = event.alias_id().and_then(|id| self.anchors.get(&id)).cloned();
                let anchored = anchored.ok_or_else(|| self.text.error(line, Fault::TooDeep))?;
                self.charge(measure(&anchored), line, depth)?;
                anchored.content
            }
        };
        let node = Node { line, content };
        if let Some(id) = event.anchor_id() {
            self.charge(measure(&node), line, depth)?;
            self.anchors.insert(id, node.clone());
        }
        Ok(node)
    }

    fn list(&mut self, depth: usize) -> Result<Content, Error> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(Content::List(items)),
                (event, line) => items.push(self.node(event, line, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Content, Error> {
        let mut entries = Entries::default();
        loop {
            let (key, line) = match self.next()? {
                (Event::MappingEnd { .. }, _) => break,
                (Event::Scalar { value, .. }, line) => (value.into_owned(), line),
                (_, line) => return Err(self.text.error(line, Fault::ComplexKey)),
            };
            let (event, _) = self.next()?;
            let value = self.node(event, line, depth + 1)?;
            insert(self.text, &mut entries, key, value)?;
        }
        if let Some(merged) = entries.shift_remove("<<") {
            for source in
                if merged.items().is_empty() { std::slice::from_ref(&merged) } else { merged.items() }
            {
                for (key, node) in
                    source.entries().ok_or_else(|| self.text.error(merged.line, Fault::Merge))?
                {
                    entries.entry(key.clone()).or_insert_with(|| node.clone());
                }
            }
        }
        Ok(Content::Map(entries))
    }
}
