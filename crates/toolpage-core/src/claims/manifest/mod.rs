//! Manifests of every shape that sites publish. No standard exists and a file's name says little, so only the
//! content counts.

use serde::Serialize;
use serde_json::Value;

use super::{ClaimedTool, RunsIn};
use crate::json::parse_lossy;
use crate::limits;
use crate::text::clip;

const CARD_TYPE: &str = "application/mcp-server-card+json";
const MOST_ADDRESSES: usize = 16;
const LONGEST_TEXT: usize = 2_000;

/// What one manifest, server card or catalog says.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Claims {
    /// The name of the site or server, or empty.
    pub name: String,
    /// What it is, or empty.
    pub description: String,
    /// The tools that it lists.
    pub tools: Vec<ClaimedTool>,
    /// How many tools it says there are, if that is more than `tools` has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_count: Option<usize>,
    /// The MCP servers that it points to, as it writes their addresses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<String>,
    /// The server cards that a catalog points to, likewise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cards: Vec<String>,
}

/// Why a file makes no claims.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// It begins as a JSON object, and goes wrong on this line.
    #[error("its JSON is broken at line {0}")]
    Broken(usize),
    /// It is something else, such as a page or an error message.
    #[error("it is not a manifest")]
    Other,
}

/// The first of `keys` that is text.
pub(super) fn text<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| value.get(key)?.as_str().filter(|text| !text.is_empty()))
}

pub(super) fn address(text: &str) -> String {
    clip(text, LONGEST_TEXT).into_owned()
}

/// The items of a list, or the members of a map with their keys.
fn items(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let members = value.as_object().into_iter().flatten().map(|(key, item)| (Some(&**key), item));
    value.as_array().into_iter().flatten().map(|item| (None, item)).chain(members)
}

fn add_addresses<'a>(list: &mut Vec<String>, found: impl Iterator<Item = &'a str>) {
    for found in found.map(address) {
        if list.len() < MOST_ADDRESSES && !list.contains(&found) {
            list.push(found);
        }
    }
}

fn servers(json: &Value) -> impl Iterator<Item = &str> {
    let listed = ["transports", "mcpServers", "remotes"].into_iter().flat_map(|key| items(&json[key]));
    let nested = listed.map(|(_, server)| server).chain([&json["transport"]]);
    let own = text(json, &["mcp_server", "serverUrl", "endpoint"]);
    own.into_iter().chain(nested.filter_map(|server| text(server, &["url", "endpoint"])))
}

fn is_manifest(json: &Value) -> bool {
    let has = |key: &str| !json[key].is_null();
    ["tools", "mcp_server", "mcpServers", "serverInfo", "serverUrl", "remotes"].into_iter().any(has)
        || (has("endpoint") && has("protocolVersion"))
        || (json["entries"].is_array() && (has("specVersion") || cards(json).next().is_some()))
        || text(json, &["spec"]).is_some_and(|spec| spec.starts_with("webmcp"))
        || text(json, &["$schema"]).is_some_and(|schema| schema.contains("server-card"))
}

fn cards(catalog: &Value) -> impl Iterator<Item = &Value> {
    let entries = items(&catalog["entries"]).map(|(_, entry)| entry);
    entries.filter(|entry| text(entry, &["type", "mediaType"]) == Some(CARD_TYPE))
}

impl Claims {
    /// Reads a file, whatever its name and media type. An entry that makes no sense is passed over.
    pub fn read(file: &[u8]) -> Result<Self, Unreadable> {
        let file = String::from_utf8_lossy(file);
        let file = file.trim_start_matches('\u{feff}');
        if !file.trim_start().starts_with('{') {
            return Err(Unreadable::Other);
        }
        let json: Value = parse_lossy(file).map_err(|error| Unreadable::Broken(error.line()))?;
        if !is_manifest(&json) {
            return Err(Unreadable::Other);
        }
        let about = |keys| {
            let found =
                [&json, &json["serverInfo"], &json["site"]].into_iter().find_map(|part| text(part, keys));
            clip(found.unwrap_or_default(), LONGEST_TEXT).into_owned()
        };
        let mut claims =
            Self { name: about(&["title", "name"]), description: about(&["description"]), ..Self::default() };
        add_addresses(&mut claims.cards, cards(&json).filter_map(|card| text(card, &["url"])));
        let parts = std::iter::once(&json).chain(cards(&json).map(|card| &card["data"]));
        let count = parts.fold(0, |count: usize, part| count.saturating_add(claims.take(part)));
        claims.tool_count = Some(count).filter(|count| *count > claims.tools.len());
        Ok(claims)
    }

    /// Adds the servers and tools of a manifest or card, and gives the number of tools that it claims.
    fn take(&mut self, json: &Value) -> usize {
        add_addresses(&mut self.servers, servers(json));
        let is_server = servers(json).next().is_some() || json["serverInfo"].is_object();
        let (url, runs_in) = (text(json, &["tools_url"]), if is_server { RunsIn::Mcp } else { RunsIn::Page });
        let listed = items(&json["tools"]).map(|(key, tool)| (key, tool, url, runs_in));
        let in_browser = items(&json["browserTools"]).map(|(key, tool)| (key, tool, url, RunsIn::Page));
        let intents = items(&json["site"]["pages"]).flat_map(|(_, page)| {
            items(&page["intents"]).map(|(key, tool)| (key, tool, text(page, &["url"]), RunsIn::Page))
        });
        let mut tools = (listed.chain(in_browser).chain(intents))
            .filter_map(|(key, tool, url, runs_in)| ClaimedTool::read(tool, key, url, runs_in));
        let before = self.tools.len();
        self.tools.extend(tools.by_ref().take(limits::TOOLS_PER_PAGE - before));
        let stated = json["tools"].as_u64().and_then(|count| usize::try_from(count).ok());
        stated.unwrap_or_else(|| self.tools.len() - before + tools.count())
    }
}

#[cfg(test)]
mod tests;
