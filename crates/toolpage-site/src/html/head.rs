//! What a page says of itself.

use encoding_rs::Encoding;

use super::{Document, Tag};

#[derive(Default)]
pub struct Head<'a> {
    pub language: Option<&'a str>,
    pub title: String,
    pub site_name: Option<&'a str>,
    pub base: Option<&'a str>,
    /// Where it sends its visitors on to.
    pub redirect: Option<&'a str>,
    pub is_noindex: bool,
    pub security_policies: Vec<&'a str>,
}

/// After a longer wait than this, a page is meant to be read first.
const LONGEST_REDIRECT_SECONDS: f32 = 10.0;

fn redirect(refresh: &str) -> Option<&str> {
    let (seconds, target) = refresh.split_once([';', ','])?;
    let target = target.trim();
    let named = target.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"));
    let target = named.map_or(target, |(_, url)| url).trim().trim_matches(['"', '\'']);
    let is_soon = seconds.trim().parse().is_ok_and(|seconds: f32| seconds <= LONGEST_REDIRECT_SECONDS);
    (is_soon && !target.is_empty()).then_some(target)
}

fn declared_encoding(label: &str) -> Option<&'static Encoding> {
    // A declaration that can be read as ASCII cannot truly mean UTF-16, and browsers take it as UTF-8.
    Encoding::for_label_no_replacement(label.trim_matches([' ', ';', '"', '\'']).as_bytes())
        .map(Encoding::output_encoding)
}

impl<'a> Head<'a> {
    /// The encoding that a page declares.
    pub fn encoding(document: &Document) -> Option<&'static Encoding> {
        document.root().descendants().filter(|element| element.tag() == Tag::Meta).find_map(|meta| {
            let in_type = meta.attribute("content").filter(|_| meta.has("http-equiv", "content-type"));
            declared_encoding(meta.attribute("charset").or_else(|| Some(in_type?.rsplit_once('=')?.1))?)
        })
    }

    pub fn of(document: &'a Document) -> Self {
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
                _ if element.has("http-equiv", "refresh") => head.redirect = redirect(content),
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
        head
    }
}
