//! Reading a page, and changing it by insertion alone.

mod document;
mod head;
mod open;
mod parse;
#[cfg(test)]
mod properties;
mod redirect;
#[cfg(test)]
pub mod samples;
mod select;
mod source;
mod tag;

pub use document::{Document, Element};
pub use head::Head;
pub use open::open;
pub use select::{Matches, select};
pub use source::{Edit, Source, edited};
pub use tag::Tag;

/// Alone on a tag of ours. On the author's own tag, it names the attributes that are ours.
pub const MARK: &str = "data-toolpage";
