//! A value that knows its line.

use indexmap::IndexMap;
use serde_json::Value;
use toolpage_core::limits::DEPTH;

use super::{Fault, Text, field};
use crate::Error;

pub type Entries = IndexMap<String, Node, foldhash::fast::RandomState>;

#[derive(Debug, Clone)]
pub struct Node {
    pub line: usize,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Scalar(Value),
    List(Vec<Node>),
    Map(Entries),
}

impl Node {
    pub fn scalar(line: usize, value: impl Into<Value>) -> Self {
        Self { line, content: Content::Scalar(value.into()) }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Scalar(Value::Null))
    }

    pub fn entries(&self) -> Option<&Entries> {
        if let Content::Map(entries) = &self.content { Some(entries) } else { None }
    }

    pub fn items(&self) -> &[Node] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    /// The entries whose key is `name` but for case and spacing.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Node> {
        let entries = self.entries().into_iter().flatten();
        entries.filter(move |(key, _)| field::is_same_name(key, name)).map(|(_, node)| node)
    }

    pub fn into_value(self) -> Value {
        match self.content {
            Content::Scalar(value) => value,
            Content::List(items) => items.into_iter().map(Self::into_value).collect(),
            Content::Map(entries) => {
                entries.into_iter().map(|(key, node)| (key, node.into_value())).collect()
            }
        }
    }
}

/// Adds an entry. With a repeated key, either value could be the one that was meant.
pub fn insert(text: &Text, entries: &mut Entries, key: String, node: Node) -> Result<(), Error> {
    if let Some(first) = entries.get(&key) {
        return Err(text.error(node.line, Fault::DuplicateKey((&key).into(), first.line)));
    }
    entries.insert(key, node);
    Ok(())
}

pub fn check_depth(text: &Text, line: usize, depth: usize) -> Result<(), Error> {
    if depth > DEPTH { Err(text.error(line, Fault::TooDeep)) } else { Ok(()) }
}
