//! One HTTP request: through the user's proxy, with no cookies, and never to a link-local address.

use std::io::Read;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::OnceLock;

use flate2::read::GzDecoder;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, IF_NONE_MATCH, LOCATION};
use reqwest::{Client, redirect};
use toolpage_browser::http::{proxied_client_builder, root_cause};
use toolpage_core::address::{AddressError, is_link_local_ip};
use url::Url;

use super::{FetchFailure, Fetched, Hop, Wanted};

const USER_AGENT: &str = concat!("Toolpage/", env!("CARGO_PKG_VERSION"));

/// A host's HTTP clients, each made when it is first needed.
pub(crate) struct Web {
    /// Variables that win over this process's own.
    environment: Vec<(String, String)>,
    plain: OnceLock<Result<Client, FetchFailure>>,
    secure: OnceLock<Result<Client, FetchFailure>>,
}

impl From<reqwest::Error> for FetchFailure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = root_cause(&error);
        cause.downcast_ref().cloned().map_or_else(|| Self::Network(cause.to_string()), Self::Refused)
    }
}

impl Web {
    pub fn new(environment: Vec<(String, String)>) -> Self {
        Self { environment, plain: OnceLock::new(), secure: OnceLock::new() }
    }

    fn variable(&self, name: &str) -> Option<String> {
        let spellings = [name.to_owned(), name.to_uppercase()];
        let given = |name: &String| self.environment.iter().find(|(key, _)| key == name);
        let value = spellings.iter().find_map(given).map(|(_, value)| value.clone());
        value.or_else(|| spellings.iter().find_map(|name| std::env::var(name).ok())).filter(|v| !v.is_empty())
    }

    fn build(&self, is_secure: bool) -> Result<Client, FetchFailure> {
        let builder =
            proxied_client_builder(is_secure, |name| self.variable(name)).map_err(FetchFailure::Proxy)?;
        Ok(builder.user_agent(USER_AGENT).redirect(redirect::Policy::none()).dns_resolver(Dns).build()?)
    }

    pub(super) async fn request(&self, url: &Url, wanted: Wanted<'_>) -> Result<Hop<Fetched>, FetchFailure> {
        let is_secure = url.scheme() == "https";
        let slot = if is_secure { &self.secure } else { &self.plain };
        let client = slot.get_or_init(|| self.build(is_secure)).as_ref().map_err(Clone::clone)?;
        let mut request =
            client.get(url.clone()).header(ACCEPT_ENCODING, "gzip").header(CACHE_CONTROL, "max-age=0");
        if let Some(etag) = wanted.etag {
            request = request.header(IF_NONE_MATCH, etag);
        }
        let mut response = request.send().await?;
        let headers = std::mem::take(response.headers_mut());
        let mut fetched = Fetched { status: response.status().as_u16(), headers, ..Fetched::default() };
        let location = fetched.headers.get(LOCATION).map(|value| String::from_utf8_lossy(value.as_bytes()));
        if matches!(fetched.status, 301..=303 | 307 | 308)
            && let Some(next) = location.and_then(|location| url.join(&location).ok())
        {
            return Ok(Hop::Redirect(next));
        }
        while fetched.body.len() <= wanted.limit
            && let Some(chunk) = response.chunk().await?
        {
            fetched.body.extend(chunk);
        }
        fetched.is_cut = fetched.body.len() > wanted.limit;
        if fetched.header(&CONTENT_ENCODING).is_some_and(|coding| coding.eq_ignore_ascii_case("gzip")) {
            let packed = std::mem::take(&mut fetched.body);
            // What comes of a broken stream is short, and is judged like any other content.
            let _ = GzDecoder::new(&packed[..]).take(wanted.limit as u64 + 1).read_to_end(&mut fetched.body);
            fetched.is_cut |= fetched.body.len() > wanted.limit;
        }
        Ok(Hop::Arrived(fetched))
    }
}

/// The system's resolver. The addresses that it checks are the ones connected to, so DNS cannot change its answer.
struct Dns;

impl Resolve for Dns {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let name = name.as_str();
            let addresses = if name == "localhost" || name.ends_with(".localhost") {
                vec![(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()]
            } else {
                tokio::net::lookup_host((name, 0)).await?.collect()
            };
            refuse_link_local(name, &addresses)?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

fn refuse_link_local(name: &str, addresses: &[SocketAddr]) -> Result<(), AddressError> {
    match addresses.iter().find(|address| is_link_local_ip(address.ip())) {
        Some(address) => Err(AddressError::LinkLocal(format!("{name} ({})", address.ip()))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_link_local_address_refuses_a_name() {
        let check = |addresses: &[&str]| {
            refuse_link_local("a.example", &addresses.iter().map(|a| a.parse().unwrap()).collect::<Vec<_>>())
        };
        assert_eq!(check(&["127.0.0.1:0", "[::1]:0"]), Ok(()));
        for address in ["169.254.0.9:0", "[fe80::1]:0", "[::ffff:169.254.0.9]:0"] {
            assert!(matches!(check(&["127.0.0.1:0", address]), Err(AddressError::LinkLocal(_))), "{address}");
        }
    }
}
