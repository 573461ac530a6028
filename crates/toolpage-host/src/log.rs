//! The record of calls that `--log` asks for: one line of JSON each, with passwords masked.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use toolpage_core::text::visible;
use toolpage_core::{Outcome, Tool};

use crate::Error;

const MASK: &str = "***";

pub(crate) struct Log(File);

pub(crate) struct Entry<'a> {
    pub call: &'a str,
    pub origin: &'a str,
    pub name: &'a str,
    pub tool: Option<&'a Tool>,
    pub input: Value,
    pub approved_by: Option<&'a str>,
    pub outcome: Outcome,
}

impl Log {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).append(true).open(path).map(Self).map_err(Error::file(path))
    }

    pub fn record(&self, mut entry: Entry<'_>) -> std::io::Result<()> {
        match entry.tool {
            Some(tool) => tool
                .input_schema
                .mask_secrets(&mut entry.input, tool.form.as_ref().map_or(&[], |form| &form.passwords)),
            // Without the tool, any field may be a password.
            None => {
                entry.input.as_object_mut().into_iter().flatten().for_each(|(_, value)| *value = MASK.into())
            }
        }
        let line = json!({
            "time": humantime::format_rfc3339_millis(std::time::SystemTime::now()).to_string(),
            "call": entry.call,
            "origin": entry.origin,
            "tool": entry.name,
            "input": entry.input,
            "approvedBy": entry.approved_by,
            "outcome": entry.outcome,
        });
        // One write, so that the lines of several hosts do not mix.
        (&self.0).write_all(format!("{}\n", visible(&line.to_string())).as_bytes())
    }
}
