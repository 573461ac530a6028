//! `[site]` and `[pages]`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use indexmap::IndexSet;
use url::Url;

use super::{Fault, Key, shape};
use crate::Error;
use crate::definition::{Pages, Site};

/// Runs a present value through `clean`, which refuses it with `None`.
fn cleaned(
    value: Option<&String>,
    key: Key<'_>,
    clean: fn(&str) -> Option<String>,
    fault: fn(&str) -> Fault,
) -> Result<Option<String>, Error> {
    value.map(|value| clean(value.trim()).ok_or_else(|| key.error(fault(value)))).transpose()
}

pub fn site(site: &shape::Site, key: Key<'_>) -> Result<Site, Error> {
    let mut aliases = IndexSet::new();
    for (path, key) in key.at("aliases").items(&site.aliases) {
        aliases.extend(cleaned(Some(path), key, alias, |path| Fault::Alias(path.into()))?);
    }
    Ok(Site {
        name: site.name.clone().filter(|name| !name.trim().is_empty()),
        description: site.description.trim().to_owned(),
        language: cleaned(site.language.as_ref(), key.at("language"), language, |tag| {
            Fault::Language(tag.into())
        })?,
        base: cleaned(site.base.as_ref(), key.at("base"), base, |base| Fault::Base(base.into()))?,
        aliases: aliases.into_iter().collect(),
        origin_trial: cleaned(site.origin_trial.as_ref(), key.at("origin_trial"), token, |_| Fault::Token)?,
        polyfill: site.polyfill,
        window: site.window,
    })
}

/// A language tag with hyphens.
pub fn language(tag: &str) -> Option<String> {
    let mut parts = tag.split(['-', '_']);
    let primary = parts.next()?;
    let is_tag = (2..=3).contains(&primary.len())
        && primary.bytes().all(|byte| byte.is_ascii_alphabetic())
        && parts.all(|part| {
            (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        });
    is_tag.then(|| tag.replace('_', "-"))
}

/// The path of a URL, or a path with or without its slashes, as `/docs/`.
pub fn base(given: &str) -> Option<String> {
    let url = Url::parse("https://site.invalid/").ok()?.join(given).ok()?;
    if !matches!(url.scheme(), "http" | "https") || given.contains(['?', '#', '\\']) || given.contains("..") {
        return None;
    }
    let folders = url.path_segments()?.filter(|folder| !folder.is_empty());
    Some(folders.fold("/".to_owned(), |path, folder| path + folder + "/"))
}

fn alias(path: &str) -> Option<String> {
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_odd = |c: char| c.is_control() || matches!(c, '\\' | ':' | '?' | '#' | '*');
    let is_file =
        !parts.is_empty() && !parts.contains(&"..") && !path.ends_with('/') && !path.contains(is_odd);
    is_file.then(|| parts.join("/"))
}

fn token(token: &str) -> Option<String> {
    let token: String = token.split_whitespace().collect();
    let is_base64 = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_".contains(&byte));
    (is_base64 && !token.is_empty()).then_some(token)
}

pub fn selector(selector: &str, key: Key<'_>) -> Result<String, Error> {
    match selector.parse::<lol_html::Selector>() {
        Ok(_) => Ok(selector.to_owned()),
        Err(error) => Err(key.error(Fault::Selector(selector.into(), error))),
    }
}

fn exclusions(patterns: &[String], key: Key<'_>) -> Result<GlobSet, Error> {
    let mut set = GlobSetBuilder::new();
    for (pattern, key) in key.items(patterns) {
        let pattern = pattern.replace('\\', "/");
        let pattern = pattern.trim().trim_start_matches("./").trim_matches('/');
        if pattern.is_empty() {
            return Err(key.error(Fault::Empty("exclude")));
        }
        for pattern in [pattern, &format!("{pattern}/**")] {
            let glob = GlobBuilder::new(pattern).literal_separator(true).build();
            set.add(glob.map_err(|error| key.error(Fault::Pattern(error)))?);
        }
    }
    set.build().map_err(|error| key.error(Fault::Pattern(error)))
}

pub fn pages(pages: &shape::Pages, key: Key<'_>) -> Result<Pages, Error> {
    let ignore = key.at("ignore").items(&pages.ignore).map(|(text, key)| selector(text, key));
    Ok(Pages {
        search: pages.search.unwrap_or(true),
        read: pages.read.unwrap_or(true),
        list: pages.list.unwrap_or(true),
        exclude: exclusions(&pages.exclude, key.at("exclude"))?,
        content: pages.content.as_ref().map(|text| selector(text, key.at("content"))).transpose()?,
        ignore: ignore.collect::<Result<_, _>>()?,
        untrusted: pages.untrusted,
    })
}
