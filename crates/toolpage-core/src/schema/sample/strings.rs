//! Strings that may fit, the likeliest first: by format, by the property's name, and from patterns.

use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::demands::{Demands, Spot};
use super::regex::Example;
use crate::names::words;

pub(super) const LONGEST: usize = 64 << 10;
/// Far enough ahead for any time zone, and for a site that wants some notice.
const DAYS_AHEAD: usize = 7;
const DAYS_OF_A_STAY: usize = 3;
const MOST_PATTERNS: usize = 4;
/// Longer strings are only tried as they are.
const LONGEST_COMBINED: usize = 80;

/// Chromium gives a time field's pattern as its `format`.
pub(super) fn is_pattern(format: &str) -> bool {
    format.starts_with('^')
}

fn date(now: SystemTime, days_ahead: usize) -> String {
    let then = now + Duration::from_secs(days_ahead as u64 * 24 * 3600);
    humantime::format_rfc3339_seconds(then).to_string()[..10].to_owned()
}

/// Whether it starts with a date that is not after today, as the example in an ageing schema does.
pub(super) fn is_past(value: &Value, now: SystemTime) -> bool {
    let day = value.as_str().and_then(|text| text.get(..10));
    day.and_then(|day| humantime::parse_rfc3339(&format!("{day}T00:00:00Z")).ok())
        .is_some_and(|day| day <= now)
}

/// The format that a property's name or description suggests.
fn implied_format(name: &[String], demands: &Demands) -> &'static str {
    let has = |words: &[&str]| name.iter().any(|word| words.contains(&word.as_str()));
    let says = |text| demands.all("description").filter_map(Value::as_str).any(|said| said.contains(text));
    match () {
        () if has(&["datetime", "timestamp"]) || says("YYYY-MM-DDT") => "date-time",
        () if has(&["date", "checkin", "checkout"]) || says("YYYY-MM-DD") => "date",
        () if has(&["time"]) || says("HH:MM") => "clock",
        () if has(&["email"]) => "email",
        () if has(&["url", "uri", "website"]) => "uri",
        () if has(&["phone", "tel", "telephone"]) => "phone",
        () => "",
    }
}

/// What suits the property, and then what else patterns commonly ask for.
fn natural(demands: &Demands, spot: Spot, now: SystemTime) -> Vec<String> {
    let name = words(spot.name);
    let is_end = name
        .iter()
        .any(|word| ["end", "to", "until", "return", "inbound", "out", "checkout"].contains(&word.as_str()));
    let day = date(now, DAYS_AHEAD + spot.variant % 365 + if is_end { DAYS_OF_A_STAY } else { 0 });
    let mark = if spot.variant == 0 { String::new() } else { spot.variant.to_string() };
    let small = 1 + spot.variant % 250;
    let in_format = |format: &str| {
        Some(match format {
            "date" => day.clone(),
            "date-time" => format!("{day}T12:00:00Z"),
            "time" => format!("12:{:02}:00Z", spot.variant % 60),
            "clock" => format!("12:{:02}", spot.variant % 60),
            "duration" => format!("P{small}D"),
            "email" | "idn-email" => format!("sample{mark}@example.com"),
            "uri" | "url" | "iri" | "uri-reference" | "iri-reference" => {
                format!("https://example.com/{mark}")
            }
            "hostname" | "idn-hostname" => format!("www{mark}.example.com"),
            "ipv4" => format!("192.0.2.{small}"),
            "ipv6" => format!("2001:db8::{small}"),
            "uuid" => format!("00000000-0000-4000-8000-{:012}", spot.variant),
            "json-pointer" => format!("/sample{mark}"),
            "phone" => format!("20255501{:02}", spot.variant % 100),
            _ => return None,
        })
    };
    let formats = demands.all("format").filter_map(Value::as_str).chain([implied_format(&name, demands)]);
    let others = [
        format!("sample{mark}"),
        day.clone(),
        format!("{day}T12:00"),
        format!("{day}T12:00:00Z"),
        format!("Sample-pass1!{mark}"),
    ];
    formats.filter_map(in_format).chain(others).collect()
}

/// Ways to have `part` in something like `whole`: before it, after it, and over each stretch of it.
fn combined(part: &str, whole: &str) -> Vec<String> {
    let (length, chars) = (part.chars().count(), whole.chars().collect::<Vec<_>>());
    let over = (0..(chars.len() + 1).saturating_sub(length)).map(|at| {
        chars[..at].iter().copied().chain(part.chars()).chain(chars[at + length..].iter().copied()).collect()
    });
    [format!("{part}{whole}"), format!("{whole}{part}")].into_iter().chain(over).collect()
}

pub(super) fn candidates(demands: &Demands, spot: Spot, now: SystemTime) -> Vec<Value> {
    let (least, most) = demands.sizes("minLength", "maxLength");
    if least > LONGEST {
        return Vec::new();
    }
    let formats = demands.all("format").filter_map(Value::as_str).filter(|format| is_pattern(format));
    let patterns = demands.all("pattern").filter_map(Value::as_str).chain(formats).take(MOST_PATTERNS);
    let examples: Vec<_> = patterns.filter_map(Example::of).collect();
    let shortest: Vec<_> = examples.iter().map(|example| example.text(0, spot).trim().to_owned()).collect();
    let longer = examples
        .iter()
        .flat_map(|example| [least, least + 3, least + 8].map(|length| example.text(length, spot)));
    let natural = natural(demands, spot, now);
    let suited = natural[0].clone();
    let mut texts: Vec<_> = natural.into_iter().chain(shortest.clone()).chain(longer).collect();
    let is_short = |text: &&String| text.len() <= LONGEST_COMBINED;
    let wholes: Vec<_> = [&suited]
        .into_iter()
        .chain(texts.iter().rev().take(4 * examples.len()))
        .filter(is_short)
        .cloned()
        .collect();
    for part in shortest.iter().filter(is_short) {
        texts.extend(wholes.iter().flat_map(|whole| combined(part, whole)));
    }
    // Cut from the front, since the end is what tells variants apart.
    let resized = |text: &String| {
        let length = text.chars().count();
        let kept: String = text.chars().skip(length.saturating_sub(most)).collect();
        let padding = "a".repeat(least.saturating_sub(length));
        [format!("{kept}{padding}"), format!("{padding}{kept}")]
    };
    let resized: Vec<_> = [&suited].into_iter().chain(&shortest).flat_map(resized).collect();
    texts.retain(|text| !text.is_empty());
    let (past, coming): (Vec<_>, Vec<_>) =
        texts.into_iter().chain(resized).map(Value::from).partition(|text| is_past(text, now));
    [coming, past].concat()
}
