//! Search and filters over the files that `toolpage build` wrote, and the formats of those files.
//!
//! Nothing here does I/O: [`run`] names the files that it lacks, and is run again once it has them. So the same
//! code serves a page, as WebAssembly, and the host. The files may come from any site, so reading never panics,
//! and refuses what `build` cannot have written before it costs much more than its own size.

mod files;
mod input;
pub mod language;
pub mod manifest;
pub mod marked;
mod order;
pub mod pages;
pub mod search;
pub mod table;
#[cfg(test)]
mod tests;
mod wire;
pub mod words;

use serde_json::Value;

pub use files::{File, Files};
pub use order::natural_order;

use input::Input;
use language::Linguist;
use manifest::{Entry, Plan};

/// Of the site's root and of a plan's names, in bytes. Every result or file's name repeats them.
const LONGEST_NAME: usize = 1024;

/// One call of a data tool.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The tool, as the manifest has it.
    pub tool: &'a Entry,
    /// The caller's input.
    pub input: &'a Value,
    /// The `lang` of the page that the call is made on, or empty.
    pub page_language: &'a str,
    /// The site's origin, such as `https://example.com`.
    pub origin: &'a str,
    /// The path of the site's root, which starts and ends with `/`.
    pub root: &'a str,
}

/// Why [`run`] has no value to give.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// It needs these files, named from the site's root.
    #[error("the site's data has not been loaded.")]
    Need(Vec<String>),
    /// The input is at fault, and this says what to change.
    #[error("{0}")]
    Input(String),
    /// A file is not what the manifest says.
    #[error("the site's data is damaged. Its owner has to run `toolpage build` and publish it again.")]
    Damaged,
    /// The tool is the site's own code, or a form.
    #[error("this tool needs a browser.")]
    NeedsBrowser,
}

/// Runs a data tool, and gives its value as JSON text.
pub fn run(request: Request<'_>, files: &Files, linguist: &dyn Linguist) -> Result<String, Stop> {
    let is_long = |name: &str| name.len() > LONGEST_NAME;
    if is_long(request.root) || request.tool.plan.names().into_iter().any(is_long) {
        return Err(Stop::Damaged);
    }
    let input = Input::check(request.input, &request.tool.input_schema)?;
    match &request.tool.plan {
        Plan::Search(plan) => search::run(plan, request, &input, files, linguist),
        Plan::Read(folder) => pages::read(folder, request, &input, files, linguist),
        Plan::List(folder) => pages::list(folder, request, &input, files, linguist),
        Plan::Table(plan) => table::run(plan, request, &input, files, linguist),
        Plan::Document(file) => Ok(files.text(file)?.to_owned()),
        Plan::Script(_) | Plan::Form(_) => Err(Stop::NeedsBrowser),
    }
}

/// An object of strings. A JSON map would put them in another order in a page than in the host.
fn item(members: [(&str, &str); 3]) -> String {
    format!("{{{}}}", members.map(|(name, text)| format!(r#""{name}":{}"#, Value::from(text))).join(","))
}

/// `{"total": N, "items": [...]}`, with the offset of the next item as `next` if there is one.
fn listing(total: usize, offset: usize, items: &[String]) -> String {
    let next = Some(offset.saturating_add(items.len())).filter(|next| *next < total);
    let next = next.map(|next| format!(r#","next":{next}"#)).unwrap_or_default();
    format!(r#"{{"total":{total},"items":[{}]{next}}}"#, items.join(","))
}
