//! Why a command could not do its job, and which exit code says so.

use serde::{Deserialize, Serialize};

pub const FINDINGS: u8 = 1;
pub const MISUSE: u8 = 2;
pub const UNAVAILABLE: u8 = 4;

/// A failure as the user gets it. It can travel from the background host.
#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub message: String,
    pub exit_code: u8,
}

impl Failure {
    /// Wrong usage or configuration.
    pub fn misuse(message: impl ToString) -> Self {
        Self { message: message.to_string(), exit_code: MISUSE }
    }

    /// The browser or the page cannot be had.
    pub fn unavailable(message: impl ToString) -> Self {
        Self { message: message.to_string(), exit_code: UNAVAILABLE }
    }
}

impl From<toolpage_host::Error> for Failure {
    fn from(error: toolpage_host::Error) -> Self {
        if error.is_misuse() { Self::misuse(error) } else { Self::unavailable(error) }
    }
}
