//! Web addresses as people type them, and the rules on where a page may come from.

use std::net::IpAddr;

use url::{Host, Url};

use crate::text::{clip, quote};

/// An address that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    /// It is not an http or https URL.
    #[error("{} is not a web address. Give an http or https URL, such as https://example.com/ or localhost:3000.", quote(&clip(.0, 200)))]
    NotWeb(String),
    /// It names more than an origin.
    #[error("{} is not an origin. Give a scheme, host and port only, such as https://example.com.", quote(.0))]
    NotOrigin(String),
    /// It is not `ORIGIN=TOOL`.
    #[error("{} is not a standing approval. Write ORIGIN=TOOL, such as https://shop.example=checkout.", quote(.0))]
    Grant(String),
    /// It points into the link-local range.
    #[error("{0} is a link-local address, where cloud machines keep their credentials, so it is refused.")]
    LinkLocal(String),
    /// The policy lists other origins.
    #[error("{0} is not an allowed origin. A person can allow it with --allow-origin.")]
    NotAllowed(String),
    /// It has the inspector's port.
    #[error("{0} has the port of Toolpage's inspector, which is for a person alone, so it is refused.")]
    Inspector(String),
}

/// Reads an http or https URL. Without a scheme, local names and IP addresses get http and the rest https.
pub fn parse_web(text: &str) -> Result<Url, AddressError> {
    let text = text.trim();
    let refuse = || AddressError::NotWeb(text.to_owned());
    if let Ok(url) = Url::parse(text)
        && matches!(url.scheme(), "http" | "https")
    {
        return Ok(url);
    }
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    if authority.starts_with('.')
        || authority.ends_with(':')
        || authority.contains(['@', '\\'])
        || authority.is_empty()
    {
        return Err(refuse());
    }
    let plain = Url::parse(&format!("http://{text}")).map_err(|_| refuse())?;
    match plain.host() {
        Some(Host::Domain(name)) if name == "localhost" || name.ends_with(".localhost") => Ok(plain),
        Some(Host::Domain(name)) if !name.contains('.') => {
            if authority.contains(':') {
                Ok(plain)
            } else {
                Err(refuse())
            }
        }
        Some(Host::Domain(name)) if name.ends_with(".html") || name.ends_with(".htm") => Err(refuse()),
        Some(Host::Domain(_)) => Url::parse(&format!("https://{text}")).map_err(|_| refuse()),
        Some(Host::Ipv4(_)) if !authority.contains('.') => Err(refuse()),
        _ => Ok(plain),
    }
}

/// Reads an origin, in the form that [`origin_of`] gives.
pub fn parse_origin(text: &str) -> Result<String, AddressError> {
    let url =
        parse_web(text).ok().filter(|url| url.path() == "/" && url.query().is_none() && !text.contains('*'));
    url.map(|url| origin_of(&url)).ok_or_else(|| AddressError::NotOrigin(text.to_owned()))
}

/// The origin of `url` as a browser writes it.
pub fn origin_of(url: &Url) -> String {
    if url.scheme() == "file" { "file://".to_owned() } else { url.origin().ascii_serialization() }
}

/// Whether `url` names a link-local address outright.
pub fn is_link_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => is_link_local_ip(ip.into()),
        Some(Host::Ipv6(ip)) => is_link_local_ip(ip.into()),
        _ => false,
    }
}

/// Whether `url` names this machine's loopback outright. A connection to `0.0.0.0` goes there too.
pub fn names_loopback(url: &Url) -> bool {
    let leads_there = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
    match url.host() {
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Some(Host::Ipv4(ip)) => leads_there(ip.into()),
        Some(Host::Ipv6(ip)) => leads_there(ip.to_canonical()),
        None => false,
    }
}

/// Whether `ip` is link-local, in either family or as IPv4 mapped into IPv6.
pub fn is_link_local_ip(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_loopback_in_each_spelling() {
        let check = |hosts: &str, expected: bool| {
            for host in hosts.split(' ') {
                let url = Url::parse(&format!("http://{host}:4000/")).unwrap();
                assert_eq!(names_loopback(&url), expected, "{host}");
            }
        };
        check("127.0.0.1 127.1 2130706433 0 [::] [::1] [::ffff:127.0.0.1] LOCALHOST. a.localhost", true);
        check("example.com localhost.example.com notlocalhost 192.0.2.1 [2001:db8::1]", false);
    }

    #[test]
    fn completes_addresses_as_people_type_them() {
        for (typed, expected) in [
            ("localhost:3000", "http://localhost:3000/"),
            ("shop.localhost/a?b", "http://shop.localhost/a?b"),
            ("127.0.0.1:80/x.html", "http://127.0.0.1/x.html"),
            ("[::1]:8080", "http://[::1]:8080/"),
            ("devbox:8080", "http://devbox:8080/"),
            (" example.com ", "https://example.com/"),
            ("example.com:8443/a", "https://example.com:8443/a"),
            ("HTTP://Example.com", "http://example.com/"),
        ] {
            assert_eq!(parse_web(typed).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn refuses_what_is_not_a_web_address() {
        let schemes = [
            "file:///etc/passwd",
            "javascript:alert(1)",
            "chrome://settings",
            "data:text/html,x",
            "about:blank",
        ];
        let paths =
            ["", "/etc/passwd", "./site", "../a.b", "site", "dist/index.html", "index.html", "C:\\site", "7"];
        for typed in schemes.into_iter().chain(paths).chain(["view-source:http://a.b", "mailto:a@b.c"]) {
            assert!(parse_web(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn knows_link_local_addresses_in_every_spelling() {
        let is = |host| is_link_local(&Url::parse(&format!("http://{host}/")).unwrap());
        for host in
            ["169.254.0.9", "0xa9fe0009", "2851995657", "0251.0376.0.9", "[fe80::1]", "[::ffff:169.254.0.9]"]
        {
            assert!(is(host), "{host}");
        }
        for host in ["127.0.0.1", "169.253.0.1", "[::1]", "example.com"] {
            assert!(!is(host), "{host}");
        }
    }

    #[test]
    fn an_origin_has_no_path_or_wildcard() {
        assert_eq!(parse_origin("https://a.example:443/").unwrap(), "https://a.example");
        assert!(parse_origin("https://a.example/shop").is_err());
        assert!(parse_origin("https://*.example").is_err());
    }
}
