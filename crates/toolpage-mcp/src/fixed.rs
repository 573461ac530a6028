//! The tools that are always there. They reach everything, because many clients never refresh their list.
//! A model reads these definitions on every turn, so each word has to earn its place.

use rmcp::model::{JsonObject, Tool};
use serde::Deserialize;
use serde_json::{Value, json};
use toolpage_core::integers;

pub(crate) const NAMES: [&str; 6] = ["open", "tools", "call", "result", "close", "discover"];

pub(crate) fn definitions() -> Vec<Tool> {
    let page = json!({"type": "string", "description": "Handle; optional with one page open."});
    let (text, count) = (json!({"type": "string"}), json!({"type": "integer"}));
    let tool = |name, description, is_read_only: bool, properties: Value, required: &[&str]| {
        let mut tool = json!({"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}});
        if !required.is_empty() {
            tool["inputSchema"]["required"] = required.into();
        }
        if is_read_only {
            tool["annotations"] = json!({"readOnlyHint": true});
        }
        serde_json::from_value(tool).expect("the fixed tools are well-formed")
    };
    vec![
        tool(
            "open",
            "Opens a web page and lists the tools it offers (WebMCP).",
            false,
            json!({"url": text}),
            &["url"],
        ),
        tool(
            "tools",
            "Lists a page's tools, or those with `match` in their name or description.",
            true,
            json!({"page": page, "match": text, "offset": count}),
            &[],
        ),
        tool(
            "call",
            "Calls one of a page's tools. After outcome `unknown`, check before repeating: it may have run.",
            false,
            json!({"tool": text, "input": {"type": "object", "additionalProperties": true}, "page": page}),
            &["tool"],
        ),
        tool(
            "result",
            "Waits for a pending call, or reads on in a cut result.",
            true,
            json!({"call": text, "offset": count}),
            &["call"],
        ),
        tool("close", "Closes a page.", false, json!({"page": page}), &[]),
        tool(
            "discover",
            "Lists the tools a site claims, without opening it.",
            true,
            json!({"url": text}),
            &["url"],
        ),
    ]
}

/// A call of a fixed tool. An unknown argument is refused: it is most likely input that missed `input`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Request {
    Open { url: String },
    Tools { page: Option<String>, r#match: Option<String>, offset: Option<usize> },
    Call { tool: String, input: Option<Value>, page: Option<String> },
    Result { call: String, offset: Option<usize> },
    Close { page: Option<String> },
    Discover { url: String },
}

impl Request {
    /// `None` if `name` is not a fixed tool.
    pub fn parse(name: &str, arguments: &mut Option<JsonObject>) -> Option<serde_json::Result<Self>> {
        NAMES
            .contains(&name)
            .then(|| serde_json::from_value(Value::from_iter([(name, arguments.take().unwrap_or_default())])))
    }
}

/// Some models write an object argument as JSON text.
pub(crate) fn input_of(input: Option<Value>) -> Result<Value, integers::Inexact> {
    match input {
        Some(Value::String(text)) => match serde_json::from_str(&text) {
            Ok(value) => integers::check(&text).map(|()| value),
            Err(_) => Ok(Value::String(text)),
        },
        input => Ok(input.unwrap_or_else(|| json!({}))),
    }
}
