//! Adds tools to a built static site: reads its config and sources, indexes its pages, and writes the result.

mod build;
mod collections;
mod config;
mod content;
mod definition;
mod error;
mod html;
mod index;
mod init;
mod javascript;
mod output;
mod parallel;
mod publish;
mod report;
mod scan;
mod schema;
mod sources;
mod warnings;

pub use build::Build;
pub use config::{FILE_NAME as CONFIG_FILE, check as check_config, schema as config_schema};
pub use error::{Error, Place};
pub use init::{Started, init};
pub use report::{BuildError, Published, Report};
pub use scan::{LeftOut, html_files};
