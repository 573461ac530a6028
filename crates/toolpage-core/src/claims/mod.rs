//! What a site says that it offers, in its markup, its headers and its manifests. None of it is verified.

mod links;
mod markup;

pub use links::{folders_above, header_links};
pub use markup::{FormTool, Markup, is_html};
