//! What can be wrong with `toolpage.toml`.

use toolpage_query::table::MOST_ITEMS;

use crate::error::{Quoted, suggestion};

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0} is not a key of this table. {1}")]
    UnknownKey(Quoted, String),
    #[error("{0} is not a value of this key. {1}")]
    UnknownValue(Quoted, String),
    #[error("this table needs `{0}`. Add it.")]
    Missing(String),
    #[error("{0}.")]
    Shape(String),
    #[error("`{0}` is empty. Fill it in.")]
    Empty(&'static str),
    #[error("`{0}` is longer than {1}. Shorten it.")]
    TooLong(&'static str, String),
    #[error("{0} is not a language tag. Write one such as \"en\" or \"pt-BR\".")]
    Language(Quoted),
    #[error("{0} is not where a site is served. Write a path such as \"/docs/\", or a whole https URL.")]
    Base(Quoted),
    #[error("{0} is not a file inside the site. Write a path such as \".well-known/mcp.json\".")]
    Alias(Quoted),
    #[error("this is not an origin-trial token. Paste the token alone, without its tag.")]
    Token,
    #[error("{0}. Correct the pattern.")]
    Pattern(globset::Error),
    #[error(
        "the selector {0} cannot be used: {1} Use names, ids, classes and attributes, with spaces or \">\"."
    )]
    Selector(Quoted, lol_html::errors::SelectorError),
    #[error("{0} cannot name a tool. Use 1 to 128 of the letters a to z, digits, \"_\", \"-\" and \".\".")]
    ToolName(Quoted),
    #[error("{0} is also the name of a tool under [tools]. Rename one of them.")]
    NameTaken(Quoted),
    #[error("{0} is a built-in tool. Choose another name, or set `{1} = false` under [pages].")]
    BuiltIn(Quoted, &'static str),
    #[error("a tool needs exactly one of `collection`, `data` and `script`. Give it one.")]
    OneSource,
    #[error("`{0}` is only for a tool with `{1}`. Remove it.")]
    Misplaced(&'static str, &'static str),
    #[error("a tool with `collection` needs `fields`, the list of what it publishes. {0}")]
    NoFields(String),
    #[error("`limit` has to be from 1 to {MOST_ITEMS}.")]
    Limit,
    #[error("a tool cannot be both read-only and consequential. Set one of them to false.")]
    Hints,
    #[error(
        "`input` is not a usable JSON Schema: {0}. Start from {{ type = \"object\", properties = {{}} }}."
    )]
    Input(String),
    #[error(
        "a browser runs this file as it is, so it has to be .js or .mjs. Compile it, and name the result."
    )]
    NotJavaScript,
    #[error("the script has no default export. Write `export default async function (input) {{ ... }}`.")]
    NoDefaultExport,
    #[error(
        "{0} cannot be imported, because the script is copied to another folder without its neighbours. \
         Bundle it into the script, or import it by its path on the site, starting with \"/\"."
    )]
    RelativeImport(Quoted),
    #[error("{0} is not a rule. {1}")]
    UnknownRule(Quoted, String),
    #[error("this would ignore every finding. Give it `rules`, `tool` or `url`.")]
    IgnoresAll,
}

impl Fault {
    /// Serde has only its message to say which name it met, and which it knows.
    pub fn from_serde(message: &str) -> Self {
        let (met, known) = message.split_once("`, expected ").unwrap_or((message, ""));
        let advice = |name| suggestion(name, known.split('`').skip(1).step_by(2));
        if let Some(name) = met.strip_prefix("unknown field `") {
            Self::UnknownKey(name.into(), advice(name))
        } else if let Some(name) = met.strip_prefix("unknown variant `") {
            Self::UnknownValue(name.into(), advice(name))
        } else if let Some(name) = message.strip_prefix("missing field `") {
            Self::Missing(name.trim_end_matches('`').to_owned())
        } else {
            let plainer =
                [("a sequence", "a list in brackets"), ("a map", "a table"), ("usize", "whole number")];
            Self::Shape(plainer.iter().fold(message.to_owned(), |text, (from, to)| text.replace(from, to)))
        }
    }
}
