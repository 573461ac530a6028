//! Finding a site's pages.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Error;
use crate::output::TEMPORARY;

#[derive(Default)]
pub struct Found {
    /// HTML files by their paths from the root, in order.
    pub files: Vec<String>,
    /// What an interrupted build left.
    pub leftovers: Vec<PathBuf>,
    /// Links to pages or folders, and pages whose names are not Unicode.
    pub passed_over: Vec<PathBuf>,
}

fn is_published(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || name.ends_with(TEMPORARY) || !(name.starts_with('.') || name == "node_modules")
}

/// The pages in a folder, by their paths from it.
pub fn html_files(root: &Path) -> Result<Vec<String>, Error> {
    Ok(walk(root)?.files)
}

pub fn walk(root: &Path) -> Result<Found, Error> {
    let mut found = Found::default();
    for entry in WalkDir::new(root).into_iter().filter_entry(is_published) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).to_owned();
            // Only a walk that follows links can fail in another way.
            Error::file(path)(error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()))
        })?;
        let path = entry.path();
        let is_html = path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"));
        let name = path.strip_prefix(root).ok().and_then(Path::to_str);
        match name.filter(|_| entry.file_type().is_file()) {
            Some(name) if is_html => found.files.push(name.replace(std::path::MAIN_SEPARATOR, "/")),
            Some(name) if name.ends_with(TEMPORARY) => found.leftovers.push(entry.into_path()),
            None if entry.depth() > 0 && !entry.file_type().is_dir() && (is_html || path.is_dir()) => {
                found.passed_over.push(entry.into_path());
            }
            _ => {}
        }
    }
    found.files.sort_unstable();
    Ok(found)
}
