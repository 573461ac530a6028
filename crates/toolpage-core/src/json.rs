//! JSON kept as text, so that digits, key order, depth and lone surrogates all survive.

use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

/// Indenting grows with the square of the depth, so deeper levels stay on one line.
const DEEPEST_INDENT: usize = 16;

/// A JSON value exactly as a tool returned it. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Json(Arc<Forms>);

/// A long string often goes from the page to the caller as it is, and is then never escaped or parsed.
#[derive(Debug)]
struct Forms {
    string: Option<String>,
    raw: OnceLock<Box<RawValue>>,
}

impl Json {
    fn from_raw(raw: Box<RawValue>) -> Self {
        Self(Arc::new(Forms { string: None, raw: raw.into() }))
    }

    /// Takes JSON text of any depth, and puts it on one line.
    pub fn from_text(text: String) -> serde_json::Result<Self> {
        let raw = RawValue::from_string(text)?;
        let one_line = !raw.get().contains('\n') && !raw.get().contains('\r');
        Ok(Self::from_raw(if one_line { raw } else { RawValue::from_string(layout(raw.get(), 0))? }))
    }

    /// JSON's `null`.
    pub fn null() -> Self {
        Self::from_raw(RawValue::NULL.to_owned())
    }

    fn raw(&self) -> &RawValue {
        self.0.raw.get_or_init(|| to_raw_value(&self.0.string).expect("a string always serialises"))
    }

    /// The JSON text.
    pub fn text(&self) -> &str {
        self.raw().get()
    }

    /// The JSON text, indented for a person.
    pub fn pretty(&self) -> String {
        layout(self.text(), DEEPEST_INDENT)
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        self.0.string.as_ref().map_or_else(|| self.text().len(), String::len)
    }

    /// Converts the value to a Rust type.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.text())
    }

    /// The value, if it is a string that Rust can hold.
    pub fn string(&self) -> Option<String> {
        self.0.string.clone().or_else(|| (self.type_name() == "string").then(|| self.parse().ok()).flatten())
    }

    /// A string as itself, and any other value as JSON text.
    pub fn plain(&self) -> String {
        self.string().unwrap_or_else(|| self.text().to_owned())
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        self.type_name() == "null"
    }

    /// JSON's name for the value's type.
    pub fn type_name(&self) -> &'static str {
        match self.0.raw.get().map_or(Some(&b'"'), |raw| raw.get().as_bytes().first()) {
            Some(b'"') => "string",
            Some(b'{') => "object",
            Some(b'[') => "array",
            Some(b't' | b'f') => "boolean",
            Some(b'n') => "null",
            _ => "number",
        }
    }
}

impl From<String> for Json {
    fn from(string: String) -> Self {
        Self(Arc::new(Forms { string: Some(string), raw: OnceLock::new() }))
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        Self::from_raw(to_raw_value(value).expect("a JSON value always serialises"))
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.string {
            Some(string) => serializer.serialize_str(string),
            None => self.raw().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer).map(Self::from_raw)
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
