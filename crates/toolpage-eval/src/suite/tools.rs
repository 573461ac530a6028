//! A tools file, which stands in for a page.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;
use toolpage_core::text::quote;
use toolpage_core::{Schema, limits};

use super::cases::string;
use super::{Document, Fault, LoadError};

/// What a model is told of a tool.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolDefinition {
    /// The name to call it by.
    pub name: String,
    /// What it does.
    pub description: String,
    /// What it takes.
    pub input_schema: Schema,
}

/// Reads `{"tools": [...]}`, as webmcp-evals has it and `toolpage tools --json` prints it. Gives `None` for
/// a manifest that `build` wrote, whose tools really run.
pub fn load_tools(path: &Path) -> Result<Option<Vec<ToolDefinition>>, LoadError> {
    let document = Document::load(path)?;
    let tools = document.value.get("toolpage").is_none().then(|| read(&document.value));
    tools.transpose().map_err(|fault| document.blame(fault.under("tools")))
}

pub(super) fn read(file: &Value) -> Result<Vec<ToolDefinition>, Fault> {
    let items = file["tools"].as_array().ok_or_else(|| {
        Fault::new(r#"a tools file is {"tools": [...]}. `toolpage tools PAGE --json` prints one."#)
    })?;
    if items.len() > limits::TOOLS_PER_PAGE {
        return Err(Fault::new(format!("it has over the limit of {} tools.", limits::TOOLS_PER_PAGE)));
    }
    let tools = Fault::each(items, tool)?;
    let mut names = HashSet::new();
    match tools.iter().position(|tool| !names.insert(&tool.name)) {
        Some(index) => {
            Err(Fault::new(format!("two tools are named {}. Rename one.", quote(&tools[index].name)))
                .under(index))
        }
        None => Ok(tools),
    }
}

fn tool(value: &Value) -> Result<ToolDefinition, Fault> {
    let input_schema = match &value["inputSchema"] {
        Value::Null => Schema::any_object(),
        schema @ Value::Object(_) => Schema::new(schema.clone()),
        _ => return Err(Fault::new("inputSchema has to be an object, or null.").under("inputSchema")),
    };
    let description = value["description"].as_str().unwrap_or_default().to_owned();
    Ok(ToolDefinition { name: string(value, "name")?, description, input_schema })
}
