//! The folder for what outlasts a process: profiles, sockets, the config and the count of handles.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// Where Toolpage keeps its files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home {
    state: PathBuf,
    config: PathBuf,
}

impl Home {
    /// `TOOLPAGE_HOME`, or else the platform's usual folders.
    pub fn from_env() -> Result<Self, Error> {
        if let Some(folder) = std::env::var_os("TOOLPAGE_HOME").filter(|folder| !folder.is_empty()) {
            let folder = std::path::absolute(&folder).map_err(Error::file(folder))?;
            return Ok(Self { state: folder.clone(), config: folder });
        }
        let usual = dirs::state_dir().or_else(dirs::data_local_dir).zip(dirs::config_dir());
        let (state, config) =
            usual.ok_or_else(|| Error::file("TOOLPAGE_HOME")(io::ErrorKind::NotFound.into()))?;
        Ok(Self { state: state.join("toolpage"), config: config.join("toolpage") })
    }

    /// The folder for everything but the config.
    pub fn path(&self) -> &Path {
        &self.state
    }

    /// The user's config file, which need not exist.
    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    /// Makes `folder` and those above it, for their owner alone.
    pub fn make_private(folder: &Path) -> Result<(), Error> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder).map_err(Error::file(folder))
    }

    /// A number that no earlier or concurrent caller with this home has had.
    pub(crate) fn next_handle(&self) -> Result<u64, Error> {
        Self::make_private(&self.state)?;
        let path = self.state.join("last-handle");
        let count = || {
            let mut file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            let mut text = String::new();
            file.read_to_string(&mut text)?;
            let next =
                if text.is_empty() { 1 } else { text.trim().parse::<u64>().map_err(io::Error::other)? + 1 };
            // The number only grows, so writing over it never leaves the file empty.
            file.rewind()?;
            file.write_all(format!("{next}\n").as_bytes())?;
            Ok(next)
        };
        count().map_err(Error::file(&path))
    }
}
