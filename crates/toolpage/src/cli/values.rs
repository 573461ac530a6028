//! Parsers for the values of flags. Each refusal says what to give instead.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use toolpage_core::address::parse_web;
use toolpage_host::RuntimeChoice;
use url::Url;

const MOST_JOBS: u64 = 64;
const LONGEST_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

pub fn seconds_or_zero(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, such as 10 or 0.5")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    Some(seconds_or_zero(text)?).filter(|time| !time.is_zero()).ok_or("give more than zero seconds")
}

pub fn profile_name(text: &str) -> Result<String, &'static str> {
    let is_name = !text.starts_with('.') && toolpage_core::names::is_tool_name(text);
    is_name
        .then(|| text.to_owned())
        .ok_or("a profile's name has letters, digits, '-', '_' and '.', and is not a path")
}

/// A port alone means loopback.
pub fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = text
        .trim_start_matches("localhost")
        .trim_start_matches(':')
        .parse::<u16>()
        .map(|port| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback
        .or_else(|_| text.parse())
        .map_err(|_| "give a port or an address, such as 8931 or 127.0.0.1:8931")
}

pub fn endpoint(text: &str) -> Result<Url, &'static str> {
    let socket = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "ws" | "wss"));
    let port = || Url::parse(&format!("http://127.0.0.1:{}", text.parse::<u16>().ok()?)).ok();
    socket
        .or_else(port)
        .or_else(|| parse_web(text).ok())
        .ok_or("give an http or ws URL, such as http://127.0.0.1:9222")
}

pub fn runtime() -> impl TypedValueParser<Value = RuntimeChoice> {
    PossibleValuesParser::new(["auto", "native", "polyfill"])
        .try_map(|name| serde_json::from_value(name.into()))
}

pub fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

pub fn jobs() -> RangedU64ValueParser<usize> {
    up_to(MOST_JOBS)
}
