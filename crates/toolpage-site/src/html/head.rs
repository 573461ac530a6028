//! What a page says of itself.

use super::{Document, Tag, redirect};

#[derive(Default)]
pub struct Head<'a> {
    pub language: Option<&'a str>,
    pub title: String,
    pub site_name: Option<&'a str>,
    pub base: Option<&'a str>,
    /// Where it sends its visitors on to. Empty if a script works that out.
    pub redirect: Option<&'a str>,
    /// Only its scripts suggest that it does.
    pub may_stay: bool,
    pub is_noindex: bool,
    pub security_policies: Vec<&'a str>,
}

impl<'a> Head<'a> {
    pub fn of(document: &'a Document, source: &'a str) -> Self {
        let mut head = Self::default();
        let tells = |tag| matches!(tag, Tag::Frame | Tag::Title | Tag::Meta | Tag::Base);
        for element in document.root().outermost(|element| tells(element.tag())) {
            let content = element.attribute("content").unwrap_or_default();
            match element.tag() {
                Tag::Frame => {
                    let language = element.attribute("lang").or(element.attribute("xml:lang"));
                    head.language = head.language.or(language.filter(|tag| !tag.trim().is_empty()));
                }
                Tag::Title if head.title.is_empty() => {
                    let text: String = element.children().map(|text| text.text()).collect();
                    head.title = text.split_whitespace().collect::<Vec<_>>().join(" ");
                }
                Tag::Base => head.base = head.base.or(element.attribute("href")),
                _ if element.has("http-equiv", "refresh") => head.redirect = redirect::by_refresh(content),
                _ if element.has("http-equiv", "content-security-policy") => {
                    head.security_policies.push(content)
                }
                _ if element.has("property", "og:site_name") => head.site_name = Some(content),
                _ if element.has("name", "robots") => {
                    let is_refusal =
                        |word: &str| ["noindex", "none"].iter().any(|each| word.eq_ignore_ascii_case(each));
                    head.is_noindex |= content.split([',', ' ']).any(is_refusal);
                }
                _ => {}
            }
        }
        if head.redirect.is_none() {
            head.redirect = redirect::by_script(document, source);
            head.may_stay = head.redirect.is_some();
        }
        head
    }
}
