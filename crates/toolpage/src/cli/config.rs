//! The user's `config.toml`, and where a project's `toolpage.toml` is. Policy never comes from a project's.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toolpage_core::Policy;
use toolpage_core::address::parse_origin;
use toolpage_host::{Error, Home};
use toolpage_site::CONFIG_FILE;

use super::failure::Failure;

/// Each key is named after its flag.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Config {
    allow_origin: Vec<String>,
    allow_tool: Vec<String>,
    ask: bool,
    read_only: bool,
    debugging_tools: bool,
}

/// The file that `--config` names, or else the one in the current folder or in the site's.
pub fn project_file(named: Option<&Path>, site: &Path) -> Option<PathBuf> {
    let nearby =
        || [PathBuf::from(CONFIG_FILE), site.join(CONFIG_FILE)].into_iter().find(|path| path.exists());
    named.map(Path::to_owned).or_else(nearby)
}

pub fn policy(home: &Home) -> Result<Policy, Failure> {
    let path = home.config_file();
    let text = match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Policy::default()),
        text => text.map_err(Error::file(&path))?,
    };
    let wrong = |error: &dyn std::fmt::Display| Failure::misuse(format!("{}: {error}", path.display()));
    let config: Config = toml::from_str(&text).map_err(|error| wrong(&error))?;
    Ok(Policy {
        grants: config
            .allow_tool
            .iter()
            .map(|grant| grant.parse())
            .collect::<Result<_, _>>()
            .map_err(|error| wrong(&error))?,
        allowed_origins: config
            .allow_origin
            .iter()
            .map(|origin| parse_origin(origin))
            .collect::<Result<_, _>>()
            .map_err(|error| wrong(&error))?,
        ask: config.ask,
        read_only: config.read_only,
        debugging_tools: config.debugging_tools,
        closed_port: None,
    })
}
