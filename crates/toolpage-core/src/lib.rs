//! What every part of Toolpage agrees on: tools, outcomes, schemas, addresses and limits.
//!
//! Nothing here does I/O, and nothing knows a browser protocol or MCP's types.

pub mod address;
pub mod claims;
pub mod csp;
pub mod envelope;
pub mod integers;
pub mod json;
pub mod keys;
pub mod limits;
pub mod names;
mod outcome;
pub mod permissions;
mod policy;
pub mod portable;
#[cfg(test)]
mod properties;
mod question;
pub mod schema;
mod source;
pub mod text;
mod tool;

pub use json::Json;
pub use outcome::{Outcome, Reply};
pub use policy::{Grant, Permission, Policy};
pub use question::{Answer, Question, QuestionKind};
pub use schema::Schema;
pub use tool::{Annotations, Form, Kind, Listing, Runtime, Tool, Tools};
