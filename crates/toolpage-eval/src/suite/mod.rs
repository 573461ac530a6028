//! The files that webmcp-evals reads: suites of cases, and lists of tools.

mod cases;
mod document;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
mod tools;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

pub use document::LoadError;
pub(crate) use document::{Document, Fault};
pub use tools::{ToolDefinition, load_tools};

use crate::matching::Matcher;

/// A suite, a tools file or a snapshot.
pub const FILE_BYTES: usize = 32 << 20;
/// The calls that one case expects, all groups together.
pub const CALLS_PER_CASE: usize = 500;
/// The members of an unordered group that holds other groups. Each doubles the work of matching it.
pub const NESTED_UNORDERED: usize = 15;

/// An evals file.
#[derive(Debug, Clone)]
pub struct Suite {
    /// Where it was read from.
    pub path: PathBuf,
    /// Its cases, of which there is at least one.
    pub cases: Vec<Case>,
}

/// A conversation, and the calls that should follow it.
#[derive(Debug, Clone)]
pub struct Case {
    /// Its own name, or else its first message, or else its number.
    pub name: String,
    /// Where it starts in its file.
    pub line: usize,
    /// The conversation so far.
    pub messages: Vec<Message>,
    /// `None` and an empty list both allow no call.
    pub expected: Option<Vec<Node>>,
}

/// One turn of a conversation.
#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    /// What the user said.
    User(String),
    /// What the model said.
    Model(String),
    /// A call that the model made.
    Call {
        /// The tool.
        name: String,
        /// Its input.
        arguments: Value,
    },
    /// What a call gave.
    Response {
        /// The tool.
        name: String,
        /// The response's `result` member, or all of it if it has none.
        value: Value,
    },
}

/// A part of what a case expects.
#[derive(Debug, Clone)]
pub enum Node {
    /// One call.
    Call(Box<ExpectedCall>),
    /// Parts that come one after another.
    Ordered(Vec<Node>),
    /// Parts that may come in any order.
    Unordered(Vec<Node>),
}

/// A call that a case expects. It serialises as a suite writes it.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExpectedCall {
    /// The tool.
    #[serde(rename = "functionName")]
    pub name: String,
    /// What its input has to match, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Matcher>,
    /// What its [normalised](crate::normalise) result has to match, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Matcher>,
    /// What a model is told that it gave, where there is no page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mock_output: Option<Value>,
    /// The case passes without it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
}

impl Suite {
    /// Reads an evals file, and refuses one with anything in it that could never be checked.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        cases::read(&Document::load(path)?)
    }
}

impl Case {
    /// Every expected call, optional ones included, in written order.
    pub fn calls(&self) -> Vec<&ExpectedCall> {
        self.expected.iter().flatten().flat_map(Node::calls).collect()
    }

    /// Whether `--filter` picks it: its name has one of the texts, in any case, or there are none.
    pub fn is_picked_by(&self, filters: &[String]) -> bool {
        let name = self.name.to_lowercase();
        filters.is_empty() || filters.iter().any(|filter| name.contains(&filter.to_lowercase()))
    }
}

impl Node {
    /// The calls in it, in written order.
    pub fn calls(&self) -> Vec<&ExpectedCall> {
        match self {
            Self::Call(call) => vec![call],
            Self::Ordered(nodes) | Self::Unordered(nodes) => nodes.iter().flat_map(Self::calls).collect(),
        }
    }

    /// The members of a group, unless it holds other groups.
    pub(crate) fn only_calls(members: &[Self]) -> Option<Vec<&ExpectedCall>> {
        members
            .iter()
            .map(|member| if let Self::Call(call) = member { Some(&**call) } else { None })
            .collect()
    }
}
