//! What a page's HTML says before any script has run.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use serde::Serialize;

use super::links::leads_to_manifest;
use crate::names::is_tool_name;
use crate::text::clip;

const READ_TAGS: [&str; 6] = ["html", "base", "link", "meta", "form", "template"];
const MOST_LINKS: usize = 16;
const MOST_FORMS: usize = 200;
const LONGEST_ATTRIBUTE: usize = 4_000;

/// The parts of a page that bear on its tools.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Markup {
    /// The root element's `lang`.
    pub language: Option<String>,
    /// The `href` of its `<base>`.
    pub base: Option<String>,
    /// Where it sends its visitors at once, if it is a redirect stub.
    pub redirect: Option<String>,
    /// The `href` of each link to a manifest.
    pub links: Vec<String>,
    /// Its annotated forms.
    pub forms: Vec<FormTool>,
}

/// A form with a `toolname`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FormTool {
    /// The tool's name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// It has `toolautosubmit`.
    pub submits_itself: bool,
}

struct Tag {
    name: &'static str,
    attributes: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Tag {
    fn get(&self, name: &str) -> Option<String> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name.as_bytes())?;
        Some(clip(&String::from_utf8_lossy(value), LONGEST_ATTRIBUTE).into_owned())
    }
}

/// Whether a body is markup, whatever its media type says. No JSON and no zlib stream starts with `<`.
pub fn is_html(body: &[u8]) -> bool {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii_start().starts_with(b"<")
}

/// The address in a refresh such as `0; url=/en/`, if it does not wait.
fn immediate_target(content: &str) -> Option<String> {
    let (delay, target) =
        content.trim_ascii().split_once(|c: char| matches!(c, ';' | ',') || c.is_ascii_whitespace())?;
    let target = target.trim_ascii_start().trim_start_matches([';', ',']);
    let named = target.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"));
    let target = named.map_or(target, |(_, target)| target).trim();
    let quote = target.chars().next().filter(|c| matches!(c, '\'' | '"'));
    let target = quote.and_then(|quote| target.split(quote).nth(1)).unwrap_or(target);
    // A browser drops the fraction of a second.
    let is_immediate = delay.parse::<f64>().is_ok_and(|seconds| (0.0..1.0).contains(&seconds));
    (is_immediate && !target.is_empty()).then(|| target.to_owned())
}

impl Markup {
    /// Reads HTML, which may be cut short.
    pub fn read(html: &[u8]) -> Self {
        let (mut markup, mut tag, mut templates) = (Self::default(), None::<Tag>, 0_usize);
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
            match (event, &mut tag) {
                (CallbackEvent::OpenStartTag { name }, _) => {
                    let name = READ_TAGS.into_iter().find(|read| read.as_bytes() == name);
                    tag = name.map(|name| Tag { name, attributes: Vec::new() });
                }
                (CallbackEvent::AttributeName { name }, Some(tag)) => {
                    tag.attributes.push((name.to_vec(), Vec::new()));
                }
                (CallbackEvent::AttributeValue { value }, Some(tag)) => {
                    tag.attributes.last_mut()?.1.extend(value);
                }
                (CallbackEvent::CloseStartTag { .. }, _) => match tag.take()? {
                    Tag { name: "template", .. } => templates += 1,
                    tag if templates == 0 => markup.take(&tag),
                    _ => {}
                },
                (CallbackEvent::EndTag { name: b"template" }, _) => templates = templates.saturating_sub(1),
                _ => {}
            }
            None::<()>
        });
        emitter.naively_switch_states(true);
        Tokenizer::new_with_emitter(html, emitter).for_each(drop);
        markup
    }

    fn take(&mut self, tag: &Tag) {
        let has = |name, is_wanted: fn(&str) -> bool| tag.get(name).is_some_and(|value| is_wanted(&value));
        match tag.name {
            "html" if self.language.is_none() => self.language = tag.get("lang"),
            "base" if self.base.is_none() => self.base = tag.get("href"),
            "meta" if self.redirect.is_none() && has("http-equiv", |v| v.eq_ignore_ascii_case("refresh")) => {
                self.redirect = tag.get("content").as_deref().and_then(immediate_target);
            }
            "link" if self.links.len() < MOST_LINKS && has("rel", leads_to_manifest) => {
                self.links.extend(tag.get("href"));
            }
            "form" if self.forms.len() < MOST_FORMS && has("toolname", is_tool_name) => {
                self.forms.push(FormTool {
                    name: tag.get("toolname").unwrap_or_default(),
                    description: tag.get("tooldescription").unwrap_or_default(),
                    submits_itself: tag.get("toolautosubmit").is_some(),
                });
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_only_what_a_browser_would() {
        let markup = Markup::read(
            br#"<HTML LANG=es-ES><base href=/docs/><LINK href="m.json?a&amp;b" REL="alternate mcp-manifest">
            <link rel=stylesheet href=s.css><!-- <link rel=webmcp href=comment> -->
            <script>"<form toolname=script>"</script><textarea><form toolname=text></textarea>
            <template><template></template><form toolname=template></form></template>
            <form toolname="not a name"></form><form toolautosubmit toolname=find tooldescription="A &amp; B">"#,
        );
        let form = FormTool { name: "find".into(), description: "A & B".into(), submits_itself: true };
        let expected = Markup {
            language: Some("es-ES".into()),
            base: Some("/docs/".into()),
            redirect: None,
            links: vec!["m.json?a&b".into()],
            forms: vec![form],
        };
        assert_eq!(markup, expected);
    }

    #[test]
    fn a_redirect_is_a_refresh_that_does_not_wait() {
        for (content, expected) in [
            ("0;url=/en/", Some("/en/")),
            ("0; URL='a?b=c'", Some("a?b=c")),
            ("0 url=/en/", Some("/en/")),
            ("0.5 ; url = '/en/' ignored", Some("/en/")),
            ("0,/it's'", Some("/it's'")),
            ("5;url=/en/", None),
            ("0", None),
        ] {
            let html = format!(r#"<meta http-equiv=Refresh content="{content}">"#);
            assert_eq!(Markup::read(html.as_bytes()).redirect.as_deref(), expected);
        }
    }
}
