//! Rules about what read-only tools do when they are called. Their fixtures are in `tests/check/`, since they need a browser.

mod accepts_invalid_input;
mod empty_result;
mod fails_on_valid_input;
mod huge_result;
mod ignored_signal;
mod json_string_result;
mod long_result;
mod null_in_result;
mod output_schema_mismatch;
mod read_only_may_write;
mod read_only_navigates;
mod read_only_writes;
mod slow_tool;
mod suspicious_result;
mod tool_hangs;
mod undeliverable_result;
mod unmarked_untrusted_result;
mod unprobed_tool;

pub const GROUP: crate::Group = crate::Group {
    title: "Calls, with --probe",
    rules: &[
        &read_only_writes::RULE,
        &read_only_may_write::RULE,
        &read_only_navigates::RULE,
        &tool_hangs::RULE,
        &slow_tool::RULE,
        &ignored_signal::RULE,
        &fails_on_valid_input::RULE,
        &accepts_invalid_input::RULE,
        &output_schema_mismatch::RULE,
        &undeliverable_result::RULE,
        &empty_result::RULE,
        &long_result::RULE,
        &huge_result::RULE,
        &json_string_result::RULE,
        &null_in_result::RULE,
        &unmarked_untrusted_result::RULE,
        &suspicious_result::RULE,
        &unprobed_tool::RULE,
    ],
};

use serde_json::Value;
use toolpage_core::text::{clip, quote, visible};
use toolpage_core::{Json, Outcome};

use crate::probed::{BlockedWrite, Probe, ProbeCall};
use crate::text::hidden::hidden;
use crate::text::{instructions, quoted};
use crate::{Draft, Findings};

/// Where `toolpage mcp` cuts a result.
const HUGE: usize = 20_000;
/// In the address of a POST that asks or reports, and changes nothing of the visitor's.
const HARMLESS: [&str; 14] = [
    "search", "quer", "graphql", "gql", "rpc", "lookup", "list", "analytic", "collect", "track", "event",
    "metric", "telemetr", "log",
];
/// In the words of a tool that turns its input down on purpose.
const REFUSALS: [&str; 20] = [
    "not found",
    "no such",
    "unknown",
    "invalid",
    "not a ",
    "not valid",
    "must",
    "required",
    "missing",
    "expected",
    "no match",
    "not available",
    "unavailable",
    "not exist",
    " first",
    "sign in",
    "log in",
    "please",
    "provide",
    "empty",
];

fn say_of<'a>(findings: &'a mut Findings<'_>, probe: &Probe, message: impl Into<String>) -> &'a mut Draft {
    findings.say(message).about(&probe.registered).on_page(&probe.page)
}

/// Whether `message` reads as a refusal, or names a part of the `input`, which one in any language may.
fn is_refusal(message: &str, input: &Value) -> bool {
    let message = message.to_lowercase();
    let names = |text: &str| text.len() > 2 && message.contains(&text.to_lowercase());
    REFUSALS.iter().any(|words| message.contains(words))
        || message.starts_with("no ")
        || input
            .as_object()
            .into_iter()
            .flatten()
            .any(|(name, value)| names(name) || value.as_str().is_some_and(names))
}

fn suspicious_text(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => items.iter().find_map(suspicious_text),
        Value::Object(members) => members.values().find_map(suspicious_text),
        Value::String(text) => {
            // Pasted prose is full of stray zero-width spaces and marks, which say nothing.
            let is_stray = |c: &char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{2060}');
            let unseen = hidden(text);
            let telling = unseen.iter().find(|c| !is_stray(c) || unseen.len() * 200 > text.len());
            let characters = telling.map(|c| format!("the hidden character U+{:04X}", u32::from(*c)));
            instructions::find(text).map(|words| format!("the words {}", quoted(&words))).or(characters)
        }
        _ => None,
    }
}

impl Probe {
    /// Something that it sent was blocked, so what it did next says nothing of it.
    fn was_hindered(&self) -> bool {
        !self.writes.is_empty() || !self.effects.sockets.is_empty()
    }

    /// The calls that it can be judged by.
    fn fair_calls(&self) -> impl Iterator<Item = &ProbeCall> {
        self.calls.iter().filter(|call| call.is_valid && !self.was_hindered() && !self.navigates)
    }

    /// The first thing in its results that seems meant for the model alone.
    fn suspicious_text(&self) -> Option<String> {
        self.results().find_map(|(_, value)| suspicious_text(&value.parse().ok()?))
    }

    fn results(&self) -> impl Iterator<Item = (&ProbeCall, &Json)> {
        let done = self.fair_calls().filter(|call| call.reply.outcome == Outcome::Done);
        done.filter_map(|call| Some((call, call.reply.value.as_ref()?)))
    }
}

impl ProbeCall {
    fn given(&self) -> String {
        visible(&clip(&self.input.to_string(), 120)).into_owned()
    }

    fn error(&self) -> &str {
        self.reply.error.as_deref().unwrap_or_default()
    }

    fn undeliverable(&self) -> Option<&str> {
        self.error().strip_prefix("the tool did finish, but its result cannot be delivered: ")
    }
}

impl BlockedWrite {
    fn own_path<'a>(&'a self, probe: &Probe) -> Option<&'a str> {
        self.write.url.strip_prefix(&probe.registered.tool.origin).filter(|path| path.starts_with('/'))
    }

    fn called(&self, probe: &Probe) -> String {
        quote(&format!("{} {}", self.write.method, self.own_path(probe).unwrap_or(&self.write.url)))
    }

    fn is_certain(&self, probe: &Probe) -> bool {
        let is_harmless = |path: &str| {
            let mut words = path.split(|c: char| !c.is_ascii_alphabetic());
            words.any(|word| HARMLESS.iter().any(|sign| word.to_lowercase().starts_with(sign)))
        };
        self.is_the_tools
            && match &*self.write.method {
                "POST" => self.own_path(probe).is_some_and(|path| !is_harmless(path)),
                method => matches!(method, "PUT" | "PATCH" | "DELETE"),
            }
    }
}
