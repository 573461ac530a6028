//! What a snapshot holds: all that callers rely on, and nothing that differs from run to run.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolpage_core::address::origin_of;
use toolpage_core::names::own_name;
use toolpage_core::text::printable;
use toolpage_core::{Annotations, Listing, Tool};
use url::Url;

use crate::suite::{Document, Fault, LoadError};

const VERSION: u64 = 1;
/// Stands for the page's own origin, whose port or host changes with each server and preview.
const OWN_ORIGIN: &str = "{origin}";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Contract {
    #[serde(rename = "toolpageSnapshot")]
    version: u64,
    pub tools: BTreeMap<String, Terms>,
}

/// One tool's part.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Terms {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub description: String,
    pub annotations: Annotations,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub person_submits: bool,
    pub input_schema: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Value>,
}

impl Contract {
    pub fn of(listing: &Listing) -> Self {
        let origin = Url::parse(&listing.url).ok().filter(Url::has_host).map(|url| origin_of(&url));
        let mut tools = BTreeMap::new();
        for tool in listing.tools.iter() {
            let name = stable_name(tool, origin.as_deref());
            let twins = (2..).map(|count| format!("{name}-{count}"));
            let free = [name.clone()].into_iter().chain(twins).find(|name| !tools.contains_key(name));
            tools.extend(free.map(|name| (name, Terms::of(tool, origin.as_deref()))));
        }
        Self { version: VERSION, tools }
    }

    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let document = Document::load(path)?;
        let problem = match (document.value["toolpageSnapshot"].as_u64(), Self::deserialize(&document.value))
        {
            (Some(VERSION), Ok(contract)) => return Ok(contract),
            (Some(VERSION), Err(error)) => {
                format!("the snapshot is damaged: {error}. Delete it to have it written anew.")
            }
            (Some(other), _) => format!(
                "the snapshot has format {other}, and this Toolpage reads {VERSION}. Upgrade Toolpage."
            ),
            (None, _) => "it is not a snapshot. Give --snapshot a file of its own.".to_owned(),
        };
        Err(document.blame(Fault::new(problem)))
    }

    pub fn text(&self) -> String {
        printable(&format!("{:#}\n", json!(self))).into_owned()
    }
}

/// A frame's suffix is a digest of its origin, port included, so the frame is named instead.
fn stable_name(tool: &Tool, page: Option<&str>) -> String {
    let name = own_name(&tool.name);
    let url = Url::parse(&tool.origin).ok();
    match url.as_ref().and_then(Url::host_str) {
        _ if name == tool.name => name.to_owned(),
        _ if page == Some(&tool.origin) => format!("{name}~self"),
        host => format!("{name}~{}", host.unwrap_or(&tool.origin)),
    }
}

impl Terms {
    fn of(tool: &Tool, origin: Option<&str>) -> Self {
        let text =
            |text: &str| origin.map_or_else(|| text.to_owned(), |origin| text.replace(origin, OWN_ORIGIN));
        let schema = |schema: &Value| {
            let mut schema =
                serde_json::from_str(&text(&schema.to_string())).unwrap_or_else(|_| schema.clone());
            schema.sort_all_objects();
            schema
        };
        Self {
            title: text(&tool.title),
            description: text(&tool.description),
            annotations: tool.annotations,
            person_submits: tool.waits_for_submit(),
            input_schema: schema(tool.input_schema.value()),
            output_schema: tool.output_schema.as_ref().map(|output| schema(output.value())),
        }
    }
}
