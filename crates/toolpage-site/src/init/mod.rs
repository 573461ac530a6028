//! Writes a first `toolpage.toml` from what a project holds. Whatever would publish data is left commented out.

mod content;
mod forms;
mod generator;
mod template;

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::WalkDir;

use crate::Error;
use crate::config::FILE_NAME;
use generator::Project;

/// A project is only sampled, so that a huge one takes no longer than a small one.
const MOST_FILES: usize = 20_000;
const DEEPEST: usize = 6;

/// What [`init`] wrote.
#[derive(Debug, Serialize)]
pub struct Started {
    /// The config.
    pub path: PathBuf,
    /// The site generator, if a known one is in use.
    pub generator: Option<&'static str>,
    /// The folder to give to `build`.
    pub output: String,
    /// The tools that the config suggests.
    pub suggested: Vec<String>,
}

/// Writes the config in `folder`, unless it has one.
pub fn init(folder: &Path) -> Result<Started, Error> {
    let path = folder.join(FILE_NAME);
    if path.symlink_metadata().is_ok() {
        return Err(Error::ConfigExists(path));
    }
    let project = Project::survey(folder);
    let sources = content::survey(folder, &project.output);
    let (text, suggested) =
        template::write(&project, &sources, &forms::survey(&folder.join(&project.output)));
    match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => Ok(Started { path, generator: project.generator, output: project.output, suggested }),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Error::ConfigExists(path)),
        Err(error) => Err(Error::file(path)(error)),
    }
}

/// The files under `folder`, as paths from it with forward slashes. It enters no hidden folder and no link.
fn files(folder: &Path, is_skipped: impl Fn(&str) -> bool) -> Vec<String> {
    let root = Path::new(".").join(folder);
    let inner = |path: &Path| Some(path.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/"));
    let walk = WalkDir::new(&root).min_depth(1).max_depth(DEEPEST).sort_by_file_name().into_iter();
    let wanted = walk.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.')
            && name != "node_modules"
            && inner(entry.path()).is_some_and(|path| !is_skipped(&path))
    });
    let entries = wanted.flatten().take(MOST_FILES).filter(|entry| entry.file_type().is_file());
    entries.filter_map(|entry| inner(entry.path())).collect()
}
