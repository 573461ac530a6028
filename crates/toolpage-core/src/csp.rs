//! What in a Content Security Policy would stop the tools that `build` adds.

use url::Url;

use crate::source::Source;

/// A directive that has to allow more.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// The site's own scripts may not load.
    #[error("The Content Security Policy blocks the script that registers the tools. Add 'self' to {0}.")]
    Loader(&'static str),
    /// Only scripts with a nonce or hash may.
    #[error(
        "The Content Security Policy blocks the script that registers the tools. Take 'strict-dynamic' out of {0}, and add 'self'."
    )]
    StrictDynamic(&'static str),
    /// WebAssembly may not be compiled.
    #[error(
        "The Content Security Policy blocks the engine, which is WebAssembly. Add 'wasm-unsafe-eval' to {0}."
    )]
    Engine(&'static str),
    /// The site's own files may not be fetched.
    #[error("The Content Security Policy blocks fetching the site's data. Add 'self' to {0}.")]
    Data(&'static str),
}

/// The first of `names` that the policy has, with its sources. Later ones are the fallbacks.
fn directive<'a>(policy: &'a str, names: &[&'static str]) -> Option<(&'static str, Vec<&'a str>)> {
    names.iter().find_map(|name| {
        let mut directives = policy.split(';').map(str::split_ascii_whitespace);
        directives.find_map(|mut words| (words.next()? == *name).then(|| (*name, words.collect())))
    })
}

fn allows_site(source: &str, site: Option<&Url>) -> bool {
    if matches!(source, "'self'" | "*") {
        return true;
    }
    let source = Source::read(source);
    let own_scheme = site.map_or("https", Url::scheme);
    // The files are in `toolpage/` at the site's root, which is some folder above the page.
    let is_above_page = |site: &Url| site.path().to_ascii_lowercase().starts_with(source.path);
    let has_files = matches!(source.path, "" | "/")
        || source.path.contains("/toolpage/")
        || (source.path.ends_with('/') && site.is_some_and(is_above_page));
    source.scheme.is_none_or(|scheme| scheme == own_scheme || scheme == "http")
        && site.map_or(source.has_any_host(), |site| source.names_server_of(site))
        && has_files
}

/// The obstacles in a header or `<meta>`. Without the `site`'s address, no named host is taken to be its own.
pub fn obstacles(policies: &str, site: Option<&Url>) -> Vec<Obstacle> {
    let mut found = Vec::new();
    for policy in policies.to_ascii_lowercase().split(',') {
        let is_closed = |sources: &[&str]| !sources.iter().any(|source| allows_site(source, site));
        match directive(policy, &["script-src-elem", "script-src", "default-src"]) {
            Some((name, sources)) if sources.contains(&"'strict-dynamic'") => {
                found.push(Obstacle::StrictDynamic(name))
            }
            Some((name, sources)) if is_closed(&sources) => found.push(Obstacle::Loader(name)),
            _ => {}
        }
        let compiles = |source: &&str| matches!(*source, "'wasm-unsafe-eval'" | "'unsafe-eval'");
        let scripts = directive(policy, &["script-src", "default-src"]);
        found.extend(
            scripts
                .filter(|(_, sources)| !sources.iter().any(compiles))
                .map(|(name, _)| Obstacle::Engine(name)),
        );
        let connections = directive(policy, &["connect-src", "default-src"]);
        found.extend(
            connections.filter(|(_, sources)| is_closed(sources)).map(|(name, _)| Obstacle::Data(name)),
        );
    }
    found
}

#[cfg(test)]
mod tests {
    use super::Obstacle::*;
    use super::*;

    #[test]
    fn names_the_directive_to_change() {
        let site = Url::parse("https://docs.site.example/").unwrap();
        for (policy, expected) in [
            ("img-src 'none'; frame-ancestors 'none'", vec![]),
            ("default-src 'self'", vec![Engine("default-src")]),
            ("Script-Src 'SELF' 'wasm-unsafe-eval'", vec![]),
            ("default-src 'none'; script-src *.site.example 'unsafe-eval'", vec![Data("default-src")]),
            ("script-src https://cdn.example 'unsafe-eval'", vec![Loader("script-src")]),
            ("script-src 'self' 'strict-dynamic' 'wasm-unsafe-eval'", vec![StrictDynamic("script-src")]),
            ("img-src *, connect-src https://api.example", vec![Data("connect-src")]),
        ] {
            assert_eq!(obstacles(policy, Some(&site)), expected, "{policy}");
        }
    }

    #[test]
    fn a_source_has_to_fit_in_scheme_host_port_and_path() {
        let check = |site: Option<&str>, sources: &str, is_allowed: bool| {
            let site = site.map(|site| Url::parse(site).unwrap());
            for source in sources.split(' ') {
                let found = obstacles(&format!("connect-src {source}"), site.as_ref());
                assert_eq!(found.is_empty(), is_allowed, "{source}");
            }
        };
        let secure = Some("https://a.example/docs/page");
        check(
            secure,
            "http: http://a.example a.example:443 a.example:* https://* a.example/docs/ a.example/toolpage/",
            true,
        );
        check(
            secure,
            "wss://a.example a.example:8443 a.example/js/ a.example/docs *a.example *.a.example data:",
            false,
        );
        let local = Some("http://localhost:3000/");
        check(local, "* http: localhost:3000 http://localhost:*", true);
        check(local, "https: localhost https://localhost:3000", false);
        check(None, "https: https://*", true);
        check(None, "a.example blob: 'none'", false);
    }
}
