//! JSON kept as text, so that digits, key order, depth and lone surrogates all survive.

use std::borrow::Cow;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

/// Indenting grows with the square of the depth, so deeper levels stay on one line.
const DEEPEST_INDENT: usize = 16;

/// A JSON value exactly as a tool returned it. Cloning is cheap.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Json(Arc<Box<RawValue>>);

impl Json {
    /// Takes JSON text of any depth, and puts it on one line.
    pub fn from_text(text: String) -> serde_json::Result<Self> {
        let raw = RawValue::from_string(text)?;
        let one_line = !raw.get().contains('\n') && !raw.get().contains('\r');
        Ok(Self(Arc::new(if one_line { raw } else { RawValue::from_string(layout(raw.get(), 0))? })))
    }

    /// JSON's `null`.
    pub fn null() -> Self {
        Self(Arc::new(RawValue::NULL.to_owned()))
    }

    /// The JSON text.
    pub fn text(&self) -> &str {
        self.0.get()
    }

    /// The JSON text, indented for a person.
    pub fn pretty(&self) -> String {
        layout(self.text(), DEEPEST_INDENT)
    }

    /// Converts the value to a Rust type.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.text())
    }

    /// The value, if it is a string that Rust can hold.
    pub fn string(&self) -> Option<String> {
        self.text().starts_with('"').then(|| self.parse().ok()).flatten()
    }

    /// A string as itself, and any other value as JSON text.
    pub fn plain(&self) -> Cow<'_, str> {
        self.string().map_or(Cow::Borrowed(self.text()), Cow::Owned)
    }

    /// JSON's name for the value's type.
    pub fn type_name(&self) -> &'static str {
        match self.text().as_bytes().first() {
            Some(b'"') => "string",
            Some(b'{') => "object",
            Some(b'[') => "array",
            Some(b't' | b'f') => "boolean",
            Some(b'n') => "null",
            _ => "number",
        }
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        Self(Arc::new(serde_json::value::to_raw_value(value).expect("a JSON value always serialises")))
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

/// Rewrites the white space of valid JSON, indenting the first `levels` levels.
fn layout(json: &str, levels: usize) -> String {
    let mut out = String::with_capacity(json.len());
    let break_line = |out: &mut String, inside: usize, indent: usize| {
        if inside <= levels {
            out.push('\n');
            out.extend(std::iter::repeat_n("  ", indent));
        }
    };
    let (mut depth, mut in_string, mut escaped, mut just_opened) = (0, false, false, false);
    for c in json.chars() {
        if in_string {
            in_string = escaped || c != '"';
            escaped = !escaped && c == '\\';
            out.push(c);
            continue;
        }
        if c.is_ascii_whitespace() {
            continue;
        }
        let closes = matches!(c, '}' | ']');
        if closes != just_opened {
            break_line(&mut out, depth, depth - usize::from(closes));
        }
        out.push(c);
        just_opened = matches!(c, '{' | '[');
        depth = depth + usize::from(just_opened) - usize::from(closes);
        in_string = c == '"';
        match c {
            ',' => break_line(&mut out, depth, depth),
            ':' if depth <= levels => out.push(' '),
            _ => {}
        }
    }
    out
}

/// Parses JSON written by a browser, where a lone surrogate stands in for U+FFFD.
pub fn parse_lossy<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
}

fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut out = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, lone) = match unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => (12, false),
            Some(0xD800..=0xDFFF) => (6, true),
            _ => (1 + usize::from(rest[1..].starts_with('\\')), false),
        };
        out.push_str(if lone { "\\ufffd" } else { &rest[..length] });
        rest = &rest[length..];
    }
    out + rest
}

/// How many arrays and objects nest in `value`.
pub fn depth(value: &Value) -> usize {
    let inner = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(members) => members.values().map(depth).max(),
        _ => return 0,
    };
    1 + inner.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_digits_depth_and_lone_surrogates() {
        let deep = "[".repeat(5000) + &"]".repeat(5000);
        for text in ["12345678901234567890123", "1.10", r#""\ud800""#, &deep] {
            let json = Json::from_text(text.to_owned()).unwrap();
            assert_eq!(serde_json::to_string(&json).unwrap(), text);
        }
    }

    #[test]
    fn indents_as_serde_does() {
        let text = r#"{"a":[1,{"b":"x\\\",: {"},[],{}],"c":null}"#;
        let expected = serde_json::to_string_pretty(&serde_json::from_str::<Value>(text).unwrap()).unwrap();
        assert_eq!(Json::from_text(text.to_owned()).unwrap().pretty(), expected);
        assert_eq!(Json::from_text(expected).unwrap().text(), text);
    }

    #[test]
    fn replaces_only_lone_surrogates() {
        let parsed: String = parse_lossy(r#""\ud800 \ud83d\ude00 \\ud800 \udc00\n""#).unwrap();
        assert_eq!(parsed, "\u{fffd} 😀 \\ud800 \u{fffd}\n");
    }
}
