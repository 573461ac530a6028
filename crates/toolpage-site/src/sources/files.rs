//! The files that a path or a pattern in the config stands for.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use toolpage_query::natural_order;
use walkdir::{DirEntry, WalkDir};

use super::{Fault, Format};
use crate::Error;
use crate::error::{Place, suggestion};

pub enum Found {
    One(PathBuf),
    /// What a pattern or a folder gave, in the natural order of their paths.
    Many(Vec<PathBuf>),
}

fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The path that the config names at `place`, which has to exist.
pub fn find_one(name: &str, place: &Place) -> Result<PathBuf, Error> {
    let name = name.replace('\\', "/");
    let path = place.path.parent().unwrap_or(Path::new("")).join(&name);
    let missing = path.ancestors().take_while(|path| !or_here(path).exists()).last();
    let Some(missing) = missing else { return Ok(path) };
    let folder = or_here(missing.parent().unwrap_or(missing));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    let advice = suggestion(&missing.file_name().unwrap_or_default().to_string_lossy(), names);
    Err(place.error(Fault::NoSuchPath((&name).into(), advice)))
}

/// Editors' own files, packages, and Jekyll's drafts.
fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name.starts_with(['.', '~']) || matches!(&*name, "node_modules" | "_drafts"))
}

pub fn find(name: &str, place: &Place) -> Result<Found, Error> {
    let name = name.replace('\\', "/");
    let (root, pattern) = match (find_one(&name, place), name.find(['*', '?', '[', '{'])) {
        (Ok(path), _) if or_here(&path).is_dir() => (path, "**"),
        (Ok(path), _) => return Ok(Found::One(path)),
        (Err(error), None) => return Err(error),
        (Err(_), Some(wildcard)) => {
            let (folder, pattern) = name.split_at(name[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
            (find_one(folder, place)?, pattern)
        }
    };
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    let matcher = glob.map_err(|error| place.error(Fault::Pattern(error)))?.compile_matcher();
    let deepest = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(or_here(&root)).follow_links(true).max_depth(deepest).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_passed_over(entry)) {
        let entry = match entry {
            // An editor's lock is a hidden link that leads nowhere.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !path.exists()) => continue,
            Err(error) => return Err(Error::file(error.path().unwrap_or(&root).to_owned())(error.into())),
            Ok(entry) => entry,
        };
        let inner = entry.path().strip_prefix(or_here(&root)).unwrap_or(entry.path());
        if entry.file_type().is_file() && Format::of(inner).is_some() && root.join(inner) != *place.path {
            if matcher.is_match(inner) { &mut files } else { &mut others }.push(inner.to_owned());
        }
    }
    if files.is_empty() {
        let others = others.iter().map(|path| path.to_string_lossy());
        return Err(place.error(Fault::NoMatch((&name).into(), suggestion(pattern, others))));
    }
    files.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    let files: Vec<_> = files.iter().map(|inner| root.join(inner)).collect();
    refuse_links_out(&files, &root, place)?;
    Ok(Found::Many(files))
}

/// A pattern must not publish a file that nobody named, from elsewhere on the machine.
fn refuse_links_out(files: &[PathBuf], root: &Path, place: &Place) -> Result<(), Error> {
    let real = |path: &Path| or_here(path).canonicalize().map_err(Error::file(path));
    let allowed = [real(root)?, real(place.path.parent().unwrap_or(root))?];
    for file in files {
        let target = real(file)?;
        if !allowed.iter().any(|folder| target.starts_with(folder)) {
            return Err(place.error(Fault::LinkOut((&file.to_string_lossy()).into())));
        }
    }
    Ok(())
}
