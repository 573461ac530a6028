//! A provider's key, and keeping it out of all that the provider says.

use serde_json::Value;

const MASK: &str = "[key]";
/// A shorter one is a stand-in, such as `ollama`, which ordinary text may well contain.
const SHORTEST_SECRET: usize = 8;

/// It has neither `Debug` nor `Display`, so that it cannot be printed by accident.
#[derive(Default)]
pub(super) struct Key(pub Option<String>);

impl Key {
    fn secret(&self) -> Option<&str> {
        self.0.as_deref().filter(|key| key.len() >= SHORTEST_SECRET)
    }

    pub fn hide(&self, text: &str) -> String {
        self.secret().map_or_else(|| text.to_owned(), |key| text.replace(key, MASK))
    }

    pub fn hide_within(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.hide(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.hide_within(item)).collect(),
            Value::Object(members) => members
                .into_iter()
                .map(|(name, member)| (self.hide(&name), self.hide_within(member)))
                .collect(),
            other => other,
        }
    }

    /// For an error's words, on one line. Providers also echo a key's two ends, as in `sk-ab****yz`.
    pub fn hide_in_error(&self, text: &str) -> String {
        let Some(key) = self.0.as_deref() else {
            return text.split_whitespace().collect::<Vec<_>>().join(" ");
        };
        let ends = [key.get(..SHORTEST_SECRET), key.get(key.len().saturating_sub(SHORTEST_SECRET)..)];
        let is_echo = |word: &str| {
            word.contains("***")
                || word.trim_matches(['"', '\'', '.', ',']) == key
                || (self.secret().is_some() && ends.iter().flatten().any(|end| word.contains(end)))
        };
        let text = self.hide(text);
        text.split_whitespace()
            .map(|word| if is_echo(word) { MASK } else { word })
            .collect::<Vec<_>>()
            .join(" ")
    }
}
