//! Where one home's hosts listen.

use std::path::PathBuf;

use toolpage_host::{Error, Home, random_name};

pub const BACKGROUND: &str = "host";
const EXTENSION: &str = "sock";

pub struct Sockets(PathBuf);

impl Sockets {
    pub fn of(home: &Home) -> Result<Self, Error> {
        super::system::folder(home).map(Self)
    }

    pub fn background(&self) -> PathBuf {
        self.0.join(BACKGROUND).with_extension(EXTENSION)
    }

    /// A place that no other MCP server has.
    pub fn new_for_mcp(&self) -> PathBuf {
        self.0.join(format!("mcp-{}.{EXTENSION}", random_name(8)))
    }

    pub fn all(&self) -> Vec<PathBuf> {
        let paths = std::fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION)).collect()
    }
}
