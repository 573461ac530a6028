//! Why a site cannot be built.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toolpage_core::text::{clip, closest, quote, visible};

const LONGEST_QUOTE: usize = 80;
const MOST_CHOICES: usize = 20;

/// A fault in what the author gave, or a file that cannot be used. Each says what to do next.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or folder cannot be read or written.
    #[error("{}: {source}. Check the path and its permissions.", visible(&path.to_string_lossy()))]
    File {
        /// Which.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// `init` found a config already.
    #[error("{} exists already. Edit it, or move it away and run `toolpage init` again.", visible(&.0.to_string_lossy()))]
    ConfigExists(PathBuf),
    /// Something in the config or in a source file has to change.
    #[error("{place}: {}", visible(&fault.to_string()))]
    Content {
        /// Where.
        place: Place,
        /// What, and how.
        fault: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl Error {
    /// For `map_err`, where using `path` failed.
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File { path: path.into(), source }
    }
}

/// A line of a file.
#[derive(Debug, Clone)]
pub struct Place {
    /// The file.
    pub path: Arc<Path>,
    /// Counted from 1.
    pub line: usize,
}

impl Place {
    pub(crate) fn error(&self, fault: impl std::error::Error + Send + Sync + 'static) -> Error {
        Error::Content { place: self.clone(), fault: Box::new(fault) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", visible(&self.path.to_string_lossy()), self.line)
    }
}

/// A file's own text, as a message shows it: short, on one line, and in quotes.
#[derive(Debug)]
pub(crate) struct Quoted(String);

impl<T: AsRef<str> + ?Sized> From<&T> for Quoted {
    fn from(text: &T) -> Self {
        Self(quote(&clip(text.as_ref(), LONGEST_QUOTE)))
    }
}

impl fmt::Display for Quoted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A sentence that offers the likeliest of `known` in place of `given`, or else lists them.
pub(crate) fn suggestion(given: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match closest(given, known.iter().map(AsRef::as_ref)) {
        Some(name) => format!("Did you mean {}?", Quoted::from(name)),
        None if known.is_empty() => "There is none to choose from.".to_owned(),
        None => format!("Choose from {}.", choices(&known)),
    }
}

pub(crate) fn choices(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(MOST_CHOICES).map(|name| Quoted::from(name).0).collect();
    shown.join(", ") + if names.len() > MOST_CHOICES { " and more" } else { "" }
}
