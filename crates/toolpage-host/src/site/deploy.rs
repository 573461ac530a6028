//! One version of a site: the tools in its manifest, and the files fetched for them so far.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use toolpage_core::address::origin_of;
use toolpage_core::names::is_tool_name;
use toolpage_core::text::{clip, counted, quote};
use toolpage_core::{Kind, Tool, Tools, limits};
use toolpage_query::manifest::{Entry, FORMAT, Manifest, format_of};
use url::Url;

use super::data::Cache;
use super::{ManifestError, Served};
use crate::bridge::Definition;
use crate::fetch::shown;

const MOST_NOTES: usize = 10;
const LONGEST_NAME_LIST: usize = 400;

pub(crate) struct Deploy {
    pub(super) served: Served,
    /// What the names of its files are relative to.
    pub(super) root: Url,
    pub(super) cache: Cache,
    by_name: BTreeMap<String, DataTool>,
    /// Its script and form tools.
    needs_browser: Vec<String>,
    left_out: Vec<String>,
}

/// A tool as callers see it, and as the engine does.
pub(crate) struct DataTool {
    pub tool: Arc<Tool>,
    pub(super) entry: Entry,
}

impl Deploy {
    pub fn read(served: Served, shows_debugging_tools: bool) -> Result<Self, ManifestError> {
        let url = || Box::new(served.url.clone());
        let text = served.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&served.text);
        let json: Value = serde_json::from_slice(text).map_err(|_| ManifestError::Foreign(url()))?;
        let Manifest { tools, toolpage: header, .. } = match format_of(&json) {
            Some(FORMAT) => {
                serde_json::from_value(json).map_err(|e| ManifestError::Damaged(url(), e.to_string()))?
            }
            Some(other) => return Err(ManifestError::OtherFormat(url(), other)),
            None => return Err(ManifestError::Foreign(url())),
        };
        let origin = origin_of(&served.url);
        let root = served.url.join(&header.root).and_then(|root| root.join("./")).ok();
        let Some(root) = root.filter(|root| origin_of(root) == origin) else {
            return Err(ManifestError::Damaged(url(), "its root is not on its own origin".to_owned()));
        };

        let (mut by_name, mut needs_browser, mut left_out) = (BTreeMap::new(), Vec::new(), Vec::new());
        if tools.len() > limits::TOOLS_PER_PAGE {
            let excess = counted(tools.len() - limits::TOOLS_PER_PAGE, "tool");
            left_out.push(format!("The list leaves out {excess}: the limit is {}.", limits::TOOLS_PER_PAGE));
        }
        for entry in tools.into_iter().take(limits::TOOLS_PER_PAGE).filter(|entry| is_tool_name(&entry.name))
        {
            let (definition, name) = (Definition::from(&entry), entry.name.clone());
            if !entry.plan.is_data() {
                needs_browser.push(name);
            } else if let Some(excess) = definition.excess() {
                left_out.push(format!("The tool {name} is left out: {excess}."));
            } else {
                let tool = Tool { kind: Kind::Data, ..definition.into_tool(name.clone(), origin.clone()) };
                if shows_debugging_tools || !tool.annotations.debugging {
                    by_name.entry(name).or_insert(DataTool { tool: Arc::new(tool), entry });
                }
            }
        }
        left_out.truncate(MOST_NOTES);
        Ok(Self { served, root, cache: Cache::default(), by_name, needs_browser, left_out })
    }

    pub fn tools(&self) -> Tools {
        self.by_name.values().map(|each| each.tool.clone()).collect()
    }

    pub fn find(&self, name: &str) -> Option<&DataTool> {
        self.by_name.get(name)
    }

    pub fn needs_browser(&self, name: &str) -> bool {
        self.needs_browser.iter().any(|each| each == name)
    }

    /// How to reach the tools that need a browser.
    pub fn way_to_browser(&self) -> String {
        let place = match self.root.to_file_path() {
            Ok(folder) if self.root.scheme() == "file" => quote(&folder.to_string_lossy()),
            _ => shown(&self.root),
        };
        format!("Open {place}, or another of the site's pages, without --no-browser.")
    }

    /// Which tools are not in the list, and why.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.left_out.clone();
        if !self.needs_browser.is_empty() {
            let names = self.needs_browser.join(", ");
            let names = clip(&names, LONGEST_NAME_LIST);
            notes.push(format!("Left out, since they need a browser: {names}. {}", self.way_to_browser()));
        }
        if notes.is_empty() && self.by_name.is_empty() {
            notes.push("The site's manifest has no tools.".to_owned());
        }
        notes
    }
}
