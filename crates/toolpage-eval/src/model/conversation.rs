//! What has been said so far, kept in a shape that every provider accepts.

use std::collections::HashMap;
use std::sync::Arc;

use genai::chat::{ChatMessage, ChatRequest, ChatRole, ContentPart, MessageContent, ToolCall, ToolResponse};
use serde_json::{Value, json};
use toolpage_core::Tool;
use toolpage_core::portable::{Portable, describe, plain_name, portable};

use super::Model;
use super::answer::is_said;
use super::provider::Provider;

const LONGEST_NAME: usize = 64;
/// `genai` takes each of these for the provider's own tool, which would search the web or run code.
const RESERVED: [&str; 5] =
    ["web_search", "googleSearch", "googleSearchRetrieval", "codeExecution", "urlContext"];
/// What Gemini takes in place of a thought signature, on a call that it did not make itself.
const UNSIGNED: &str = "skip_thought_signature_validator";
const NO_RESULT: &str = "No result was recorded.";

/// What a model is told of a call.
struct ToolResult {
    text: String,
    is_error: bool,
}

/// One conversation with one model. Tools go by the page's names here, whatever the provider is told.
pub struct Conversation {
    instructions: String,
    messages: Vec<ChatMessage>,
    /// The calls of the model's last turn, each with its result once there is one.
    open: Vec<(ToolCall, Option<ToolResult>)>,
    aliases: HashMap<String, String>,
    originals: HashMap<String, String>,
    calls: usize,
    provider: Provider,
    wants_signatures: bool,
}

impl Conversation {
    /// Starts one, with `instructions` as its system prompt.
    pub fn new(model: &Model, instructions: String) -> Self {
        let (provider, name) = (model.name.provider, &model.name.name);
        Self {
            instructions,
            messages: Vec::new(),
            open: Vec::new(),
            aliases: HashMap::new(),
            originals: HashMap::new(),
            calls: 0,
            provider,
            wants_signatures: provider == Provider::Gemini && !name.starts_with("gemini-2"),
        }
    }

    /// Adds the user's words.
    pub fn user_said(&mut self, text: &str) {
        self.close_calls();
        self.messages.extend((!text.trim().is_empty()).then(|| ChatMessage::user(text)));
    }

    /// Adds words as if the model had said them.
    pub fn model_said(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.turn().push(text);
        }
    }

    /// Adds a call as if the model had made it.
    pub fn model_called(&mut self, tool: &str, fn_arguments: Value) {
        let is_first = self.turn().tool_calls().is_empty();
        let thought_signatures = (is_first && self.wants_signatures).then(|| vec![UNSIGNED.to_owned()]);
        let call =
            ToolCall { call_id: String::new(), fn_name: self.alias(tool), fn_arguments, thought_signatures };
        let call = self.open_call(call);
        self.turn().push(call);
    }

    /// Gives the result of the first call of `tool` that has none yet.
    pub fn tool_returned(&mut self, tool: &str, text: String, is_error: bool) {
        let alias = self.alias(tool);
        let waiting = self.open.iter().position(|(call, result)| call.fn_name == alias && result.is_none());
        let index = waiting.unwrap_or_else(|| {
            // No provider takes a result without its call.
            self.model_called(tool, json!({}));
            self.open.len() - 1
        });
        self.open[index].1 = Some(ToolResult { text, is_error });
    }

    /// The model's turn that is being written, which a result or the user's words would have ended.
    fn turn(&mut self) -> &mut MessageContent {
        if self.open.iter().any(|(_, result)| result.is_some()) {
            self.close_calls();
        }
        if self.messages.last().is_none_or(|last| last.role != ChatRole::Assistant) {
            self.messages.push(ChatMessage::assistant(MessageContent::default()));
        }
        let last = self.messages.len() - 1;
        &mut self.messages[last].content
    }

    /// Makes a call fit to be sent back, whatever the model made of its name, id and arguments.
    fn open_call(&mut self, mut call: ToolCall) -> ToolCall {
        self.calls += 1;
        call.fn_name = self.alias(&self.original(&call.fn_name));
        if call.call_id.is_empty() && self.provider != Provider::Gemini {
            // Mistral's servers want exactly nine letters and digits.
            call.call_id = format!("call{:05}", self.calls);
        }
        if !call.fn_arguments.is_object() {
            call.fn_arguments = json!({});
        }
        self.open.push((call.clone(), None));
        call
    }

    /// Every call needs a result right after its turn, in the order of the calls.
    fn close_calls(&mut self) {
        let results = self.open.drain(..).map(|(call, result)| match result {
            // `genai` has no way to mark an error.
            Some(ToolResult { text, is_error: true }) if self.provider == Provider::Anthropic => {
                let block = json!({"type": "tool_result", "tool_use_id": call.call_id, "content": text, "is_error": true});
                ContentPart::from_custom(block, None)
            }
            Some(ToolResult { text, .. }) => ToolResponse::from_tool_call(&call, text).into(),
            None => ToolResponse::from_tool_call(&call, NO_RESULT).into(),
        });
        if self.provider == Provider::Ollama {
            // `genai` keeps only the last result of a message there.
            self.messages.extend(results.map(|result| ChatMessage::tool(vec![result])));
        } else if results.len() > 0 {
            self.messages.push(ChatMessage::tool(results.collect::<MessageContent>()));
        }
    }

    /// Adds the model's real answer. Its reasoning and signatures go back with the next request.
    pub(super) fn answered(&mut self, parts: Vec<ContentPart>) {
        let fit = |part| match part {
            ContentPart::ToolCall(call) => Some(self.open_call(call).into()),
            ContentPart::Text(text) if text.trim().is_empty() => None,
            other => Some(other),
        };
        let content: MessageContent = parts.into_iter().filter_map(fit).collect();
        // Anthropic refuses a turn that is empty, or only thought.
        self.messages.extend(content.iter().any(is_said).then(|| ChatMessage::assistant(content)));
    }

    fn alias(&mut self, tool: &str) -> String {
        let Self { aliases, originals, .. } = self;
        let alias = aliases.entry(tool.to_owned()).or_insert_with(|| {
            let is_free = |name: &str| !RESERVED.contains(&name) && !originals.contains_key(name);
            plain_name(tool, 0, LONGEST_NAME, is_free)
        });
        originals.insert(alias.clone(), tool.to_owned());
        alias.clone()
    }

    /// The page's name for what the model called. A name that it made up stays as it is.
    pub(super) fn original(&self, alias: &str) -> String {
        self.originals.get(alias).map_or(alias, String::as_str).to_owned()
    }

    pub(super) fn request(&mut self, tools: &[Arc<Tool>]) -> ChatRequest {
        self.close_calls();
        let define = |tool: &Arc<Tool>| {
            let Portable { schema, is_exact } = portable(&tool.input_schema);
            let definition = genai::chat::Tool::new(self.alias(&tool.name));
            definition.with_description(describe(tool, is_exact)).with_schema(schema.into())
        };
        // OpenAI refuses an empty list.
        let tools = Some(tools.iter().map(define).collect::<Vec<_>>()).filter(|tools| !tools.is_empty());
        let mut request = ChatRequest::new(self.messages.clone()).with_system(&self.instructions);
        request.tools = tools;
        request
    }
}
