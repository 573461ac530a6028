//! Values that a sort, a `min` or a `max` would silently put in the wrong order.

use serde_json::Value;
use toolpage_query::natural_order;

use super::{Collection, Fault};
use crate::Error;
use crate::error::Quoted;
use crate::sources::field::as_text;

const UNITS: &str = "$€£¥₹%";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// For a date, a time or an amount whose text does not sort as it should, the way to write it.
fn better_form(text: &str) -> Option<&'static str> {
    let is_digits = |part: &str, lengths: &[usize]| {
        lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let text = text.trim().to_ascii_lowercase();
    let is_month = |part: &str| part.len() <= 9 && MONTHS.iter().any(|month| part.starts_with(month));
    let is_day = |part: &str| is_digits(part, &[1, 2]);
    let parts: Vec<_> =
        text.split(['/', '.', '-', ' ', ',']).filter(|part| !part.is_empty()).take(3).collect();
    if let [a, b, year] = parts[..] {
        let is_named = is_month(a) && is_day(b) || is_day(a) && is_month(b);
        let short_year = is_named || text.contains('/');
        if (is_named || is_day(a) && is_day(b)) && is_digits(year, if short_year { &[2, 4] } else { &[4] }) {
            return Some("2027-03-15");
        }
    }
    let amount = text.trim_matches(|c: char| UNITS.contains(c) || c.is_whitespace() || c == '-');
    if text.contains(|c| UNITS.contains(c))
        && !amount.is_empty()
        && amount.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
    {
        return Some("12.5, with no unit");
    }
    let clock = ["am", "pm", "a.m.", "p.m."].iter().find_map(|half| text.strip_suffix(half))?.trim_end();
    let is_clock = clock.starts_with(|c: char| c.is_ascii_digit()) && !clock.contains(char::is_alphabetic);
    is_clock.then_some("14:30")
}

/// Two values that as text and as numbers come in opposite orders. They may be versions, or quoted amounts.
fn disputed(column: &[Vec<&Value>]) -> Option<(usize, [String; 2])> {
    let values = column
        .iter()
        .enumerate()
        .flat_map(|(row, values)| values.iter().map(move |value| (row, as_text(value))));
    let mut numbers: Vec<_> =
        values.filter_map(|(row, text)| Some((text.parse::<f64>().ok()?, text, row))).collect();
    numbers.sort_by(|a, b| natural_order(&a.1, &b.1));
    let pair = numbers.windows(2).find(|pair| pair[0].0 > pair[1].0)?;
    Some((pair[0].2, [pair[0].1.to_string(), pair[1].1.to_string()]))
}

pub fn check_order(
    collection: &Collection,
    path: &str,
    column: &[Vec<&Value>],
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    if column.iter().flatten().all(|value| value.is_number()) {
        return Ok(());
    }
    let has_numbers = column.iter().flatten().any(|value| value.is_number());
    for (record, values) in collection.records.iter().zip(column) {
        for text in values.iter().filter_map(|value| value.as_str()) {
            if let Some(example) = better_form(text) {
                return Err(record.place.error(Fault::Unordered {
                    field: path.into(),
                    value: text.into(),
                    example,
                }));
            }
            if has_numbers && !text.starts_with(|c: char| c.is_ascii_digit()) {
                return Err(record
                    .place
                    .error(Fault::NumbersAndText { field: path.into(), value: text.into() }));
            }
        }
    }
    warnings.extend(disputed(column).map(|(row, pair)| {
        let [first, second] = pair.each_ref().map(Quoted::from);
        let (place, field) = (&collection.records[row].place, Quoted::from(path));
        format!(
            "{place}: {field} is text, so {first} comes before {second}. \
             If these are amounts, write every value as a number, without quotes."
        )
    }));
    Ok(())
}
