//! The engine's exports.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::Value;
use toolpage_query::language::Linguist;
use toolpage_query::manifest::Entry;
use toolpage_query::{Files, Request, Stop};

use crate::{received, received_text, reply};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Applies a normalisation form or a stemmer, and announces the length of the result.
    safe fn transform(name: *const u8, name_length: usize, text: *const u8, text_length: usize) -> usize;
}

thread_local! {
    static FILES: RefCell<Files> = RefCell::default();
}

fn transformed(name: &str, text: &str) -> String {
    received_text(transform(name.as_ptr(), name.len(), text.as_ptr(), text.len()))
}

struct Browser;

impl Linguist for Browser {
    fn canonical(&self, text: &str) -> String {
        transformed("NFC", text)
    }

    fn compose(&self, text: &str) -> String {
        transformed("NFKC", text)
    }

    fn decompose(&self, text: &str) -> String {
        transformed("NFKD", text)
    }

    fn stem(&self, stemmer: &str, word: &str) -> String {
        transformed(stemmer, word)
    }

    fn loads_stemmers(&self) -> bool {
        true
    }
}

#[derive(Deserialize)]
struct Call {
    tool: Entry,
    input: Value,
    language: String,
    origin: String,
    root: String,
}

/// Takes a file's name, and then its content.
#[unsafe(no_mangle)]
pub extern "C" fn add_file(name_length: usize, length: usize) {
    let name = received_text(name_length);
    FILES.with_borrow_mut(|files| files.insert(name, received(length)));
}

/// Takes a call as JSON. Replies with `v` and its value, `n` and the names of missing files, or `e` and an error.
#[unsafe(no_mangle)]
pub extern "C" fn run(length: usize) {
    let unreadable = |_| Stop::Input("the input is not well-formed text, or nests too deeply.".to_owned());
    let result = serde_json::from_slice(&received(length)).map_err(unreadable).and_then(|call: Call| {
        let Call { tool, input, language, origin, root } = &call;
        let request = Request { tool, input, page_language: language, origin, root };
        FILES.with_borrow(|files| toolpage_query::run(request, files, &Browser))
    });
    let answer = match result {
        Ok(value) => format!("v{value}"),
        Err(Stop::Need(names)) => format!("n{}", names.join("\n")),
        Err(stop) => format!("e{stop}"),
    };
    reply(answer.as_ptr(), answer.len());
}
