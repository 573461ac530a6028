//! What holds of this crate's parsers for any input.

mod addresses;
mod claims;
mod json;
mod policies;
mod schemas;
mod text;
