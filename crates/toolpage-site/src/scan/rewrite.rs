//! A page that has to change, kept as its edits until the rest of the build is in place.

use std::fs::{File, Metadata};
use std::io::Read as _;
use std::time::SystemTime;

use crate::html::{Edit, edited};
use crate::output::Disk;
use crate::{BuildError, Error};

/// A larger page is left alone.
pub const LARGEST_PAGE: usize = 64 << 20;

pub struct Rewrite {
    pub file: String,
    edits: Vec<Edit<Vec<u8>>>,
    length: usize,
    modified: Option<SystemTime>,
}

/// A page's file as it was read.
pub struct Read {
    pub bytes: Vec<u8>,
    metadata: Metadata,
}

/// `None` for a page over the limit.
pub fn read(disk: &Disk<'_>, file: &str) -> Result<Option<Read>, Error> {
    let read = || {
        let mut opened = File::open(disk.path(file))?;
        let metadata = opened.metadata()?;
        let Some(length) = usize::try_from(metadata.len()).ok().filter(|length| *length <= LARGEST_PAGE)
        else {
            return Ok(None);
        };
        let mut bytes = vec![0; length];
        opened.read_exact(&mut bytes).map(|()| Some(Read { bytes, metadata }))
    };
    read().map_err(|error| Error::file(disk.path(file))(error))
}

impl Rewrite {
    /// `None` if the edits leave the page as it is.
    pub fn new(file: &str, page: &Read, edits: Vec<Edit<Vec<u8>>>) -> Option<Self> {
        let rest = edited(&page.bytes, &edits)
            .into_iter()
            .try_fold(&page.bytes[..], |rest, piece| rest.strip_prefix(piece));
        let (length, modified) = (page.bytes.len(), page.metadata.modified().ok());
        (rest != Some(&[])).then(|| Self { file: file.to_owned(), edits, length, modified })
    }

    pub fn apply(&self, disk: &Disk<'_>) -> Result<(), BuildError> {
        let is_same =
            |page: &Read| page.bytes.len() == self.length && page.metadata.modified().ok() == self.modified;
        let page = read(disk, &self.file)?
            .filter(is_same)
            .ok_or_else(|| BuildError::Moving(disk.path(&self.file)))?;
        Ok(disk.replace(&self.file, &edited(&page.bytes, &self.edits), Some(page.metadata.permissions()))?)
    }
}
