//! Reads source files of every format into one kind of tree, which knows the line of each value.

mod csv;
mod drafts;
mod fault;
pub mod field;
mod files;
mod json;
mod markdown;
mod node;
mod number;
#[cfg(test)]
mod properties;
mod records;
mod text;
mod toml;
mod yaml;

use std::path::Path;

use serde_json::Value;

pub use self::csv::CsvOptions;
pub use fault::Fault;
pub use files::{Found, find, find_one};
pub use node::{Content, Node};
pub use records::{Record, Records};
pub use text::Text;

use crate::Error;

/// The size of one file.
const FILE_BYTES: usize = 64 << 20;
/// What the aliases of one YAML file may add to it.
const ALIAS_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Markdown,
    Json,
    JsonLines,
    Yaml,
    Toml,
    Csv,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "md" | "markdown" | "mdx" | "mdoc" => Self::Markdown,
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "csv" | "tsv" => Self::Csv,
            _ => return None,
        })
    }

    pub fn parse(self, text: &Text, csv: &CsvOptions, warnings: &mut Vec<String>) -> Result<Node, Error> {
        match self {
            Self::Markdown => markdown::parse(text),
            _ if text.all().starts_with("```") => Err(text.error(1, Fault::CodeFence)),
            Self::Json => json::parse(text, text.all()),
            Self::JsonLines => json::parse_lines(text),
            Self::Yaml => yaml::parse(text, text.all()),
            Self::Toml => toml::parse(text, text.all()),
            Self::Csv => csv::parse(text, csv, warnings),
        }
    }
}

/// Reads a file in the format that its name says.
pub fn read(path: &Path, csv: &CsvOptions, warnings: &mut Vec<String>) -> Result<(Text, Node), Error> {
    let format = Format::of(path).ok_or_else(|| text::start_of(path).error(Fault::UnknownFormat))?;
    let text = Text::read(path)?;
    let root = format.parse(&text, csv, warnings)?;
    Ok((text, root))
}

/// A whole file, without the drafts in it.
pub fn document(path: &Path, csv: &CsvOptions, warnings: &mut Vec<String>) -> Result<Value, Error> {
    let (text, mut root) = read(path, csv, warnings)?;
    if drafts::is_draft(&text, &root)? {
        return Err(text.error(root.line, Fault::DraftDocument));
    }
    drafts::remove_within(&text, &mut root)?;
    match root.into_value() {
        Value::Null => Err(text.error(1, Fault::EmptyDocument)),
        value => Ok(value),
    }
}
