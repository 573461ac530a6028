//! How a call ended, for a person.

use toolpage_core::envelope::Envelope;
use toolpage_core::text::{clip, fence, imitates_us};
use toolpage_core::{Json, Outcome, Reply};
use toolpage_host::random_name;

use super::{Output, into_printable, say};

const LONGEST_NAME_LIST: usize = 400;

impl Output {
    /// Returns the exit code.
    pub fn reply(&self, reply: &Reply) -> u8 {
        let guarded = |text: String| {
            if reply.untrusted || imitates_us(&text) { fence(&text, &random_name(16)) } else { text }
        };
        self.print(reply, || {
            let is_repeat = |value: &&Json| {
                reply.outcome == Outcome::Failed && toolpage_core::envelope::reported_error(value).is_some()
            };
            reply
                .value
                .as_ref()
                .filter(|value| !is_repeat(value))
                .map(|value| into_printable(guarded(readable(value))))
        });
        if self.is_json {
            return reply.outcome.exit_code();
        }
        reply.error.iter().for_each(|error| say(reply.outcome.name(), &guarded(error.clone())));
        if let Some(call) = &reply.call {
            let asks = reply.question.as_ref().map(|question| question.describe() + "\n").unwrap_or_default();
            say(
                "pending",
                &format!(
                    "{asks}A person decides with `toolpage approve`. Then `toolpage result {call}` prints how it ended."
                ),
            );
        }
        reply.notes.iter().for_each(|note| say("note", note));
        reply.page.iter().for_each(|page| say("new tab", page));
        reply.url.iter().for_each(|url| say("now at", url));
        if let Some(tools) = &reply.tools {
            let names = tools.iter().map(|tool| &*tool.name).collect::<Vec<_>>().join(", ");
            say("tools now", &clip(if names.is_empty() { "none" } else { &names }, LONGEST_NAME_LIST));
        }
        reply.outcome.exit_code()
    }
}

fn readable(value: &Json) -> String {
    let from_envelope = |envelope: Envelope| match &envelope.structured_content {
        Some(data) if envelope.content.is_empty() => Json::from(data).pretty(),
        _ => envelope.text(),
    };
    value.string().or_else(|| Envelope::open(value).map(from_envelope)).unwrap_or_else(|| value.pretty())
}
