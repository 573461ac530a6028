//! The scripts and WebAssembly that a site's pages load.

use serde_json::{Map, Value};

use crate::definition::{Definition, Tool};
use crate::output::Assets;

const LOADER: &str = include_str!("../../assets/loader.js");
pub const RUNTIME: &str = include_str!("../../assets/runtime.js");
pub const ENGINE: &[u8] = include_bytes!("../../assets/engine.bin");
/// The licences of the engine and the stemmers, which have to go wherever those do.
pub const NOTICES: &str = include_str!("../../assets/notices.txt");
/// For each: two letters, a length of four bytes, and the module.
const STEMMERS: &[u8] = include_bytes!("../../assets/stemmers.bin");

pub fn stemmer_module(name: &str) -> Option<&'static [u8]> {
    let mut rest = STEMMERS;
    loop {
        let ([a, b, length @ ..], after) = rest.split_first_chunk::<6>()?;
        let (module, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        if name.as_bytes() == [*a, *b] {
            return Some(module);
        }
        rest = after;
    }
}

/// Adds the script that pages load, and returns its path.
pub fn loader(definition: &Definition, polyfill: &str, assets: &mut Assets) -> String {
    let Definition { site, pages, tools, .. } = definition;
    let mut settings = Map::new();
    if site.polyfill {
        settings.insert("polyfill".to_owned(), assets.add("polyfill", "js", polyfill).into());
    }
    if site.window {
        let is_harmless =
            |tool: &&Tool| tool.annotations.read_only_hint && !tool.annotations.consequential_hint;
        let defined = tools.iter().filter(is_harmless).map(|tool| &*tool.name);
        settings.insert("window".to_owned(), pages.tools().map(|(name, _)| name).chain(defined).collect());
    }
    assets.add(
        "loader",
        "js",
        format!("{}({});\n", LOADER.trim_end().replace('\n', ""), Value::from(settings)),
    )
}
