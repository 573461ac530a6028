//! The set-up that every HTTP client of Toolpage's starts from.

use reqwest::{Client, ClientBuilder};

/// A client with no proxy. Unless it `needs_tls`, it trusts no certificate.
pub fn client_builder(needs_tls: bool) -> ClientBuilder {
    #[allow(deprecated, reason = "the other provider adds minutes of C to every build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Reading the system's certificates takes time, and fails where there are none.
    let builder = if needs_tls { Client::builder() } else { Client::builder().tls_certs_only([]) };
    builder.no_proxy().tcp_nodelay(true)
}

/// The innermost cause of a failure. It is the one that says what happened, and it does not name the URL.
pub fn root_cause<'a>(error: &'a (dyn std::error::Error + 'static)) -> &'a (dyn std::error::Error + 'static) {
    error.source().map_or(error, root_cause)
}
