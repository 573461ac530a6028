//! What the person has decided in advance: which tools run, which need asking, and which origins load.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::Tool;
use crate::address::{AddressError, is_link_local, names_loopback, origin_of, parse_origin};
use crate::names::{is_tool_name, own_name};

/// Standing decisions. The default asks before a consequential tool and allows every origin.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// Tools that run without asking.
    pub grants: Vec<Grant>,
    /// Ask before every tool that is not read-only.
    pub ask: bool,
    /// Refuse every tool that is not read-only.
    pub read_only: bool,
    /// List and call tools marked `debugging`.
    pub debugging_tools: bool,
    /// If not empty, the only origins whose pages load.
    pub allowed_origins: Vec<String>,
    /// The inspector's port. It is refused on loopback. Any other name that leads there is refused by the inspector
    /// itself, for its `Host`.
    #[serde(skip)]
    pub closed_port: Option<u16>,
}

/// A standing approval for one tool of one origin, written `ORIGIN=TOOL`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// The tool's origin.
    pub origin: String,
    /// The tool's name as the page gave it.
    pub tool: String,
}

impl FromStr for Grant {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (origin, tool) = text.rsplit_once('=').ok_or_else(|| AddressError::Grant(text.to_owned()))?;
        if !is_tool_name(tool) {
            return Err(AddressError::Grant(text.to_owned()));
        }
        Ok(Self { origin: parse_origin(origin)?, tool: tool.to_owned() })
    }
}

/// What a policy says of one tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// It runs, and needs nobody's approval.
    Free,
    /// It runs under a standing approval.
    Granted,
    /// A person decides on each call.
    Ask,
    /// It does not run.
    Refused,
}

impl Policy {
    /// What may happen when `tool` is called.
    pub fn permission(&self, tool: &Tool) -> Permission {
        let hints = &tool.annotations;
        let harmless = hints.read_only_hint && !hints.consequential_hint;
        if self.read_only && !harmless {
            Permission::Refused
        } else if !(hints.consequential_hint || tool.waits_for_submit() || (self.ask && !harmless)) {
            Permission::Free
        } else if self
            .grants
            .iter()
            .any(|grant| grant.origin == tool.origin && grant.tool == own_name(&tool.name))
        {
            Permission::Granted
        } else {
            Permission::Ask
        }
    }

    /// Whether pages and tools of `origin` may be used.
    pub fn allows_origin(&self, origin: &str) -> bool {
        self.allowed_origins.is_empty() || self.allowed_origins.iter().any(|allowed| allowed == origin)
    }

    /// Whether a request of any kind may be sent to `url`.
    pub fn check_request(&self, url: &Url) -> Result<(), AddressError> {
        if is_link_local(url) {
            return Err(AddressError::LinkLocal(url.to_string()));
        }
        if self.closed_port.is_some() && url.port() == self.closed_port && names_loopback(url) {
            return Err(AddressError::Inspector(origin_of(url)));
        }
        Ok(())
    }

    /// Whether a document may be loaded from `url`.
    pub fn check_url(&self, url: &Url) -> Result<(), AddressError> {
        self.check_request(url)?;
        let origin = origin_of(url);
        if self.allows_origin(&origin) { Ok(()) } else { Err(AddressError::NotAllowed(origin)) }
    }
}
