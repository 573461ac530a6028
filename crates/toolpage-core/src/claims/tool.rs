//! One tool as a manifest describes it.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::manifest::{address, text};
use crate::names::is_tool_name;
use crate::text::{clip, quote};
use crate::{Json, Schema, limits};

const HTTP_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const LONGEST_NAME: usize = 128;

/// A tool that a manifest lists.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClaimedTool {
    /// Its name, which need not be one that WebMCP allows.
    pub name: String,
    /// What it does, or empty.
    pub description: String,
    /// What it takes, where the manifest says. Kept as text, which is far smaller than the same parsed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_schema: Option<Json>,
    /// What would run it.
    pub runs_in: RunsIn,
    /// The page that has it, or its endpoint, as the manifest writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The HTTP method of that endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<&'static str>,
}

/// What would run a claimed tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RunsIn {
    /// A page, or Toolpage with no browser. Only the host can tell, so a manifest alone never reads as this.
    Static,
    /// A page in a browser.
    Page,
    /// An HTTP endpoint.
    Http,
    /// An MCP server.
    Mcp,
}

impl ClaimedTool {
    /// Reads a name or a definition. `key` is its key in a map, and `url` and `runs_in` are its manifest's.
    pub(super) fn read(tool: &Value, key: Option<&str>, url: Option<&str>, runs_in: RunsIn) -> Option<Self> {
        let tool = tool.get("function").filter(|inner| inner.is_object()).unwrap_or(tool);
        let name = text(tool, &["name"]).or(key).or(tool.as_str()).or_else(|| text(tool, &["id"]))?;
        let description = text(tool, &["description"]).or(key.and(tool.as_str())).unwrap_or_default();
        let method = text(tool, &["method"]).unwrap_or_default();
        let method = HTTP_METHODS.into_iter().find(|known| known.eq_ignore_ascii_case(method));
        Some(Self {
            name: clip(name, LONGEST_NAME).into_owned(),
            description: clip(description, limits::DESCRIPTION_BYTES).into_owned(),
            input_schema: input_schema(tool),
            runs_in: if method.is_some() { RunsIn::Http } else { runs_in },
            url: text(tool, &["uri", "url", "path", "endpoint"]).or(url).map(address),
            method,
        })
    }

    /// Its input schema, as a page's tool would have it.
    pub fn schema(&self) -> Option<Schema> {
        self.input_schema.as_ref().map(|schema| Schema::from_text(schema.text()))
    }

    /// Its name and parameters on one line, in which the site's own words are quoted.
    pub fn signature(&self) -> String {
        let name = if is_tool_name(&self.name) { self.name.clone() } else { quote(&self.name) };
        self.schema().iter().fold(name, |name, schema| format!("{name}{}", schema.signature()))
    }

    /// A few words on what would run it, and where.
    pub fn place(&self) -> String {
        let runs_in = match self.runs_in {
            RunsIn::Static => "no browser",
            RunsIn::Page => "page",
            RunsIn::Http => self.method.unwrap_or_default(),
            RunsIn::Mcp => "MCP server",
        };
        self.url.iter().fold(runs_in.to_owned(), |words, url| format!("{words} {}", quote(&clip(url, 200))))
    }
}

fn input_schema(tool: &Value) -> Option<Json> {
    match ["inputSchema", "input_schema", "parameters"].into_iter().find_map(|key| tool.get(key))? {
        Value::Array(parameters) => Some(Json::from(&schema_of_list(parameters))),
        schema => schema.is_object().then(|| schema.into()),
    }
}

/// The schema that parameters such as `{"name": "q", "type": "string", "required": true}` stand for.
fn schema_of_list(parameters: &[Value]) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for parameter in parameters {
        let Some(name) = text(parameter, &["name"]).or(parameter.as_str()) else { continue };
        let mut schema = parameter.as_object().cloned().unwrap_or_default();
        schema.retain(|key, _| key != "name" && key != "required");
        required.extend((parameter["required"] == true).then_some(name));
        properties.insert(name.to_owned(), schema.into());
    }
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}
