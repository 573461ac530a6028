//! Permissions Policy for the feature `tools`, for browsers that do not know it themselves.

use sfv::{BareItem, Dictionary, ListEntry, Parser};
use url::Url;

use crate::address::origin_of;
use crate::source::Source;

const FEATURE: &str = "tools";

/// A document, and its `Permissions-Policy` header.
#[derive(Debug, Clone, Copy)]
pub struct Document<'a> {
    /// Its origin, or `null`.
    pub origin: &'a str,
    /// Several headers are joined by commas.
    pub header: Option<&'a str>,
}

/// The element that holds a frame.
#[derive(Debug, Clone, Default)]
pub struct Container {
    /// Its `allow` attribute.
    pub allow: String,
    /// Its `src` attribute.
    pub source: String,
}

/// Whether a header's `listed` names `origin`. As in Chromium, the scheme has to be the same and a path is ignored.
fn names(listed: &str, origin: &str) -> bool {
    let listed = listed.to_ascii_lowercase();
    let source = Source::read(&listed);
    listed == "*"
        || Url::parse(origin)
            .is_ok_and(|url| source.scheme == Some(url.scheme()) && source.names_server_of(&url))
}

impl Document<'_> {
    /// Whether its header lets `origin` have tools. A header that is malformed, or silent on them, forbids nothing.
    pub fn header_allows(&self, origin: &str) -> bool {
        let policy = self.header.and_then(|header| Parser::new(header).parse::<Dictionary>().ok());
        let is_origin = |item: &BareItem| match item {
            BareItem::Token(token) => {
                token.as_str() == "*" || (token.as_str() == "self" && origin == self.origin)
            }
            BareItem::String(listed) => names(listed.as_str(), origin),
            _ => false,
        };
        match policy.as_ref().and_then(|policy| policy.get(FEATURE)) {
            None => true,
            Some(ListEntry::Item(item)) => is_origin(&item.bare_item),
            Some(ListEntry::InnerList(list)) => list.items.iter().any(|item| is_origin(&item.bare_item)),
        }
    }

    /// Whether this document, which has tools itself and is at `url`, passes them on to a frame of `origin`.
    pub fn delegates(&self, url: &str, container: &Container, origin: &str) -> bool {
        let is_self = origin == self.origin && origin != "null";
        let is_source = || {
            let source = Url::parse(url).and_then(|base| base.join(&container.source));
            let is_its_origin =
                |source: Url| if source.scheme() == "about" { is_self } else { origin_of(&source) == origin };
            origin == "null" || source.is_ok_and(is_its_origin)
        };
        let is_origin = |listed: &str| match &*listed.to_ascii_lowercase() {
            "'self'" => is_self,
            "'src'" => is_source(),
            "*" => true,
            // Unlike the header, the attribute has no wildcard for a part of an origin.
            listed => origin != "null" && Url::parse(listed).is_ok_and(|listed| origin_of(&listed) == origin),
        };
        let mut directives = container
            .allow
            .split(';')
            .map(|directive| directive.split_ascii_whitespace().collect::<Vec<_>>());
        let is_allowed = match directives.find(|words| words.first() == Some(&FEATURE)).as_deref() {
            None | Some([]) => is_self,
            Some([_]) => is_source(),
            Some([_, listed @ ..]) => listed.iter().any(|listed| is_origin(listed)),
        };
        is_allowed && self.header_allows(origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: &str = "https://a.example";
    const B: &str = "https://shop.b.example";

    #[test]
    fn a_header_names_who_may_have_tools() {
        for (header, a, b) in [
            ("camera=()", true, true),
            ("camera=(), tools=()", false, false),
            ("tools=(self)", true, false),
            ("tools=self", true, false),
            ("tools=*", true, true),
            (r#"tools=("https://shop.b.example/path")"#, false, true),
            (r#"tools=(self "https://*.b.example")"#, true, true),
            (r#"tools=("https://*.shop.b.example" "http://*.b.example")"#, false, false),
            (r#"tools=("https:")"#, true, true),
            (r#"tools=("https://*")"#, true, true),
            (r#"tools=("HTTPS://shop.b.example:*")"#, false, true),
            (r#"tools=("shop.b.example" "https://shop.b.example:8443")"#, false, false),
            ("tools=?1", false, false),
            ("tools=(", true, true),
        ] {
            let document = Document { origin: A, header: Some(header) };
            assert_eq!((document.header_allows(A), document.header_allows(B)), (a, b), "{header}");
        }
    }

    #[test]
    fn a_frame_of_another_origin_needs_the_attribute_and_the_header() {
        for (header, allow, source, origin, expected) in [
            (None, "", "/inner", A, true),
            (None, "", B, B, false),
            (None, "camera; tools", B, B, true),
            (None, "tools", "/redirects-away", B, false),
            (None, "tools *", "/redirects-away", B, true),
            (None, "tools 'none'", "/inner", A, false),
            (None, "toolshed", B, B, false),
            (None, "tools", "about:blank", A, true),
            (None, "tools https://*.b.example", B, B, false),
            (None, "tools 'none'; tools *", B, B, false),
            (Some("tools=(self)"), "tools", B, B, false),
        ] {
            let container = Container { allow: allow.to_owned(), source: source.to_owned() };
            assert_eq!(
                Document { origin: A, header }.delegates(A, &container, origin),
                expected,
                "{header:?} {allow}"
            );
        }
    }
}
