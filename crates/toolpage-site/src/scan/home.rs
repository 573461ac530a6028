//! What the home page says of the whole site.

use toolpage_query::pages::served_path;

use super::{language_of, rewrite};
use crate::Error;
use crate::html::{Head, open};
use crate::output::Disk;

#[derive(Default)]
pub struct Home {
    pub language: Option<String>,
    pub name: Option<String>,
}

impl Home {
    /// From the topmost page, or the one that it sends visitors to.
    pub fn find(disk: &Disk<'_>, files: &[String]) -> Result<Self, Error> {
        let mut candidates: Vec<_> = files.iter().collect();
        candidates.sort_by_key(|file| (file.matches('/').count(), served_path(file).len()));
        let rooted = |path: &str| format!("/{}", served_path(path).trim_end_matches('/'));
        let mut place = 0;
        for _ in 0..candidates.len().min(2) {
            let Some(page) = rewrite::read(disk, candidates.remove(place))? else { break };
            let (source, document) = open(&page.bytes);
            let head = Head::of(&document, &source.text);
            let Some(target) = head.redirect.map(rooted) else {
                let language = language_of(&head).and(head.language).map(|tag| tag.trim().to_owned());
                let name = Some(head.site_name.unwrap_or(&head.title).to_owned());
                return Ok(Self { language, name: name.filter(|name| !name.is_empty()) });
            };
            place = candidates.iter().position(|file| target.ends_with(&rooted(file))).unwrap_or(0);
        }
        Ok(Self::default())
    }
}
