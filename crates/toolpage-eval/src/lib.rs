//! Runs webmcp-evals suites against a page, with a model or without.

pub mod agent;
pub mod evaluation;
pub mod matching;
pub mod model;
pub mod normalise;
pub mod snapshot;
pub mod stage;
pub mod suite;
pub mod testing;

use std::path::Path;

use toolpage_host::Error;

/// Writes a report or a snapshot, and makes its folder if need be.
pub fn save(path: &Path, text: &str) -> Result<(), Error> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| std::fs::write(path, text)).map_err(Error::file(path))
}
