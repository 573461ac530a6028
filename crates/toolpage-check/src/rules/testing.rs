//! Evidence from JSON, and what one rule says of it.

use std::sync::Arc;

pub use serde_json::{Value, json};
use toolpage_core::Tool;

use crate::evidence::{Evidence, PageEvidence, Place, Registered};
use crate::{Rule, Settings, lint};

pub const ORIGIN: &str = "https://shop.example";

/// A sound tool, with these members in place of its own.
pub fn tool(members: Value) -> Tool {
    let mut all = json!({
        "name": "get_menu", "title": "", "description": "Returns the dishes on the menu.", "kind": "script",
        "origin": ORIGIN, "inputSchema": {"type": "object"}, "annotations": {},
    });
    all.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    let tool: Tool = serde_json::from_value(all).unwrap();
    Tool { input_schema: tool.input_schema.for_input(), ..tool }
}

/// The page at `path`, with these tools on its first lines.
pub fn page(path: &str, tools: impl IntoIterator<Item = Value>) -> PageEvidence {
    let url = format!("{ORIGIN}{path}");
    let tools = tools.into_iter().zip(1..).map(|(members, line)| Registered {
        tool: Arc::new(tool(members)),
        place: Place { url: url.clone(), line: Some(line), column: None },
    });
    PageEvidence { tools: tools.collect(), url: url.clone(), ..PageEvidence::default() }
}

pub fn site(pages: impl IntoIterator<Item = PageEvidence>) -> Evidence {
    Evidence { pages: pages.into_iter().collect(), ..Evidence::default() }
}

/// Asserts the messages that `rule` gives.
#[track_caller]
pub fn check(rule: &Rule, evidence: &Evidence, expected: &[&str]) {
    let mut settings = Settings::default();
    settings.select(&[rule.name]);
    let report = lint(evidence, &settings);
    assert_eq!(report.findings.iter().map(|finding| &*finding.message).collect::<Vec<_>>(), expected);
}

/// Likewise, of one tool.
#[track_caller]
pub fn check_tool(rule: &Rule, members: Value, expected: &[&str]) {
    check(rule, &site([page("/", [members])]), expected);
}

/// Likewise, of a tool with this description.
#[track_caller]
pub fn check_description(rule: &Rule, description: &str, expected: &[&str]) {
    check_tool(rule, json!({"description": description}), expected);
}

/// Likewise, of a tool with this input schema.
#[track_caller]
pub fn check_schema(rule: &Rule, schema: Value, expected: &[&str]) {
    check_tool(rule, json!({"inputSchema": schema}), expected);
}

/// Likewise, of a tool with these properties.
#[track_caller]
pub fn check_parameters(rule: &Rule, properties: Value, expected: &[&str]) {
    check_schema(rule, json!({"type": "object", "properties": properties}), expected);
}

/// Likewise, of a page whose tools have these names.
#[track_caller]
pub fn check_names(rule: &Rule, names: &[&str], expected: &[&str]) {
    check(rule, &site([page("/", names.iter().map(|name| json!({"name": name})))]), expected);
}
