//! Lints the tools that a page or a site really registers.

pub mod evidence;
