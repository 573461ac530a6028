//! Reading a page, and changing it by insertion alone.

mod document;
mod head;
mod parse;
mod select;
mod source;
mod tag;

pub use document::{Document, Element};
pub use head::Head;
pub use parse::parse;
pub use select::{Matches, select};
pub use source::{Edit, Source, edited};
pub use tag::Tag;
