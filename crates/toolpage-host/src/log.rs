//! The record of calls that `--log` asks for: one line of JSON each, with passwords masked.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use toolpage_core::text::visible;
use toolpage_core::{Outcome, Tool};

use crate::Error;

const MASK: &str = "***";
/// Script tools have no password fields, so their names are the only sign.
const SECRET_NAMES: [&str; 5] = ["password", "passwd", "passphrase", "passcode", "secret"];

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
            Some(tool) => {
                let passwords = tool.form.iter().flat_map(|form| &form.passwords);
                passwords.for_each(|name| {
                    entry.input.get_mut(name).into_iter().for_each(|value| *value = MASK.into())
                });
                mask(&mut entry.input, tool.input_schema.value());
            }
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

fn mask(value: &mut Value, schema: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| mask(item, &schema["items"])),
        Value::Object(members) => {
            for (key, member) in members {
                let (schema, key) = (&schema["properties"][key], key.to_lowercase());
                if schema["format"] == "password"
                    || schema["writeOnly"] == true
                    || SECRET_NAMES.iter().any(|name| key.contains(name))
                {
                    *member = MASK.into();
                } else {
                    mask(member, schema);
                }
            }
        }
        _ => {}
    }
}
