//! What a site's `robots.txt` asks of a crawler, by RFC 9309.

#[cfg(test)]
mod properties;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use toolpage_host::Unread;

const AGENT: &str = "toolpage";

#[derive(Debug, Default)]
pub struct Robots {
    /// Patterns, and whether each allows.
    rules: Vec<(String, bool)>,
    pub sitemaps: Vec<String>,
}

/// One spelling of a path or a pattern. Reserved characters stay as written, since `%2F` is not `/`.
fn normalised(text: &str) -> String {
    let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    let (mut normal, mut at) = (String::new(), 0);
    while let Some(&written) = text.as_bytes().get(at) {
        let escape =
            text.get(at..at + 3).filter(|three| written == b'%' && percent_decode_str(three).count() == 1);
        let byte = escape.and_then(|escape| percent_decode_str(escape).next()).unwrap_or(written);
        if is_unreserved(byte) || (escape.is_none() && b":/?#[]@!$&()*+,;=".contains(&byte)) {
            normal.push(byte.into());
        } else {
            normal += percent_encode_byte(byte);
        }
        at += escape.map_or(1, str::len);
    }
    normal
}

/// `*` stands for anything, and a last `$` for the end.
fn matches(pattern: &str, path: &str) -> bool {
    let (pattern, is_anchored) = pattern.strip_suffix('$').map_or((pattern, false), |rest| (rest, true));
    let mut parts = pattern.split('*');
    let Some(rest) = path.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let last = if is_anchored { parts.next_back() } else { None };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| last.map_or(!is_anchored || rest.is_empty(), |last| rest.ends_with(last)))
}

impl Robots {
    pub fn fetched(file: Result<Vec<u8>, Unread>) -> Self {
        match file {
            Ok(bytes) | Err(Unread::Cut(bytes)) => Self::read(&encoding_rs::UTF_8.decode(&bytes).0),
            Err(Unread::Missing) => Self::default(),
            Err(Unread::Unreachable) => Self::read("User-agent: *\nDisallow: /"),
        }
    }

    pub fn read(text: &str) -> Self {
        let (mut ours, mut anyones, mut sitemaps) = (None::<Vec<_>>, Vec::new(), Vec::new());
        let (mut is_for_us, mut is_for_anyone, mut has_rules) = (false, false, false);
        for (key, value) in
            text.split(['\n', '\r']).filter_map(|line| line.split('#').next()?.split_once(':'))
        {
            match (&*key.trim().to_ascii_lowercase(), value.trim()) {
                ("sitemap", url) => sitemaps.push(url.to_owned()),
                ("user-agent", agent) => {
                    if std::mem::take(&mut has_rules) {
                        (is_for_us, is_for_anyone) = (false, false);
                    }
                    is_for_anyone |= agent == "*";
                    if agent
                        .split(['/', ' '])
                        .next()
                        .is_some_and(|product| product.eq_ignore_ascii_case(AGENT))
                    {
                        is_for_us = true;
                        ours.get_or_insert_default();
                    }
                }
                (verb @ ("allow" | "disallow"), pattern) => {
                    has_rules = true;
                    let rule = (!pattern.is_empty()).then(|| (normalised(pattern), verb == "allow"));
                    match &mut ours {
                        Some(ours) if is_for_us => ours.extend(rule),
                        _ if is_for_anyone => anyones.extend(rule),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Self { rules: ours.unwrap_or(anyones), sitemaps }
    }

    /// The longest pattern that matches decides, and in a tie the one that allows.
    pub fn allows(&self, path_and_query: &str) -> bool {
        let path = normalised(path_and_query);
        let matching = self.rules.iter().filter(|(pattern, _)| matches(pattern, &path));
        matching.map(|(pattern, allows)| (pattern.len(), *allows)).max().is_none_or(|(_, allows)| allows)
    }
}

#[test]
fn follows_the_most_exact_rule_of_the_most_exact_group() {
    let anyone = "User-agent: other\nDisallow: /\n\nUser-agent: a\nUSER-AGENT: *\nDisallow: /in # no\nAllow: /in/open\nDisallow: /*.cgi$\nDisallow: /x$\n";
    for (text, path, expected) in [
        (anyone, "/", true),
        (anyone, "/in/a", false),
        (anyone, "/in/open/a", true),
        (anyone, "/a.cgi/b.cgi", false),
        (anyone, "/a.cgi?b", true),
        (anyone, "/x", false),
        (anyone, "/xy", true),
        ("User-agent: *\nDisallow: /\nUser-agent: Toolpage\nDisallow:", "/a", true),
        ("User-agent: *\nDisallow: /\nUser-agent: Toolpage", "/a", true),
        ("User-agent: Toolpage/1.0\rDisallow: /a\r", "/a", false),
        ("User-agent: toolpage-other\nDisallow: /", "/a", true),
        ("User-agent: *\nDisallow: /café", "/caf%c3%A9/menu", false),
        ("User-agent: *\nDisallow: /%7Eada", "/~ada", false),
        ("User-agent: *\nDisallow: /a%2Fb", "/a/b", true),
    ] {
        assert_eq!(Robots::read(text).allows(path), expected, "{path}");
    }
}

#[test]
fn a_file_that_cannot_be_reached_forbids_all_and_a_long_one_counts_as_far_as_it_is_read() {
    let start = b"User-agent: *\nDisallow: /in\n#".to_vec();
    for (unread, expected) in [
        (Unread::Missing, [true, true]),
        (Unread::Unreachable, [false, false]),
        (Unread::Cut(start), [false, true]),
    ] {
        let robots = Robots::fetched(Err(unread));
        assert_eq!(["/in", "/out"].map(|path| robots.allows(path)), expected);
    }
}
