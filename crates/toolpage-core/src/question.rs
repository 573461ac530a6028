//! What a person is asked before a call goes on, and what they answer.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Json;
use crate::text::{quote, visible};

/// One decision for a person. An answer names it by `call` and `number`, and so counts only once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The call that waits.
    pub call: String,
    /// Counts the call's questions from one.
    pub number: u32,
    /// The origin of the tool, as the browser reports it.
    pub origin: String,
    /// The tool's name.
    pub tool: String,
    /// The exact input.
    pub input: Json,
    /// What is to be decided.
    pub asks: QuestionKind,
}

/// What is to be decided.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum QuestionKind {
    /// Whether to run the tool.
    Run,
    /// Whether to submit the filled form.
    Submit {
        /// The form's visible fields and their values, with passwords masked.
        fields: Vec<(String, Value)>,
    },
    /// The page called `confirm()`.
    Confirm {
        /// The page's words.
        message: String,
    },
    /// The page called `prompt()`.
    Prompt {
        /// The page's words.
        message: String,
        /// The answer that the page suggests.
        default: String,
    },
}

impl QuestionKind {
    /// Whether it decides if the tool has its effect at all, as opposed to coming from a tool that runs.
    pub fn is_before_the_tool(&self) -> bool {
        matches!(self, Self::Run | Self::Submit { .. })
    }
}

impl Question {
    /// The question for a person to read. The page's words are quoted, and no character is hidden.
    pub fn describe(&self) -> String {
        let (headline, detail) = match &self.asks {
            QuestionKind::Run => ("Run this tool?", String::new()),
            QuestionKind::Submit { fields } => {
                let line = |(name, value): &(String, Value)| {
                    format!("\n  field:  {} = {}", quote(name), visible(&value.to_string()))
                };
                ("Submit this form?", fields.iter().map(line).collect())
            }
            QuestionKind::Confirm { message } => {
                ("Confirm what the page asks?", format!("\n  asks:   {}", quote(message)))
            }
            QuestionKind::Prompt { message, default } => (
                "Answer what the page asks?",
                format!("\n  asks:   {}\n  offers: {}", quote(message), quote(default)),
            ),
        };
        let (origin, tool, input) = (&self.origin, &self.tool, visible(self.input.text()));
        format!("{headline}\n  origin: {origin}\n  tool:   {tool}\n  input:  {input}{detail}")
    }
}

/// A person's decision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// Go on.
    Approve {
        /// How the person was reached, for the log.
        by: String,
        /// The reply to a `prompt()`; without one, the page's suggestion is taken.
        text: Option<String>,
    },
    /// Do not go on.
    Deny {
        /// The reason that the caller is given.
        reason: String,
    },
}

impl Answer {
    /// An approval that came by the route `by`.
    pub fn approve(by: &str) -> Self {
        Self::Approve { by: by.to_owned(), text: None }
    }

    /// A person's refusal.
    pub fn deny() -> Self {
        Self::Deny { reason: "a person refused it".to_owned() }
    }
}
