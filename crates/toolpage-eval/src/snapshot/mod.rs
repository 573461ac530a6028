//! A page's tools kept in a file, and what has changed since.

mod contract;
mod keywords;
#[cfg(test)]
mod properties;
mod schemas;
#[cfg(test)]
mod tests;
mod tools;

use std::path::{Path, PathBuf};

use serde::Serialize;
use toolpage_core::Listing;
use toolpage_core::text::{counted, visible};
use toolpage_host::Error;

use crate::suite::LoadError;
use contract::Contract;

/// A snapshot file, which may not exist yet.
pub struct Snapshot {
    path: PathBuf,
    kept: Option<Contract>,
}

/// How a page's tools compare with their snapshot.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// The snapshot's path.
    pub file: String,
    /// The verdict.
    pub status: Standing,
    /// How many tools the page has.
    pub tools: usize,
    /// Changes that can break a caller, or take away a protection.
    pub breaking: Vec<Change>,
    /// All other changes.
    pub compatible: Vec<Change>,
}

/// The verdict on a snapshot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The file was made, or brought up to date.
    Written,
    /// The tools are as it says.
    Unchanged,
    /// They are not.
    Changed,
}

/// One difference.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// The tool.
    pub tool: String,
    /// What has changed, and where in the tool.
    pub change: String,
}

impl Snapshot {
    /// Reads the file if there is one. A file of another kind is refused, so that it is never overwritten.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        Ok(Self { path: path.to_owned(), kept: path.exists().then(|| Contract::load(path)).transpose()? })
    }

    /// Compares the tools with the file, which is written if it is absent, or differs and is to be updated.
    pub fn compare(&self, listing: &Listing, updates: bool) -> Result<Comparison, Error> {
        let current = Contract::of(listing);
        let (breaking, compatible) =
            self.kept.as_ref().map(|kept| tools::changes(kept, &current)).unwrap_or_default();
        let status = match &self.kept {
            Some(_) if breaking.is_empty() && compatible.is_empty() => Standing::Unchanged,
            Some(_) if !updates => Standing::Changed,
            _ => crate::save(&self.path, &current.text()).map(|()| Standing::Written)?,
        };
        let file = self.path.display().to_string();
        Ok(Comparison { file, status, tools: listing.tools.len(), breaking, compatible })
    }
}

impl Comparison {
    /// Whether the tools differ from the file.
    pub fn has_failed(&self) -> bool {
        self.status == Standing::Changed
    }

    /// The verdict in a few words.
    pub fn summary(&self) -> String {
        let tools = counted(self.tools, "tool");
        match self.status {
            Standing::Written => format!("written, with {tools}"),
            Standing::Unchanged => format!("{tools} unchanged"),
            Standing::Changed => format!(
                "{}, {} compatible. Run with --update to accept them",
                counted(self.breaking.len(), "breaking change"),
                self.compatible.len()
            ),
        }
    }

    /// The changes for a person, the breaking ones first. No line has a line break.
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (heading, changes) in [("Breaking:", &self.breaking), ("Compatible:", &self.compatible)] {
            lines.extend((!changes.is_empty()).then(|| heading.to_owned()));
            lines.extend(
                changes.iter().map(|each| visible(&format!("  {}: {}", each.tool, each.change)).into_owned()),
            );
        }
        lines
    }
}
