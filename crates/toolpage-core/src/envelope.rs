//! Results that a page has already wrapped in MCP's `{content: [...]}`.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::json::parse_lossy;
use crate::{Json, integers};

/// An MCP-style result. An object with other members, or other kinds of content, is ordinary data.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Envelope {
    /// The content blocks.
    pub content: Vec<Map<String, Value>>,
    /// The same result as data.
    pub structured_content: Option<Value>,
    #[serde(rename = "isError")]
    _is_error: Option<bool>,
    #[serde(rename = "_meta")]
    _meta: Option<serde::de::IgnoredAny>,
}

impl Envelope {
    /// Reads `value` as an envelope, if it is one. One with an integer over 64 bits stays data, which keeps its digits.
    pub fn open(value: &Json) -> Option<Self> {
        let envelope: Self = (value.type_name() == "object").then(|| value.parse().ok()).flatten()?;
        let fits_64_bits = |number: &str| number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok();
        (envelope.content.iter().all(is_block) && integers::rounded(value.text()).all(fits_64_bits))
            .then_some(envelope)
    }

    /// The text blocks, with a short stand-in for each block of another kind.
    pub fn text(&self) -> String {
        self.content.iter().map(block_text).collect::<Vec<_>>().join("\n")
    }
}

/// The tool's own account of its failure, if `value` says `isError: true`.
pub fn reported_error(value: &Json) -> Option<String> {
    #[derive(Deserialize)]
    struct Verdict {
        #[serde(rename = "isError")]
        is_error: bool,
    }
    let may_say_so = value.type_name() == "object" && value.text().contains("\"isError\"");
    if !(may_say_so && parse_lossy::<Verdict>(value.text()).ok()?.is_error) {
        return None;
    }
    let text = Envelope::open(value).map(|envelope| envelope.text()).filter(|text| !text.is_empty());
    Some(text.unwrap_or_else(|| value.text().to_owned()))
}

fn string<'a>(block: &'a Map<String, Value>, key: &str) -> Option<&'a str> {
    block.get(key)?.as_str()
}

fn is_block(block: &Map<String, Value>) -> bool {
    let has = |key| string(block, key).is_some();
    // Editors and content systems also use `{type: "text", text}`, with members that MCP would drop.
    let only = |keys: &[&str]| {
        block.keys().all(|key| ["type", "annotations", "_meta"].contains(&&**key) || keys.contains(&&**key))
    };
    match string(block, "type") {
        Some("text") => has("text") && only(&["text"]),
        Some("image" | "audio") => has("data") && has("mimeType") && only(&["data", "mimeType"]),
        Some("resource_link") => has("uri") && has("name"),
        Some("resource") => block.get("resource").is_some_and(Value::is_object),
        _ => false,
    }
}

fn block_text(block: &Map<String, Value>) -> String {
    match (string(block, "text"), string(block, "mimeType"), string(block, "data")) {
        (Some(text), ..) => text.to_owned(),
        (_, Some(media_type), Some(data)) => {
            format!("({media_type}, {} bytes)", data.trim_end_matches('=').len() * 3 / 4)
        }
        _ => Value::from(block.clone()).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Json {
        Json::from_text(text.to_owned()).unwrap()
    }

    #[test]
    fn data_that_merely_has_content_is_not_an_envelope() {
        for text in [
            r#"{"content":["a"]}"#,
            r#"{"title":"Post","content":[{"type":"text","text":"a"}]}"#,
            r#"{"content":[{"type":"text","text":"a","marks":["bold"]}]}"#,
            r#"[[]]"#,
            r#"{"content":[],"structuredContent":{"id":123456789012345678901234567890}}"#,
        ] {
            assert!(Envelope::open(&json(text)).is_none(), "{text}");
        }
    }

    #[test]
    fn only_a_top_level_is_error_is_a_failure() {
        let declined = r#"{"isError":true,"content":[{"type":"text","text":"declined"}]}"#;
        assert_eq!(reported_error(&json(declined)).as_deref(), Some("declined"));
        assert_eq!(reported_error(&json(r#"{"isError":true}"#)).as_deref(), Some(r#"{"isError":true}"#));
        assert!(reported_error(&json(r#"{"\ud800":1,"isError":true}"#)).is_some());
        for text in [r#"{"isError":false}"#, r#"{"ok":false}"#, r#"{"row":{"isError":true}}"#] {
            assert_eq!(reported_error(&json(text)), None);
        }
    }
}
