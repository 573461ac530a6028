//! The source expressions in which Content Security Policy and Permissions Policy both name origins.

use url::Url;

/// Such as `https:`, `*.a.example` or `https://a.example:*/path/`, in lower case. The two policies differ on what a
/// scheme and a path mean, so those are left to them.
pub(crate) struct Source<'a> {
    pub scheme: Option<&'a str>,
    pub path: &'a str,
    host: &'a str,
    port: Option<&'a str>,
}

impl<'a> Source<'a> {
    pub fn read(text: &'a str) -> Self {
        if let Some(scheme) = text.strip_suffix(':') {
            return Self { scheme: Some(scheme), path: "", host: "*", port: Some("*") };
        }
        let (scheme, rest) =
            text.split_once("://").map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let with_port = authority.rsplit_once(':').filter(|_| !authority.ends_with(']'));
        let (host, port) = with_port.map_or((authority, None), |(host, port)| (host, Some(port)));
        Self { scheme, path, host, port }
    }

    /// Whether every host will do.
    pub fn has_any_host(&self) -> bool {
        self.host == "*"
    }

    /// Whether it names the host and the port of `url`.
    pub fn names_server_of(&self, url: &Url) -> bool {
        let is_host = |host: &str| match self.host.strip_prefix('*') {
            Some(parent) => parent.is_empty() || (parent.starts_with('.') && host.ends_with(parent)),
            None => host == self.host,
        };
        let is_port = |port: &str| {
            port == "*" || port.parse().is_ok_and(|port| url.port_or_known_default() == Some(port))
        };
        url.host_str().is_some_and(is_host) && self.port.map_or(url.port().is_none(), is_port)
    }
}
