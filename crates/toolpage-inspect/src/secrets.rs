//! Keeping passwords out of the timeline: in the inputs that have them, and wherever a page repeats one.

use std::cmp::Reverse;
use std::collections::VecDeque;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use toolpage_core::json::parse_lossy;
use toolpage_core::{Json, Reply, Tool};
use url::{Url, form_urlencoded};

pub(crate) const MASK: &str = "***";
/// Any text may well contain a shorter one, so that is masked only in its own field.
const SHORTEST: usize = 4;
/// A message may quote only the start of a long one. This many bytes of it are enough to know it by.
const START: usize = 16;
/// Each is looked for in every later result.
const MOST_SPELLINGS: usize = 64;
/// What `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

/// The latest passwords, in each way that a page might write them.
#[derive(Default)]
pub(crate) struct Secrets(VecDeque<String>);

/// `text` as it stands between the quotes of a JSON string.
fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn start_of(secret: &str) -> &str {
    &secret[..secret.floor_char_boundary(START)]
}

/// The bytes with which both start.
fn shared_length(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}

/// An address with no password before its host.
pub(crate) fn without_password(address: &str) -> String {
    let masked = Url::parse(address).ok().filter(|url| url.password().is_some()).and_then(|mut url| {
        url.set_password(Some(MASK)).ok()?;
        Some(url.into())
    });
    masked.unwrap_or_else(|| address.to_owned())
}

impl Secrets {
    /// An input as it may be shown. Without the tool, any field may be a password.
    pub fn mask(&mut self, input: &Value, tool: Option<&Tool>) -> Value {
        let mut masked = input.clone();
        match tool {
            Some(tool) => {
                let passwords = tool.form.as_ref().map_or(&[][..], |form| &form.passwords);
                tool.input_schema.mask_secrets(&mut masked, passwords);
                self.learn(input, &masked);
                self.hide_within(&mut masked);
            }
            None => masked.as_object_mut().into_iter().flatten().for_each(|(_, value)| *value = MASK.into()),
        }
        masked
    }

    /// Remembers the texts and numbers of `exact` that `masked` lacks.
    fn learn(&mut self, exact: &Value, masked: &Value) {
        match exact {
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| self.learn(item, &masked[at]))
            }
            Value::Object(members) => {
                members.iter().for_each(|(key, member)| self.learn(member, &masked[key]))
            }
            Value::String(text) if exact != masked => self.remember(text),
            Value::Number(number) if exact != masked => self.remember(&number.to_string()),
            _ => {}
        }
    }

    fn remember(&mut self, secret: &str) {
        if secret.chars().count() < SHORTEST {
            return;
        }
        let in_form = form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        for spelling in
            [secret.to_owned(), escaped(secret), in_form, utf8_percent_encode(secret, COMPONENT).to_string()]
        {
            self.0.retain(|known| *known != spelling);
            self.0.push_front(spelling);
        }
        self.0.truncate(MOST_SPELLINGS);
    }

    /// The longest go first, or a password with another inside it would keep the rest.
    pub fn hide(&self, text: &str) -> String {
        let mut found: Vec<_> = self.0.iter().filter(|secret| text.contains(start_of(secret))).collect();
        found.sort_by_key(|secret| Reverse(secret.len()));
        found.into_iter().fold(text.to_owned(), |text, secret| self.hide_from(start_of(secret), &text))
    }

    /// Masks from each `start` in `text`, for as far as any password goes on like that.
    fn hide_from(&self, start: &str, mut text: &str) -> String {
        let mut hidden = String::new();
        while let Some(at) = text.find(start) {
            let lengths = self.0.iter().map(|secret| shared_length(&text[at..], secret));
            hidden.extend([&text[..at], MASK]);
            text = &text[at + lengths.fold(start.len(), usize::max)..];
        }
        hidden + text
    }

    fn hide_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Number(number) if self.0.contains(&number.to_string()) => *value = MASK.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_within(item)),
            Value::Object(members) => {
                members.values_mut().for_each(|member| self.hide_within(member));
                // A password as common as "password" must not rename the fields that merely contain it.
                let hide =
                    |(key, member)| (if self.0.contains(&key) { MASK.to_owned() } else { key }, member);
                *members = std::mem::take(members).into_iter().map(hide).collect();
            }
            _ => {}
        }
    }

    /// A form that is sent by GET puts its fields after the path.
    pub fn hide_in_address(&self, address: &str) -> String {
        let (start, fields) = address.split_at(address.find(['?', '#']).unwrap_or(address.len()));
        without_password(start) + &self.hide(fields)
    }

    /// A value with no password in it keeps its very text.
    pub fn hide_in_reply(&self, reply: &mut Reply) {
        let has_secret =
            |value: &&mut Json| self.0.iter().any(|secret| value.text().contains(&escaped(start_of(secret))));
        if let Some(value) = reply.value.as_mut().filter(has_secret) {
            let mut parsed = parse_lossy(value.text()).unwrap_or_else(|_| Value::from(MASK));
            self.hide_within(&mut parsed);
            *value = Json::from(&parsed);
        }
        reply.error.iter_mut().chain(&mut reply.notes).for_each(|text| *text = self.hide(text));
    }
}
