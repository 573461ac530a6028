//! What commands print. Results go to standard output and all else to standard error; no page text reaches either raw.

mod listing;
mod reply;

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use serde_json::json;
use toolpage_core::text::printable;
use toolpage_core::{Outcome, Reply};

use super::failure::{Failure, MISUSE};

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
}
