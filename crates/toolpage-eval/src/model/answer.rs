//! A model's answer, the same for every provider.

use std::ops::AddAssign;

use genai::chat::{ChatResponse, ContentPart, StopReason, ToolCall, Usage};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Conversation;
use super::key::Key;

/// What a model said at one step.
#[derive(Debug, Clone)]
pub struct Answer {
    /// Its words, or empty.
    pub text: String,
    /// The calls that it asks for, in order. There are none unless the answer is whole.
    pub calls: Vec<Request>,
    /// Why it is not whole, if it is not.
    pub flaw: Option<Flaw>,
    /// What the provider counted.
    pub tokens: Tokens,
}

/// A call that a model asks for.
#[derive(Debug, Clone, Serialize)]
pub struct Request {
    /// The page's name for the tool, or a name that the model made up.
    pub tool: String,
    /// An object, unless the model wrote something else. What was not JSON at all is a string.
    pub arguments: Value,
}

/// Why an answer cannot be acted on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// The model or the provider's filter declined.
    Refused,
    /// It reached a token limit.
    CutOff,
    /// The model tried to make a call, which the provider could not read.
    Garbled,
}

/// Tokens as the provider counts them. Reasoning is output, and what was cached is still input.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tokens {
    /// Read by the model.
    pub input: u64,
    /// Written by it.
    pub output: u64,
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, more: Self) {
        self.input = self.input.saturating_add(more.input);
        self.output = self.output.saturating_add(more.output);
    }
}

/// An answer as the provider gave it.
pub(super) struct Received {
    parts: Vec<ContentPart>,
    flaw: Option<Flaw>,
    tokens: Tokens,
}

/// The provider broke the answer off for a reason of its own, so what came says nothing of the model.
const BROKEN_OFF: [&str; 5] =
    ["OTHER", "MISSING_THOUGHT_SIGNATURE", "TOO_MANY_TOOL_CALLS", "pause_turn", "error"];

fn flaw(reason: &StopReason) -> Option<Flaw> {
    match (reason, reason.raw()) {
        (StopReason::MaxTokens(_), _) | (_, "CONTINUATION") => Some(Flaw::CutOff),
        (StopReason::ContentFilter(_), _) => Some(Flaw::Refused),
        (_, "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "schema_enforcement_failed") => {
            Some(Flaw::Garbled)
        }
        _ => None,
    }
}

/// Whether a part is words or a call, rather than reasoning or blank text.
pub(super) fn is_said(part: &ContentPart) -> bool {
    part.as_tool_call().is_some() || part.as_text().is_some_and(|text| !text.trim().is_empty())
}

/// A response that holds no answer. It must not pass for a model that chose to call nothing.
pub(super) struct NoAnswer {
    pub body: Value,
    pub stop_reason: Option<String>,
}

impl Tokens {
    fn of(usage: &Usage) -> Self {
        let count = |tokens: Option<i32>| tokens.and_then(|tokens| tokens.try_into().ok()).unwrap_or(0);
        // Gemini has no count of output for an answer that was all thought.
        let reasoning = || usage.completion_tokens_details.as_ref()?.reasoning_tokens;
        Self { input: count(usage.prompt_tokens), output: count(usage.completion_tokens.or_else(reasoning)) }
    }
}

impl Received {
    pub fn read(response: ChatResponse) -> Result<Self, NoAnswer> {
        let ChatResponse { content, stop_reason, usage, captured_raw_body, .. } = response;
        let body = captured_raw_body.unwrap_or_default();
        let in_message = |key| body["choices"][0]["message"][key].as_str().filter(|text| !text.is_empty());
        let mut flaw = stop_reason.as_ref().and_then(flaw);
        let mut parts = content.into_parts();
        if let Some(refusal) = in_message("refusal") {
            parts.push(refusal.into());
            flaw = Some(Flaw::Refused);
        }
        let has_ended = flaw.is_some() || matches!(stop_reason, Some(StopReason::Completed(_)));
        let stop_reason = stop_reason.map(|reason| reason.raw().to_owned());
        let is_broken_off = stop_reason.as_deref().is_some_and(|reason| BROKEN_OFF.contains(&reason));
        if is_broken_off || !(has_ended || parts.iter().any(is_said)) {
            return Err(NoAnswer { body, stop_reason });
        }
        // Servers that send this field want it back, and some that call it `reasoning` refuse it.
        parts.extend(
            in_message("reasoning_content").map(|text| ContentPart::ReasoningContent(text.to_owned())),
        );
        Ok(Self { parts, flaw, tokens: Tokens::of(&usage) })
    }

    /// The provider could not read the call that the model made, and has told of nothing else.
    pub fn garbled() -> Self {
        Self { parts: Vec::new(), flaw: Some(Flaw::Garbled), tokens: Tokens::default() }
    }

    /// Reads what `genai` gives up on: a prompt that Gemini blocked, or a chat completion with a call
    /// whose arguments are not JSON.
    pub fn salvage(body: &Value) -> Option<Self> {
        let count = |place| body.pointer(place).and_then(Value::as_u64).unwrap_or(0);
        if body["promptFeedback"]["blockReason"].is_string() {
            let tokens = Tokens { input: count("/usageMetadata/promptTokenCount"), output: 0 };
            return Some(Self { parts: Vec::new(), flaw: Some(Flaw::Refused), tokens });
        }
        let choice = &body["choices"][0];
        let call = |call: &Value| {
            let fn_arguments = match &call["function"]["arguments"] {
                Value::String(text) if text.trim().is_empty() => Value::Null,
                Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
                other => other.clone(),
            };
            let (id, name) = (call["id"].as_str().unwrap_or_default(), call["function"]["name"].as_str()?);
            Some(
                ToolCall { call_id: id.into(), fn_name: name.into(), fn_arguments, thought_signatures: None }
                    .into(),
            )
        };
        let text = choice["message"]["content"].as_str().map(|text| Some(text.into()));
        let calls = choice["message"]["tool_calls"].as_array()?.iter().map(call);
        Some(Self {
            parts: text.into_iter().chain(calls).collect::<Option<_>>()?,
            flaw: choice["finish_reason"].as_str().and_then(|reason| flaw(&reason.to_owned().into())),
            tokens: Tokens {
                input: count("/usage/prompt_tokens"),
                output: count("/usage/completion_tokens"),
            },
        })
    }

    pub fn add_to(self, conversation: &mut Conversation, key: &Key) -> Answer {
        let Self { mut parts, flaw, tokens } = self;
        // The last call of an answer that was cut off may look whole and still lack arguments.
        parts.retain(|part| flaw.is_none() || part.is_text());
        let request = |call: &ToolCall| Request {
            tool: key.hide(&conversation.original(&call.fn_name)),
            arguments: if call.fn_arguments.is_null() {
                json!({})
            } else {
                key.hide_within(call.fn_arguments.clone())
            },
        };
        let calls = parts.iter().filter_map(ContentPart::as_tool_call).map(request).collect();
        let text =
            key.hide(parts.iter().filter_map(ContentPart::as_text).collect::<Vec<_>>().join("\n").trim());
        conversation.answered(parts);
        Answer { text, calls, flaw, tokens }
    }
}
