//! The folders that a browser writes to.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::system;
use crate::Error;

const SCRATCH_PREFIX: &str = "toolpage-";
const LOCK: &str = "toolpage.lock";
/// A younger folder may belong to a host that has yet to lock it.
const STALE_AFTER: Duration = Duration::from_secs(60);

/// A scratch folder that goes with the browser, and the profile: inside it, or else one that is kept.
pub(super) struct Profile {
    pub scratch: PathBuf,
    pub folder: PathBuf,
    pub is_kept: bool,
    /// The system releases these however we end.
    _locks: Vec<File>,
}

fn lock(folder: &Path) -> Result<File, TryLockError> {
    let file =
        File::options().create(true).append(true).open(folder.join(LOCK)).map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

pub(super) fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Profile { path: path.to_owned(), source }
}

impl Profile {
    pub fn prepare(program: &Path, kept: Option<&Path>) -> Result<Self, Error> {
        let mut locks = Vec::from_iter(kept.map(take_kept).transpose()?);
        let parent = system::scratch_parent(program);
        let scratch = tempfile::Builder::new()
            .prefix(SCRATCH_PREFIX)
            .tempdir_in(&parent)
            .map_err(unwritable(&parent))?;
        system::make_private(scratch.path()).map_err(unwritable(&parent))?;
        locks.push(lock(scratch.path()).map_err(|error| unwritable(&parent)(error.into()))?);
        let scratch = scratch.keep();
        let folder = kept.map_or_else(|| scratch.join("profile"), Path::to_owned);
        Ok(Self { scratch, folder, is_kept: kept.is_some(), _locks: locks })
    }

    /// Removes the scratch folders of hosts that were killed along with their guards.
    pub fn sweep_stale(&self) {
        let siblings = self
            .scratch
            .parent()
            .and_then(|parent| fs::read_dir(parent).ok())
            .into_iter()
            .flatten()
            .flatten();
        for entry in siblings.filter(|entry| entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX))
        {
            let Ok(file) = File::open(entry.path().join(LOCK)) else { continue };
            let age = file.metadata().ok().and_then(|about| about.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > STALE_AFTER) && file.try_lock().is_ok() {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

fn take_kept(folder: &Path) -> Result<File, Error> {
    fs::create_dir_all(folder).and_then(|()| system::make_private(folder)).map_err(unwritable(folder))?;
    let lock = lock(folder).map_err(|error| match error {
        TryLockError::WouldBlock => {
            Error::ProfileInUse(folder.file_name().unwrap_or_default().to_string_lossy().into_owned())
        }
        TryLockError::Error(source) => unwritable(folder)(source),
    })?;
    Ok(lock)
}
