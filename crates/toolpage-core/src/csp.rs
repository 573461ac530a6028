//! What in a Content Security Policy would stop the tools that `build` adds.

use url::Url;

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
    let host = source
        .split_once("://")
        .map_or(source, |(_, rest)| rest)
        .split(['/', ':'])
        .next()
        .unwrap_or_default();
    let is_own =
        |own: &str| own == host || host.strip_prefix('*').is_some_and(|parent| own.ends_with(parent));
    matches!(source, "'self'" | "*" | "https:" | "http:") || site.and_then(Url::host_str).is_some_and(is_own)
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
}
