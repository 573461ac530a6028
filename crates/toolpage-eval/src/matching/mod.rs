//! Whether values and calls are what a suite expects, by the rules of webmcp-evals.

mod operator;
mod optional;
mod pairing;
mod pattern;
#[cfg(test)]
mod properties;
mod sequence;
#[cfg(test)]
mod tests;
mod value;

use serde::Serialize;
use serde_json::Value;

pub use sequence::{Verdict, judge};
pub use value::{Matcher, Mismatch};

use crate::suite::ExpectedCall;

/// A call that was made. It serialises as in a report of webmcp-evals.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ActualCall {
    /// The tool.
    #[serde(rename = "functionName")]
    pub name: String,
    /// Its input.
    #[serde(rename = "args")]
    pub arguments: Value,
    /// Its [normalised](crate::normalise) result.
    pub result: Value,
}

impl ExpectedCall {
    /// How `actual` differs from this call. Nothing, if it matches.
    pub fn mismatches(&self, actual: &ActualCall) -> Vec<Mismatch> {
        if self.name != actual.name {
            let (expected, actual) = (value::shown(&self.name), value::shown(&actual.name));
            return vec![Mismatch { place: "tool".to_owned(), expected, actual }];
        }
        let arguments =
            self.arguments.iter().flat_map(|each| each.mismatches("arguments", &actual.arguments));
        arguments
            .chain(self.result.iter().flat_map(|each| each.mismatches("result", &actual.result)))
            .collect()
    }

    /// Whether `actual` is this call.
    pub fn matches(&self, actual: &ActualCall) -> bool {
        let holds =
            |matcher: &Option<Matcher>, value| matcher.as_ref().is_none_or(|each| each.matches(value));
        self.name == actual.name
            && holds(&self.arguments, &actual.arguments)
            && holds(&self.result, &actual.result)
    }
}
