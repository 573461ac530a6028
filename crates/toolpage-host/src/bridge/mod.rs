//! The host's end of the bridge, the script in `js/bridge`. All that it says is the page's claim.

#[cfg(test)]
mod properties;

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use toolpage_browser::{TabSetup, WriteGuard};
use toolpage_core::json::parse_lossy;
use toolpage_core::text::{clip, quote};
use toolpage_core::{Annotations, Form, Json, Kind, Schema, Tool, limits, names};
use toolpage_query::manifest::Entry;

use crate::Options;

const SOURCE: &str = include_str!("../../assets/bridge.js");
const POLYFILL: &str = include_str!("../../assets/polyfill.js");
const AUDIT: &str = include_str!("../../assets/audit.js");
const LONGEST_HEAD: usize = 32;

/// The polyfill's source: an ES module or a classic script, whole or without forms and frames.
pub fn polyfill(is_module: bool, is_core: bool) -> &'static str {
    match (is_module, is_core) {
        (false, false) => POLYFILL,
        (true, false) => include_str!("../../assets/polyfill.mjs"),
        (false, true) => include_str!("../../assets/polyfill-core.js"),
        (true, true) => include_str!("../../assets/polyfill-core.mjs"),
    }
}

/// Asks for the script in `js/audit` around the bridge.
pub(crate) struct Audit {
    /// Set where tools are to be probed.
    pub write_guard: Option<WriteGuard>,
}

pub(crate) fn setup(options: &Options, audit: Option<Audit>) -> TabSetup {
    let limits = json!({
        "resultBytes": limits::RESULT_BYTES,
        "descriptionChars": limits::DESCRIPTION_BYTES,
        "schemaChars": limits::SCHEMA_BYTES,
        "tools": limits::TOOLS_PER_PAGE,
        "definitionChars": limits::DEFINITION_BYTES_PER_PAGE,
    });
    let settings =
        format!("{{limits:{limits},runtime:{},installPolyfill(){{{POLYFILL}}}}}", json!(options.runtime));
    TabSetup {
        preload: match &audit {
            None => format!("send=>({SOURCE})(send,{settings})"),
            Some(audit) => {
                format!("send=>({AUDIT}).surround({SOURCE},send,{settings},{})", audit.write_guard.is_some())
            }
        },
        write_guard: audit.and_then(|audit| audit.write_guard),
        reports_errors: options.policy.closed_port.is_some(),
        held_port: options.policy.closed_port,
        // Only a browser with a past can have a refused origin's worker.
        bypasses_service_workers: !options.policy.allowed_origins.is_empty()
            && (options.launch.profile.is_some() || options.launch.running.is_some()),
    }
}

pub(crate) fn milliseconds(duration: Duration) -> Value {
    (duration.as_secs_f64() * 1000.0).into()
}

/// What the bridge says unasked.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Message {
    Tools(Report),
    /// The call of this number starts a navigation, or submits its form.
    Navigates(u64),
    /// Its submission has come to no navigation after all.
    Stays(u64),
    OpensDialog(u64),
    Polyfilled,
    OlderShape(String),
}

#[derive(Deserialize)]
pub(crate) struct Report {
    pub whole: bool,
    pub added: Vec<(u64, String)>,
    pub removed: Vec<String>,
    pub omitted: Omitted,
}

#[derive(Deserialize, Default)]
pub(crate) struct Omitted {
    pub count: usize,
    pub example: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Definition {
    pub name: String,
    title: String,
    description: String,
    input_schema: Option<String>,
    output_schema: Option<String>,
    annotations: Annotations,
    form: Option<Form>,
    /// The part that was too large to send.
    withheld: Option<String>,
}

/// What a page's loader registers for this entry of its manifest.
impl From<&Entry> for Definition {
    fn from(entry: &Entry) -> Self {
        Self {
            name: entry.name.clone(),
            title: entry.title.clone(),
            description: entry.description.clone(),
            input_schema: (!entry.input_schema.is_null()).then(|| entry.input_schema.to_string()),
            output_schema: None,
            annotations: Annotations::deserialize(&entry.annotations).unwrap_or_default(),
            form: None,
            withheld: None,
        }
    }
}

impl Definition {
    pub fn parse(text: &str) -> Option<Self> {
        parse_lossy(text).ok().filter(|definition: &Self| names::is_tool_name(&definition.name))
    }

