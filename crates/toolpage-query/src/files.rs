//! The files that a caller has loaded so far.

use std::collections::BTreeMap;

use crate::Stop;

/// A file for `build` to write: its name within a folder, and its content before compression.
pub type File = (String, Vec<u8>);

/// Files by their names from the site's root. On the site each is a zlib stream; here it is inflated.
#[derive(Debug, Default)]
pub struct Files {
    by_name: BTreeMap<String, Vec<u8>>,
    bytes: usize,
}

impl Files {
    /// Adds a file.
    pub fn insert(&mut self, name: String, content: Vec<u8>) {
        self.bytes += content.len();
        self.bytes -= self.by_name.insert(name, content).map_or(0, |replaced| replaced.len());
    }

    /// The size of all the files together.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Asks for all that are missing at once, so that they can be fetched side by side.
    pub(crate) fn require(&self, names: impl IntoIterator<Item = String>) -> Result<(), Stop> {
        let mut missing: Vec<_> = names.into_iter().filter(|name| !self.by_name.contains_key(name)).collect();
        missing.sort();
        missing.dedup();
        if missing.is_empty() { Ok(()) } else { Err(Stop::Need(missing)) }
    }

    pub(crate) fn get(&self, name: &str) -> Result<&[u8], Stop> {
        self.by_name.get(name).map(Vec::as_slice).ok_or_else(|| Stop::Need(vec![name.to_owned()]))
    }

    pub(crate) fn text(&self, name: &str) -> Result<&str, Stop> {
        std::str::from_utf8(self.get(name)?).map_err(|_| Stop::Damaged)
    }
}
