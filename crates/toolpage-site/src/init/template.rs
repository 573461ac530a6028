//! The text of a first config. Remarks start with `##`, so removing each leading `# ` leaves a valid file.

use indexmap::IndexSet;
use serde_json::Value;
use toolpage_core::text::{counted, printable, visible};

use super::content::Source;
use super::forms::Form;
use super::generator::Project;
use crate::Error;
use crate::error::choices;
use crate::sources::field;

const MOST_FIELDS: usize = 20;
/// Fields with these in their names are not suggested.
const PRIVATE: [&str; 10] =
    ["mail", "phone", "password", "secret", "token", "apikey", "private", "internal", "salary", "notes"];
/// Nor are these, which are for the generator.
const MACHINERY: [&str; 4] = ["draft", "layout", "template", "published"];

const PAGES: &str = r#"
## Agents get search_site, read_page and list_pages. Set search, read or list to false to drop one.
[pages]
# exclude = ["404.html", "tags"]
# content = "main"
# ignore = [".sidebar"]
"#;

/// A TOML string.
fn string(text: &str) -> String {
    printable(&Value::from(text).to_string()).into_owned()
}

fn remark(text: &str) -> String {
    format!("## {}\n", visible(text))
}

/// A name of plain words that is not among `taken`, and now is.
fn fresh_name(prefix: &str, words: &str, taken: &mut IndexSet<String>) -> String {
    let words: Vec<_> =
        words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut stem = if words.is_empty() { "items".to_owned() } else { words.join("_").to_lowercase() };
    stem.truncate(60);
    let mut names = (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") });
    names.find(|name| taken.insert(format!("{prefix}{name}"))).unwrap_or_default()
}

fn site(project: &Project) -> String {
    let setting = |key: &str, found: &Option<String>, example: &str| match found {
        Some(value) => format!("{key} = {}\n", string(value)),
        None => format!("# {key} = {}\n", string(example)),
    };
    let after = project.generator.map(|name| format!(" after each build by {name}")).unwrap_or_default();
    remark(&format!("Run `toolpage build {}`{after}. Paths start at this file's folder.", project.output))
        + "## To turn a line on, remove its \"# \". `toolpage init --schema` prints every key.\n\n[site]\n"
        + &setting("name", &project.name, "The site's name")
        + "# description = \"What an agent can find here.\"\n"
        + "## The path that the site is served under.\n"
        + &setting("base", &project.base, "/")
        + "## Give the tools to browsers that have no WebMCP of their own.\n# polyfill = true\n"
}

fn looks_private(name: &str) -> bool {
    let letters = field::letters(name);
    PRIVATE.iter().any(|word| letters.contains(word))
}

fn source(source: &Source, tools: &mut IndexSet<String>) -> Option<String> {
    let own =
        source.fields.iter().filter(|name| !MACHINERY.iter().any(|each| field::is_same_name(each, name)));
    let (private, fields): (Vec<_>, Vec<_>) = own.partition(|name| looks_private(name));
    if fields.is_empty() && !source.is_document {
        return None;
    }
    let (name, from) = (fresh_name("get_", &source.name, tools), string(&source.from));
    let tool =
        format!("# [tools.get_{name}]\n# description = \"Returns the site's {}.\"\n", name.replace('_', " "));
    if source.is_document {
        let has =
            if source.fields.is_empty() { String::new() } else { format!(": {}", choices(&source.fields)) };
        return Some(
            remark(&format!("This would publish the whole file{has}."))
                + &tool
                + &format!("# data = {from}\n"),
        );
    }
    let left_out =
        if private.is_empty() { String::new() } else { format!(" Left out: {}.", choices(&private)) };
    let fields: Vec<_> = fields.into_iter().take(MOST_FIELDS).map(|name| string(name)).collect();
    let language = source
        .language_field
        .map(|name| format!("# params.{name} = {{ default_from = \"page-language\" }}\n"));
    Some(
        remark(&format!(
            "{}. Keep in `fields` only what anyone may read.{left_out}",
            counted(source.records, "record")
        )) + &format!("# [collections.{name}]\n# from = {from}\n{tool}# collection = \"{name}\"\n")
            + &format!("# fields = [{}]\n{}", fields.join(", "), language.unwrap_or_default()),
    )
}

fn form(form: &Form, tools: &mut IndexSet<String>) -> String {
    let name = fresh_name("submit_", &form.name, tools);
    let params = form
        .controls
        .iter()
        .map(|control| format!("# params.{} = {}\n", string(control), string(&format!("The {control}."))));
    remark(&format!("A form on {}. A person submits it, unless you add `autosubmit = true`.", form.page))
        + &format!("# [forms.submit_{name}]\n# selector = {}\n", string(&form.selector))
        + &format!("# description = \"Fills in the {} form.\"\n", name.replace('_', " "))
        + &params.collect::<String>()
}

/// The text, and the names of the tools that it suggests.
pub fn write(project: &Project, sources: &[Result<Source, Error>], forms: &[Form]) -> (String, Vec<String>) {
    let mut tools = IndexSet::new();
    let mut blocks = vec![site(project) + PAGES];
    blocks.extend(sources.iter().filter_map(|each| match each {
        Ok(each) => source(each, &mut tools),
        Err(error) => Some(remark(&format!("Passed over: {error}"))),
    }));
    blocks.extend(forms.iter().map(|each| form(each, &mut tools)));
    (blocks.join("\n"), tools.into_iter().collect())
}