    /// The limit that it is past, if any.
    pub fn excess(&self) -> Option<String> {
        let schemas = self.input_schema.iter().chain(&self.output_schema);
        if self.withheld.as_deref() == Some("description")
            || self.description.len().max(self.title.len()) > limits::DESCRIPTION_BYTES
        {
            Some(format!("its description is over the limit of {}", limits::size(limits::DESCRIPTION_BYTES)))
        } else if self.withheld.is_some() || schemas.map(String::len).max() > Some(limits::SCHEMA_BYTES) {
            Some(format!("its schema is over the limit of {}", limits::size(limits::SCHEMA_BYTES)))
        } else {
            None
        }
    }

    /// `name` and `origin` come from the host and the browser.
    pub fn into_tool(self, name: String, origin: String) -> Tool {
        Tool {
            name,
            origin,
            title: self.title,
            description: self.description,
            kind: if self.form.is_some() { Kind::Form } else { Kind::Script },
            input_schema: self
                .input_schema
                .map_or_else(Schema::any_object, |text| Schema::from_text(&text).for_input()),
            output_schema: self.output_schema.map(|text| Schema::from_text(&text)),
            annotations: self.annotations,
            form: self.form,
        }
    }
}

/// How a step of a call ended. `js/bridge/reply.ts` describes each.
pub(crate) enum End {
    Value(Json),
    Text(Json),
    Nothing,
    Threw(String),
    Severed(String),
    Undeliverable(String),
    Stale,
    Rejected(String),
    Filled(Vec<(String, Value)>),
    Void(String),
}

pub(crate) struct Step {
    pub end: End,
    /// The call left something behind that may still change the tools or the address.
    pub lingers: bool,
}

/// The start of a long step, which the bridge sends ahead as messages.
#[derive(Default)]
pub(crate) struct Pieces {
    text: String,
    count: usize,
}

impl Pieces {
    /// The number of the call and the piece, if `message` is one.
    pub fn read(message: &str) -> Option<(u64, &str)> {
        let digits = message.bytes().take(LONGEST_HEAD).take_while(u8::is_ascii_digit).count();
        Some((message[..digits].parse().ok()?, message[digits..].strip_prefix('\n')?))
    }

    /// One that is past the limit is not counted, so that the step will not decode.
    pub fn push(&mut self, piece: &str) {
        if self.text.len() + piece.len() <= limits::RESULT_BYTES {
            self.text += piece;
            self.count += 1;
        }
    }
}

impl Step {
    /// Reads the end's name, `+` if it lingers, the number of pieces that went `ahead` if any did, a line break,
    /// and the rest of the body or message.
    pub fn decode(ahead: Pieces, mut text: String) -> Option<Self> {
        let head: String =
            text.drain(..=text.bytes().take(LONGEST_HEAD).position(|byte| byte == b'\n')?).collect();
        let (end, count) = head.trim_end().split_once(' ').unwrap_or((head.trim_end(), "0"));
        let (end, lingers) = end.strip_suffix('+').map_or((end, false), |end| (end, true));
        match count.parse().ok().filter(|count| *count == ahead.count)? {
            0 => {}
            _ => {
                text = ahead.text + &text;
                // Results are kept by their length, and it has grown by doubling.
                text.shrink_to_fit();
            }
        }
        let remark = || quote(&clip(&text, 1000));
        let end = match end {
            _ if text.len() > limits::RESULT_BYTES => return None,
            "value" => End::Value(Json::from_text(text).ok()?),
            "string" => End::Value(text.into()),
            "text" => End::Text(text.into()),
            "nothing" => End::Nothing,
            "threw" => End::Threw(text),
            "severed" => End::Severed(text),
            "undeliverable" => End::Undeliverable(remark()),
            "stale" => End::Stale,
            "rejected" => End::Rejected(remark()),
            "filled" => End::Filled(parse_lossy(&text).ok()?),
            "void" => End::Void(remark()),
            _ => return None,
        };
        Some(Self { end, lingers })
    }
}

/// What the bridge knows of why a document has no tools.
#[derive(Deserialize)]
pub(crate) struct Diagnosis {
    pub secure: bool,
    pub api: bool,
    pub problems: Vec<String>,
}
