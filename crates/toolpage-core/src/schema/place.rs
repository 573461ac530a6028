//! Walking a schema in step with a value, through references and branches.

use std::collections::HashSet;

use serde_json::Value;

use super::referent;

/// The subschemas that may apply to one place in the input.
#[derive(Debug)]
pub struct Place<'a> {
    root: &'a Value,
    schemas: Vec<&'a Value>,
}

impl<'a> Place<'a> {
    /// Follows the references and branches of `starts`, which are parts of `root`.
    pub fn new(root: &'a Value, starts: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut waiting: Vec<_> = starts.into_iter().collect();
        let mut seen = HashSet::new();
        let mut schemas = Vec::new();
        while let Some(schema) = waiting.pop() {
            if seen.insert(std::ptr::from_ref(schema)) {
                schemas.push(schema);
                waiting.extend(referent(schema, root));
                waiting.extend(
                    ["anyOf", "oneOf", "allOf"]
                        .iter()
                        .filter_map(|key| schema.get(key)?.as_array())
                        .flatten(),
                );
            }
        }
        Self { root, schemas }
    }

    /// All of them.
    pub fn schemas(&self) -> &[&'a Value] {
        &self.schemas
    }

    /// Each value that they give a keyword.
    pub fn keyword(&self, name: &str) -> impl Iterator<Item = &'a Value> {
        self.schemas.iter().filter_map(move |schema| schema.get(name))
    }

    /// Whether any has this property.
    pub fn declares(&self, key: &str) -> bool {
        self.keyword("properties").any(|properties| properties.get(key).is_some())
    }

    /// The place of a property.
    pub fn member(&self, key: &str) -> Self {
        if self.declares(key) {
            Self::new(self.root, self.keyword("properties").filter_map(|properties| properties.get(key)))
        } else {
            Self::new(self.root, self.keyword("additionalProperties"))
        }
    }

    /// Whether any names this type.
    pub fn allows(&self, kind: &str) -> bool {
        self.keyword("type").any(|given| {
            given == kind || given.as_array().is_some_and(|kinds| kinds.iter().any(|k| k == kind))
        })
    }

    /// The place of an array's items.
    pub fn item(&self) -> Self {
        Self::new(self.root, self.keyword("items"))
    }
}
