//! Reads `toolpage.toml` and the files that it names, and checks all of it.

pub mod check;
mod fault;
mod key;
mod script;
pub mod shape;
mod site;
#[cfg(test)]
mod tests;
mod tools;

use std::path::Path;

use indexmap::IndexSet;
use schemars::generate::SchemaSettings;
use serde_json::Value;

pub use fault::Fault;
pub use key::Key;
pub use site::{base, language};

use crate::Error;
use crate::collections::Collections;
use crate::definition::Definition;
use crate::sources::{CsvOptions, Format, Node, Text};
use shape::Config;

/// The name that a config has unless another is given.
pub const FILE_NAME: &str = "toolpage.toml";

fn parse(path: &Path, warnings: &mut Vec<String>) -> Result<(Text, Node, Config), Error> {
    let text = Text::read(path)?;
    let tree = Format::Toml.parse(&text, &CsvOptions::default(), warnings)?;
    let config: Config = toml::from_str(text.all()).map_err(|error| {
        let line = text.line_of(text.all(), error.span().map_or(0, |span| span.start));
        text.place(line).error(Fault::from_serde(error.message()))
    })?;
    Ok((text, tree, config))
}

pub fn load(path: &Path) -> Result<Definition, Error> {
    let mut warnings = Vec::new();
    let (text, tree, config) = parse(path, &mut warnings)?;
    let root = Key::root(&text, &tree);
    let site = site::site(&config.site, root.at("site"))?;
    let pages = site::pages(&config.pages, root.at("pages"))?;
    tools::check_names(&config, &pages, root)?;
    let forms = root.at("forms").entries(&config.forms).map(tools::form).collect::<Result<_, _>>()?;
    let collections = Collections::load(&config.collections, root.at("collections"), &mut warnings)?;
    let tools =
        root.at("tools").entries(&config.tools).map(|tool| tools::tool(tool, &collections, &mut warnings));
    let tools = tools.collect::<Result<_, _>>()?;
    // A file or a field may be used more than once.
    let warnings = IndexSet::<String>::from_iter(warnings).into_iter().collect();
    Ok(Definition { site, pages, tools, forms, warnings })
}

/// The JSON Schema of `toolpage.toml`, in the draft that editors' TOML support reads.
pub fn schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>().to_value()
}
