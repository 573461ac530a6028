//! What commands print. Results go to standard output and all else to standard error; no page text reaches either raw.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use serde_json::json;
use toolpage_core::envelope::Envelope;
use toolpage_core::schema::Parameter;
use toolpage_core::text::{clip, counted, fence, imitates_us, printable};
use toolpage_core::{Json, Listing, Outcome, Reply, Runtime, Tool};
use toolpage_host::random_name;

use super::failure::{Failure, MISUSE};

const WIDEST_COLUMN: usize = 28;
const LONGEST_NAME_LIST: usize = 400;

pub struct Output {
    is_json: bool,
    is_styled: bool,
}

/// A closed pipe, as after `| head`, is no failure of ours.
fn write_line(mut stream: impl Write, text: &str) {
    let _ = stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.write_all(b"\n"))
        .and_then(|()| stream.flush());
}

/// A result may be tens of megabytes, so text that needs no escape is not copied.
fn into_printable(text: String) -> String {
    match printable(&text) {
        Cow::Owned(escaped) => escaped,
        Cow::Borrowed(_) => text,
    }
}

/// Later lines are indented, so that a page's text cannot start a line of ours.
fn indented(text: &str, indent: &str) -> String {
    printable(text).replace('\n', &format!("\n{indent}"))
}

pub fn say(label: &str, text: &str) {
    write_line(io::stderr(), &format!("{label}: {}", indented(text, "  ")));
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        let is_styled =
            io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self { is_json, is_styled }
    }

    /// Prints `data` for a program, or else what `text` makes for a person.
    pub fn print(&self, data: &impl Serialize, text: impl FnOnce() -> Option<String>) {
        let text = if self.is_json { serde_json::to_string(data).ok().map(into_printable) } else { text() };
        text.into_iter().for_each(|text| write_line(io::stdout().lock(), &text));
    }

    pub fn is_styled(&self) -> bool {
        self.is_styled
    }

    pub fn styled(&self, code: &str, text: &str) -> String {
        if self.is_styled && !text.is_empty() {
            format!("\x1b[{code}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }

    pub fn bold(&self, text: &str) -> String {
        self.styled("1", text)
    }

    /// Returns the exit code. For `call`, wrong usage is the outcome `invalid`.
    pub fn failure(&self, failure: &Failure, is_call: bool) -> u8 {
        if is_call && failure.exit_code == MISUSE {
            return self.reply(&Reply::ended(Outcome::Invalid, &failure.message));
        }
        self.print(&json!({"error": failure.message}), || {
            say("error", &failure.message);
            None
        });
        failure.exit_code
    }

    pub fn listing(&self, listing: &Listing) {
        self.print(listing, || {
            let handle =
                listing.page.as_ref().map(|page| format!("{}  ", self.bold(page))).unwrap_or_default();
            let runtime = match listing.runtime {
                Runtime::Native => "",
                Runtime::Polyfill => ", by polyfill",
                Runtime::Static => ", with no browser",
            };
            let head = format!(
                "{handle}{}  {}{runtime}",
                printable(&listing.url),
                counted(listing.tools.len(), "tool")
            );
            let notes = listing.notes.iter().map(|note| format!("note: {}", printable(note)));
            Some(
                [head]
                    .into_iter()
                    .chain(listing.tools.iter().map(|tool| self.tool(tool)))
                    .chain(notes)
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            )
        });
    }

    fn tool(&self, tool: &Tool) -> String {
        let mut traits = tool.traits();
        traits.extend(tool.name.contains('~').then_some(&*tool.origin));
        let head = format!("{}  {}", self.bold(&tool.name), self.styled("33", &traits.join(", ")));
        let mut lines = vec![head.trim_end().to_owned()];
        let words = [&tool.title, &tool.description]
            .into_iter()
            .map(|text| text.trim())
            .filter(|text| !text.is_empty());
        lines.extend(words.map(|text| indented(text, "  ")));
        let signature = tool.input_schema.signature();
        let width = |cell: fn(&Parameter) -> &String| {
            signature
                .parameters
                .iter()
                .map(|each| cell(each).chars().count())
                .filter(|width| *width <= WIDEST_COLUMN)
                .max()
                .unwrap_or(0)
        };
        let (name_width, type_width) = (width(|each| &each.name), width(|each| &each.allowed));
        for Parameter { name, allowed, description } in &signature.parameters {
            let description = indented(description.as_deref().unwrap_or_default(), "      ");
            let allowed =
                if description.is_empty() { allowed.clone() } else { format!("{allowed:type_width$}") };
            let row = format!(
                "  {}  {}  {description}",
                self.styled("36", &format!("{name:name_width$}")),
                self.styled("2", &allowed)
            );
            lines.push(row.trim_end().to_owned());
        }
        lines.extend(
            Some(&signature.rest)
                .filter(|rest| !rest.is_empty())
                .map(|rest| format!("  {}", self.styled("2", rest))),
        );
        lines.extend(
            tool.output_schema
                .iter()
                .map(|schema| format!("  returns {}", self.styled("2", &schema.summary()))),
        );
        lines.join("\n  ")
    }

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
