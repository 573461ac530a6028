//! A key of the config as the file has it, for the line and the order that the typed values have lost.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Error;
use crate::error::Place;
use crate::sources::{Node, Text};

#[derive(Clone, Copy)]
pub struct Key<'a> {
    text: &'a Text,
    node: &'a Node,
}

impl<'a> Key<'a> {
    pub fn root(text: &'a Text, node: &'a Node) -> Self {
        Self { text, node }
    }

    pub fn find(self, name: &str) -> Option<Self> {
        Some(Self { node: self.node.entries()?.get(name)?, ..self })
    }

    /// The key of this name in this table, or the table itself if it has none.
    pub fn at(self, name: &str) -> Self {
        self.find(name).unwrap_or(self)
    }

    /// Each of this list's `items`, with its own key.
    pub fn items<T>(self, items: &'a [T]) -> impl Iterator<Item = (&'a T, Self)> {
        let key = move |place| Self { node: self.node.items().get(place).unwrap_or(self.node), ..self };
        items.iter().enumerate().map(move |(place, item)| (item, key(place)))
    }

    /// Each of this table's `entries` in the file's order, with its own key.
    pub fn entries<T>(
        self,
        entries: &'a BTreeMap<String, T>,
    ) -> impl Iterator<Item = (&'a str, &'a T, Self)> {
        let written = self.node.entries().into_iter().flatten();
        written.filter_map(move |(name, node)| Some((&**name, entries.get(name)?, Self { node, ..self })))
    }

    /// The value, with numbers and dates as a source file's would be.
    pub fn value(self) -> Value {
        self.node.clone().into_value()
    }

    pub fn place(self) -> Place {
        self.text.place(self.node.line)
    }

    pub fn error(self, fault: impl std::error::Error + Send + Sync + 'static) -> Error {
        self.place().error(fault)
    }
}
