//! A page's tool as an MCP tool.

use std::sync::Arc;

use rmcp::model::ToolAnnotations;
use toolpage_core::Tool;
use toolpage_core::portable::{Portable, describe, harmless, portable};

const LONGEST_TITLE: usize = 200;

/// `may_ask` says that a call may wait for a person, and so may come back with no value.
pub(super) fn of(tool: &Tool, name: String, may_ask: bool) -> rmcp::model::Tool {
    let Portable { schema, is_exact } = portable(&tool.input_schema);
    let mut definition = rmcp::model::Tool::new(name, describe(tool, is_exact), Arc::new(schema));
    definition.title = Some(harmless(&tool.title, LONGEST_TITLE)).filter(|title| !title.is_empty());

    let hints = &tool.annotations;
    // Structured content would have to be there in every reply, and it cannot be fenced.
    let output = tool
        .output_schema
        .as_ref()
        .filter(|schema| !may_ask && !hints.untrusted_content_hint && schema.value()["type"] == "object");
    definition.output_schema =
        output.map(portable).filter(|output| output.is_exact).map(|output| Arc::new(output.schema));

    let is_read_only = hints.read_only_hint && !hints.consequential_hint;
    let mut annotations = ToolAnnotations::default();
    annotations.read_only_hint = Some(is_read_only);
    // A page that gives no hint has not said that its tool is harmless, so MCP's cautious default stands.
    annotations.destructive_hint =
        (is_read_only || hints.consequential_hint).then_some(hints.consequential_hint);
    annotations.open_world_hint = Some(true);
    definition.annotations = Some(annotations);
    definition
}
