//! Adds tools to a built static site: reads its config and sources, indexes its pages, and writes the result.

pub mod definition;
mod error;

pub use error::Error;
