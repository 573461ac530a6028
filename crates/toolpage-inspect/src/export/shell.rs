//! Calls as commands for a POSIX shell.

use toolpage_core::text::{printable, visible};

use super::page_of;
use crate::record::Record;

/// One word for a shell, whatever is in it.
pub(super) fn word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:@".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", printable(text).replace('\'', r"'\''")) }
}

/// Several calls share one open page, as they did.
pub(super) fn commands(records: &[&Record]) -> String {
    let call = |page: &str, record: &Record| {
        let (tool, input) = (word(&record.tool), word(&visible(&record.input)));
        match (record.tool.starts_with('-'), &*record.input) {
            (true, _) => format!("toolpage call --input={input} -- {page} {tool}\n"),
            (false, "{}") => format!("toolpage call {page} {tool}\n"),
            (false, _) => format!("toolpage call {page} {tool} --input {input}\n"),
        }
    };
    let page = page_of(records[0]);
    if let [only] = records {
        return call(&page, only);
    }
    let calls: String = records.iter().map(|record| call("\"$page\"", record)).collect();
    format!("page=$(toolpage open {page} | awk 'NR == 1 {{ print $1 }}')\n{calls}toolpage close \"$page\"\n")
}
