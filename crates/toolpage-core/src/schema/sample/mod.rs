//! Inputs made from a schema. The same schema and day always give the same inputs.

mod containers;
mod demands;
mod edges;
mod maker;
mod numbers;
mod regex;
mod strings;
#[cfg(test)]
mod tests;

use std::time::SystemTime;

use serde_json::{Value, json};

use super::Schema;
use demands::Spot;
use maker::Maker;

/// What cannot be built towards, such as `not` or the exclusiveness of `oneOf`, is met by trying other choices.
const ATTEMPTS: usize = 32;

/// Makes inputs for one schema. Each has been checked against it.
#[derive(Debug, Clone, Copy)]
pub struct Sampler<'a> {
    schema: &'a Schema,
    now: SystemTime,
}

/// An input that is meant to try one thing.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// What is special about it, such as `"count" at its maximum`.
    pub about: String,
    /// The whole input.
    pub input: Value,
}

/// Why no input was found.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NoSample(String);

impl Schema {
    /// Makes inputs whose dates are after `now`.
    pub fn sampler(&self, now: SystemTime) -> Sampler<'_> {
        Sampler { schema: self, now }
    }
}

impl Sampler<'_> {
    /// An input with only what is required.
    pub fn minimal(&self) -> Result<Value, NoSample> {
        self.satisfying(&json!({}), |_| None)
    }

    /// An input with every optional property that can be given.
    pub fn full(&self) -> Result<Value, NoSample> {
        self.search(&json!({}), true, &|_| None).or_else(|_| self.minimal())
    }

    /// A minimal input that also fits `wish`, a schema with no references, and to which `objection` has none.
    pub fn satisfying(
        &self,
        wish: &Value,
        objection: impl Fn(&Value) -> Option<String>,
    ) -> Result<Value, NoSample> {
        self.search(wish, false, &objection)
    }

    fn search(
        &self,
        wish: &Value,
        is_full: bool,
        objection: &dyn Fn(&Value) -> Option<String>,
    ) -> Result<Value, NoSample> {
        let object = json!({"type": "object"});
        // The host checks nothing against an unusable schema, so nothing is built towards one.
        let root = if self.schema.problem().is_some() { &object } else { self.schema.value() };
        let mut maker = Maker::new(root, self.now, is_full);
        let mut first_reason = None;
        for variant in 0..ATTEMPTS {
            let spot = Spot { path: "", name: "", depth: 0, variant };
            let reason = match maker.make(vec![wish, root, &object], spot) {
                Ok(input) => match self.schema.objections(&input).or_else(|| objection(&input)) {
                    Some(reason) => NoSample(reason),
                    None => return Ok(input),
                },
                Err(reason) => reason,
            };
            first_reason.get_or_insert(reason);
        }
        Err(first_reason.expect("there is at least one attempt"))
    }
}
