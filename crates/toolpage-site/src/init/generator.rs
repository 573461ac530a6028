//! Which generator a project uses, and what that generator's own config says of the site.

use std::path::Path;

use serde_json::Value;

use crate::config;
use crate::sources::{self, CsvOptions, Text, field};

struct Generator {
    name: &'static str,
    /// Its config files, or the start of their names where that ends with a dot.
    configs: &'static [&'static str],
    /// What the config has to mention, where another generator uses the same file name.
    mentions: &'static str,
    output: &'static str,
    /// The key that moves the output.
    output_key: &'static str,
}

const fn generator(
    name: &'static str,
    configs: &'static [&'static str],
    mentions: &'static str,
    (output, output_key): (&'static str, &'static str),
) -> Generator {
    Generator { name, configs, mentions, output, output_key }
}

const GENERATORS: [Generator; 12] = [
    generator("Astro", &["astro.config."], "", ("dist", "outDir")),
    generator("Zola", &["zola.toml", "config.toml"], "base_url", ("public", "output_dir")),
    generator("Hugo", &["hugo.", "config/_default/hugo."], "", ("public", "publishDir")),
    generator("Hugo", &["config.", "config/_default/config."], "baseurl", ("public", "publishDir")),
    generator("Hexo", &["_config.yml"], "public_dir", ("public", "public_dir")),
    generator("Jekyll", &["_config."], "", ("_site", "destination")),
    generator("mdBook", &["book.toml"], "", ("book", "build.build-dir")),
    generator("MkDocs", &["mkdocs."], "", ("site", "site_dir")),
    generator("Eleventy", &["eleventy.config.", ".eleventy."], "", ("_site", "output")),
    generator("Docusaurus", &["docusaurus.config."], "", ("build", "outDir")),
    generator("VitePress", &[".vitepress/config."], "", (".vitepress/dist", "outDir")),
    generator("Next.js", &["next.config."], "", ("out", "distDir")),
];
const CONFIG_KINDS: [&str; 10] = ["", "toml", "yaml", "yml", "json", "js", "mjs", "cjs", "ts", "mts"];
const PLAIN_OUTPUTS: [&str; 8] = ["dist", "_site", "site", "public", "build", "out", "www", "docs"];
const NAME_KEYS: [&str; 3] = ["title", "site_name", "book.title"];
const BASE_KEYS: [&str; 6] =
    ["base", "baseUrl", "basePath", "pathPrefix", "site_url", "output.html.site-url"];

#[derive(Default)]
pub struct Project {
    pub generator: Option<&'static str>,
    pub output: String,
    pub name: Option<String>,
    pub base: Option<String>,
}

/// A generator's config. One that is a program has no values, and is searched as text.
struct Settings {
    text: Text,
    values: Option<Value>,
}

impl Settings {
    fn read(path: &Path) -> Option<Self> {
        let values = sources::document(path, &CsvOptions::default(), &mut Vec::new()).ok();
        Some(Self { text: Text::read(path).ok()?, values })
    }

    fn get(&self, key: &str) -> Option<String> {
        if let Some(values) = &self.values {
            return Some(field::values(values, key).first()?.as_str()?.to_owned());
        }
        let lines = self.text.all().lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
        lines.flat_map(|line| line.match_indices(key).map(move |(at, _)| line.split_at(at))).find_map(
            |(before, rest)| {
                let value = rest[key.len()..].strip_prefix(':')?.trim_start();
                let quote = value.chars().next().filter(|c| matches!(c, '"' | '\''))?;
                let (value, _) = value[1..].split_once(quote)?;
                (!before.ends_with(char::is_alphanumeric)).then(|| value.to_owned())
            },
        )
    }
}

impl Project {
    pub fn survey(folder: &Path) -> Self {
        GENERATORS.iter().find_map(|generator| Self::made_by(generator, folder)).unwrap_or_else(|| {
            let output =
                PLAIN_OUTPUTS.into_iter().find(|name| folder.join(name).join("index.html").is_file());
            Self { output: output.unwrap_or(".").to_owned(), ..Self::default() }
        })
    }

    fn made_by(generator: &Generator, folder: &Path) -> Option<Self> {
        let names =
            generator.configs.iter().flat_map(|start| CONFIG_KINDS.map(|kind| format!("{start}{kind}")));
        let mut configs = names.filter_map(|name| Settings::read(&folder.join(name)));
        let settings =
            configs.find(|settings| settings.text.all().to_lowercase().contains(generator.mentions))?;
        let output = settings.get(generator.output_key).unwrap_or_else(|| generator.output.to_owned());
        let base = BASE_KEYS.into_iter().find_map(|key| config::base(&settings.get(key)?));
        Some(Self {
            generator: Some(generator.name),
            output: output.trim_start_matches("./").trim_end_matches('/').to_owned(),
            name: NAME_KEYS.into_iter().find_map(|key| settings.get(key)),
            base: base.filter(|base| base != "/"),
        })
    }
}
