//! Numbers, which have to mean the same in JavaScript as in their file.

use serde_json::Value;

const LARGEST_EXACT: f64 = ((1_u64 << 53) - 1) as f64;

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether unquoted text is a number. Codes such as `007`, `+34600` and `12e3` are not.
pub fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) =
        unsigned.split_once(['e', 'E']).map_or((unsigned, None), |(m, e)| (m, Some(e)));
    let is_whole = |digits: &str| is_digits(digits) && (digits == "0" || !digits.starts_with('0'));
    let is_mantissa = match mantissa.split_once('.') {
        Some((whole, fraction)) => (whole.is_empty() || is_whole(whole)) && is_digits(fraction),
        None => is_whole(mantissa),
    };
    is_mantissa
        && exponent.is_none_or(|exponent| match exponent.strip_prefix(['+', '-']) {
            Some(digits) => is_digits(digits),
            None => is_digits(exponent) && mantissa.contains('.'),
        })
}

fn significant_digits(literal: &str) -> String {
    let mantissa = literal.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['.', '-', '+'], "").trim_matches('0').to_owned()
}

/// The number that a decimal literal stands for, if a double holds it.
pub fn exact(literal: &str) -> Option<Value> {
    let number = literal.parse().ok().filter(|number: &f64| number.is_finite())?;
    let is_integer = !literal.contains(['.', 'e', 'E']);
    if !is_integer && significant_digits(literal) != significant_digits(&format!("{number:e}")) {
        None
    } else if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT {
        Some((number as i64).into())
    } else {
        (!is_integer).then(|| number.into())
    }
}

/// A decimal literal as a number, or as text where JavaScript would change it.
pub fn exact_or_text(literal: &str) -> Value {
    exact(literal).unwrap_or_else(|| literal.into())
}
