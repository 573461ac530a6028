//! How a call ends, in the shape that `call --json` prints.

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Json, Question, Tools};

/// The verdict on a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The tool ran, and this is its value.
    Done,
    /// The tool ran, and threw, returned `isError`, or gave a result that cannot be delivered.
    Failed,
    /// The tool did not run: it is unknown, or the input does not fit.
    Invalid,
    /// The tool did not run: a person or a policy refused, or nobody answered in time.
    Denied,
    /// The call waits for a person. This is the only outcome that is not final.
    Pending,
    /// The tool started and may have had its effect, but no result came.
    Unknown,
}

impl Outcome {
    /// The outcome's name in JSON and in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Invalid => "invalid",
            Self::Denied => "denied",
            Self::Pending => "pending",
            Self::Unknown => "unknown",
        }
    }

    /// The exit code of `toolpage call`.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Failed => 1,
            Self::Invalid => 2,
            Self::Denied => 3,
            Self::Unknown => 4,
            Self::Pending => 5,
        }
    }
}

/// What a caller learns of a call.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reply {
    /// The verdict.
    pub outcome: Outcome,
    /// What the tool returned. A call that did not end `done` has one only if the tool gave it first.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub value: Option<Json>,
    /// What went wrong. With [`Outcome::Failed`] it is, or contains, the page's own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The id to collect a pending call by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// What a pending call asks of a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<Box<Question>>,
    /// The handle of the tab that the call opened. `url` and `tools` are then that tab's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// The page's address, if it has navigated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The page's tools, if they have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tools: Option<Tools>,
    /// The value or error holds text that the tool's author does not vouch for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub untrusted: bool,
    /// What else happened, such as a dialog that was dismissed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Reads `null` as a value rather than as the lack of one.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

impl Reply {
    /// Starts the note on a value that breaks its tool's `outputSchema`.
    pub const MISFIT: &str = "The value does not fit the tool's outputSchema: ";

    fn bare(outcome: Outcome) -> Self {
        Self {
            outcome,
            value: None,
            error: None,
            call: None,
            question: None,
            page: None,
            url: None,
            tools: None,
            untrusted: false,
            notes: Vec::new(),
        }
    }

    /// A call that ran and returned `value`.
    pub fn done(value: Json) -> Self {
        Self { value: Some(value), ..Self::bare(Outcome::Done) }
    }

    /// A call that ended in any other way.
    pub fn ended(outcome: Outcome, error: impl Into<String>) -> Self {
        Self { error: Some(error.into()), ..Self::bare(outcome) }
    }

    /// A call that has not ended: it waits for an answer to `question`, or runs on after one.
    pub fn pending(call: &str, question: Option<Question>) -> Self {
        Self { call: Some(call.to_owned()), question: question.map(Box::new), ..Self::bare(Outcome::Pending) }
    }

    /// Whether it carries a value other than `null`.
    pub fn has_value(&self) -> bool {
        self.value.as_ref().is_some_and(|value| !value.is_null())
    }

    /// Adds a note.
    #[must_use]
    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}
