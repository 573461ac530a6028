//! Saving a report as it grows, with no risk to the one that is there.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, process};

use super::{Report, html};

/// A report could not be written.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be written: {source}. Name another file.", path.display())]
pub struct SaveError {
    path: PathBuf,
    source: io::Error,
}

/// A file that a report goes to. One that was there before is replaced only by a whole run, and until then the
/// report goes beside it, as `NAME.partial.json` or `NAME.partial.html`.
pub struct Destination {
    path: PathBuf,
    render: fn(&Report) -> String,
    existed: bool,
    is_baseline: bool,
    saved: Option<PathBuf>,
}

/// Replaces a file in one step, so that a kill cannot leave half of it.
fn replace(path: &Path, text: Option<&str>) -> io::Result<()> {
    let temporary = path.with_added_extension(format!("{}.tmp", process::id()));
    let mut file = fs::File::create_new(&temporary)?;
    let written = text.map(|text| file.write_all(text.as_bytes()));
    drop(file);
    let result = written.map_or(Ok(()), |written| written.and_then(|()| fs::rename(&temporary, path)));
    let _ = fs::remove_file(&temporary);
    result
}

impl Destination {
    /// For JSON. If it `is_baseline` too, a run with errors does not count as whole.
    pub fn json(path: &Path, is_baseline: bool) -> Result<Self, SaveError> {
        let render = |report: &Report| serde_json::to_string_pretty(report).unwrap_or_default() + "\n";
        Ok(Self { is_baseline, ..Self::new(path, render)? })
    }

    /// For a page that needs no other file and no script.
    pub fn html(path: &Path) -> Result<Self, SaveError> {
        Self::new(path, html::page)
    }

    /// It tries the folder now, before any tokens are spent.
    fn new(path: &Path, render: fn(&Report) -> String) -> Result<Self, SaveError> {
        let existed = path.exists();
        let path = if path.is_symlink() { path.canonicalize().unwrap_or(path.into()) } else { path.into() };
        let tried = if existed && !path.is_file() {
            Err(io::Error::other("it is not a regular file"))
        } else {
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| replace(&path, None))
        };
        match tried {
            Ok(()) => Ok(Self { path, render, existed, is_baseline: false, saved: None }),
            Err(source) => Err(SaveError { path, source }),
        }
    }

    /// Writes the report as it stands.
    pub fn save(&mut self, report: &Report) -> Result<(), SaveError> {
        let is_whole = report.complete
            && report.summary.judged() > 0
            && !(self.is_baseline && report.summary.errors > 0);
        let path = if is_whole || !self.existed {
            self.path.clone()
        } else {
            self.path
                .with_extension("partial")
                .with_added_extension(self.path.extension().unwrap_or_default())
        };
        // With nothing to keep, it would only replace what an earlier interruption left.
        if report.summary.trials() == 0 && self.existed {
            return Ok(());
        }
        replace(&path, Some(&(self.render)(report)))
            .map_err(|source| SaveError { path: path.clone(), source })?;
        if let Some(partial) = self.saved.replace(path.clone()).filter(|before| *before != path) {
            let _ = fs::remove_file(partial);
        }
        Ok(())
    }

    /// Where the report last went.
    pub fn saved(&self) -> Option<&Path> {
        self.saved.as_deref()
    }
}
