//! The set-up that every HTTP client of Toolpage's starts from.

use std::time::{Duration, SystemTime};

use reqwest::{Client, ClientBuilder, NoProxy, Proxy};

/// As in a browser, this machine is never reached through a proxy.
const LOOPBACK: &str = "localhost,127.0.0.0/8,::1";

/// A client with no proxy. Unless it `needs_tls`, it trusts no certificate.
pub fn client_builder(needs_tls: bool) -> ClientBuilder {
    #[allow(deprecated, reason = "the other provider adds minutes of C to every build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Reading the system's certificates takes time, and fails where there are none.
    let builder = if needs_tls { Client::builder() } else { Client::builder().tls_certs_only([]) };
    builder.no_proxy().tcp_nodelay(true)
}

/// A client that uses the proxy which the usual variables name. `variable` is asked in lower case.
/// Fails with the name of the one that is unusable.
pub fn proxied_client_builder(
    is_secure: bool,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<ClientBuilder, &'static str> {
    let names = [if is_secure { "https_proxy" } else { "http_proxy" }, "all_proxy"];
    let Some((name, url)) = names.into_iter().find_map(|name| Some((name, variable(name)?))) else {
        return Ok(client_builder(is_secure));
    };
    let builder = client_builder(is_secure || url.starts_with("https:"));
    let direct = format!("{},{LOOPBACK}", variable("no_proxy").unwrap_or_default());
    Ok(builder.proxy(Proxy::all(url).map_err(|_| name)?.no_proxy(NoProxy::from_string(&direct))))
}

/// How long a `Retry-After` header asks for, in seconds or as a date.
pub fn retry_after(header: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    header.parse().map(Duration::from_secs).ok().or_else(|| httpdate::parse_http_date(header).ok().map(until))
}

/// The innermost cause of a failure. It is the one that says what happened, and it does not name the URL.
pub fn root_cause<'a>(error: &'a (dyn std::error::Error + 'static)) -> &'a (dyn std::error::Error + 'static) {
    error.source().map_or(error, root_cause)
}
