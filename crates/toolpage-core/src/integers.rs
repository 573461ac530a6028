//! Integers that a page would get with other digits. Only the text shows them: once parsed, a long one is rounded.

use serde_json::Value;

use crate::text::clip;

/// Every integer with fewer digits is below 2^53.
const FEWEST_DIGITS: usize = 16;

/// An integer that JavaScript would read, and write back, with other digits.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "a page's numbers cannot hold {} exactly, so the tool would get another. Give it as a string, if the tool takes one.",
    clip(.0, 80)
)]
pub struct Inexact(String);

/// Refuses JSON text that has such an integer. An exponent, as in `6.022e23`, shows that no more digits are meant.
pub fn check(json: &str) -> Result<(), Inexact> {
    // Most text has no long run of digits, which is quicker to see.
    let has_run = json
        .as_bytes()
        .as_chunks::<{ FEWEST_DIGITS / 2 }>()
        .0
        .iter()
        .any(|run| run.iter().all(u8::is_ascii_digit));
    if has_run { refuse(rounded(json).next()) } else { Ok(()) }
}

/// Like [`check`], but only for those whose digits parsing would lose too.
pub fn check_past_64_bits(json: &str) -> Result<(), Inexact> {
    refuse(rounded(json).find(|number| number.parse::<i64>().is_err() && number.parse::<u64>().is_err()))
}

/// Like [`check`], for what is parsed already.
pub fn check_value(value: &Value) -> Result<(), Inexact> {
    match value {
        Value::Array(items) => items.iter().try_for_each(check_value),
        Value::Object(members) => members.values().try_for_each(check_value),
        Value::Number(number) if !number.is_f64() => check(&number.to_string()),
        _ => Ok(()),
    }
}

/// Whether a number that somebody else has parsed looks like one: past 64 bits, with a full set of digits.
pub fn check_rounded(value: &Value) -> Result<(), Inexact> {
    match value {
        Value::Array(items) => items.iter().try_for_each(check_rounded),
        Value::Object(members) => members.values().try_for_each(check_rounded),
        _ => {
            let long = value.as_f64().filter(|float| float.abs() >= 2_f64.powi(63));
            refuse(long.map(|float| format!("{float:e}")).as_deref().filter(|text| text.find('e') > Some(14)))
        }
    }
}

fn refuse(number: Option<&str>) -> Result<(), Inexact> {
    number.map_or(Ok(()), |number| Err(Inexact(number.to_owned())))
}

/// Each such integer in `json`, as it is written.
pub(crate) fn rounded(json: &str) -> impl Iterator<Item = &str> {
    let (mut in_string, mut is_escaped) = (false, false);
    let ends_number = move |c: char| {
        let was_in_string = in_string;
        in_string ^= c == '"' && !is_escaped;
        is_escaped = !is_escaped && c == '\\';
        was_in_string || !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')
    };
    json.split(ends_number).filter(|number| is_rounded(number))
}

fn is_rounded(number: &str) -> bool {
    let whole = number.trim_start_matches(['-', '+', '0']).split('.').next().unwrap_or_default();
    whole.len() >= FEWEST_DIGITS
        && !number.contains(['e', 'E'])
        && whole.parse::<f64>().is_ok_and(|as_read| as_read.to_string() != whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parsed_number_is_refused_if_it_looks_rounded() {
        let check = |text| check_rounded(&serde_json::from_str(text).unwrap()).is_ok();
        assert_eq!(
            [r#"{"a":[123456789012345678901234]}"#, "6.022e23", "0.1234567890123456"].map(check),
            [false, true, true]
        );
    }

    #[test]
    fn refuses_an_integer_however_few_digits_its_rounding_leaves() {
        for number in
            ["9007199254740993", "-9007199254740993.0", "100000000000000000000001", "18446744073709551616"]
        {
            assert_eq!(check(&format!(r#"{{"a\"":[true,{number}]}}"#)), Err(Inexact(number.to_owned())));
        }
        for json in [
            "9007199254740992",
            "100000000000000000000000",
            "6.022e23",
            "0.10000000000000000001",
            r#""\"9007199254740993""#,
        ] {
            assert_eq!(check(json), Ok(()));
        }
    }
}
