//! What a site says that it offers, in its markup, its headers and its manifests. None of it is verified.

mod links;
mod manifest;
mod markup;
mod tool;

pub use links::{WELL_KNOWN_NAMES, folders_above, header_links, leads_to_manifest};
pub use manifest::{Claims, Unreadable};
pub use markup::{FormTool, Markup, is_html};
pub use tool::{ClaimedTool, RunsIn};
