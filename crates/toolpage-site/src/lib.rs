//! Adds tools to a built static site: reads its config and sources, indexes its pages, and writes the result.

mod collections;
pub mod config;
pub mod definition;
mod error;
mod sources;

pub use error::{Error, Place};
