//! A page's tool in a form that every MCP client and model provider accepts.

mod schema;

pub use schema::{Portable, is_plain_key, portable};

use crate::Tool;
use crate::names::{digest, own_name};
use crate::text::{clip, defuse, printable};

/// MCP clients allow 64 characters, and add up to 16 of their own, as in `mcp__toolpage__`.
pub const LONGEST_NAME: usize = 48;
const DIGEST: usize = 6;
const LONGEST_DESCRIPTION: usize = 2_000;

/// At most `chars` of a page's words, which neither steer a terminal nor pass for ours.
pub fn harmless(text: &str, chars: usize) -> String {
    defuse(&printable(&clip(text, chars)), "(")
}

/// A tool's description, with what its schema loses unless that `is_exact`, and the frame that it is from.
pub fn describe(tool: &Tool, is_exact: bool) -> String {
    let mut description = harmless(&tool.description, LONGEST_DESCRIPTION);
    if !is_exact {
        description += &format!(
            "\nIts exact input: {}",
            clip(&tool.input_schema.signature().to_string(), LONGEST_DESCRIPTION)
        );
    }
    if tool.name.contains('~') {
        description += &format!("\nFrom a frame of {}.", tool.origin);
    }
    description
}

/// Whether every client and provider allows `c` in a name.
pub fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// Whether a name starts as Gemini's API wants.
pub fn starts_well(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// A name that needs no change keeps it. Any other gets a digest of the original and of its `page`, so that
/// `cart.add` has the same name whether or not `cart_add` exists.
pub fn plain_name(tool: &str, page: usize, longest: usize, is_free: impl Fn(&str) -> bool) -> String {
    let starts_well = starts_well(tool);
    let own = (starts_well && tool.len() <= longest && tool.chars().all(is_plain)).then(|| tool.to_owned());
    let stem = own_name(tool).chars().map(|c| if is_plain(c) { c } else { '_' });
    let stem: String =
        (!starts_well).then_some('_').into_iter().chain(stem).take(longest - DIGEST - 1).collect();
    let derived =
        (0..).map(|attempt| format!("{stem}_{}", digest(&format!("{page} {attempt} {tool}"), DIGEST)));
    own.into_iter().chain(derived).find(|name| is_free(name)).unwrap_or_default()
}
