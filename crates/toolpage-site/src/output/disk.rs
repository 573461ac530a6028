//! Reading and writing within the site's folder, and never through a link.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, IoSlice, Write};
use std::path::{Component, Path, PathBuf};

use crate::{BuildError, Error};

/// How our temporary files end. A later build removes any that an interrupted one left.
pub const TEMPORARY: &str = ".toolpage-tmp";

pub struct Disk<'a> {
    pub root: &'a Path,
    /// Given a relative folder, each temporary file would ask the system for the current one.
    absolute_root: PathBuf,
}

impl<'a> Disk<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, absolute_root: std::path::absolute(root).unwrap_or_else(|_| root.to_owned()) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Whether `name` stays within the folder as it is written.
    pub fn is_within(name: &str) -> bool {
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    }

    /// The folders that lead to `names`, each before those within it.
    pub fn folders<'n>(names: impl IntoIterator<Item = &'n String>) -> BTreeSet<&'n str> {
        names.into_iter().flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash])).collect()
    }

    pub fn folder_of(name: &str) -> &str {
        name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn refuse_link(&self, name: &str) -> Result<(), BuildError> {
        if self.path(name).is_symlink() { Err(BuildError::Link(self.path(name))) } else { Ok(()) }
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, BuildError> {
        self.refuse_link(name)?;
        match fs::read(self.path(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => Ok(Some(read.map_err(Error::file(self.path(name)))?)),
        }
    }

    /// Writes a file that nothing refers to yet.
    pub fn create(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        fs::write(self.path(name), bytes).map_err(Error::file(self.path(name)))
    }

    /// Replaces a file in one step, so that it is never seen half written.
    pub fn replace(
        &self,
        name: &str,
        pieces: &[&[u8]],
        permissions: Option<fs::Permissions>,
    ) -> Result<(), Error> {
        let path = self.path(name);
        let folder = self.absolute_root.join(Self::folder_of(name));
        let write = || {
            let mut builder = tempfile::Builder::new();
            let create = |path: &Path| fs::File::create_new(path);
            let mut file = builder.prefix(".").suffix(TEMPORARY).make_in(folder, create)?;
            let mut slices: Vec<_> =
                pieces.iter().filter(|piece| !piece.is_empty()).map(|piece| IoSlice::new(piece)).collect();
            let mut rest = &mut slices[..];
            while !rest.is_empty() {
                let written = file.as_file_mut().write_vectored(rest)?;
                IoSlice::advance_slices(&mut rest, written);
            }
            permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().map_err(Error::file(&path))
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::file(self.path(name))(error)),
            _ => Ok(()),
        }
    }
}
