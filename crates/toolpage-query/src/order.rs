//! The order that people expect of text with numbers in it.

use std::cmp::Ordering;

/// The next run of digits, without its leading zeros and led by its length, or else the next byte.
fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| match piece {
        [first, ..] if !first.is_ascii_digit() => (*first, 0, &[][..]),
        _ => {
            let digits = &piece[piece.iter().take_while(|digit| **digit == b'0').count()..];
            (b'0', digits.len(), digits)
        }
    })
}

/// Compares runs of digits as numbers, so that `9:30` comes before `10:15`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b))
}

/// Compares only as far as `bound` goes, so that every time of a day is within that day.
pub fn against_bound(value: &str, bound: &str) -> Ordering {
    let mut own = pieces(value);
    pieces(bound)
        .map(|piece| own.next().cmp(&Some(piece)))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// Whether one text's pattern of digits and marks is the start of the other's, as with `10` and `09:30`.
pub fn are_written_alike(a: &str, b: &str) -> bool {
    pieces(a).zip(pieces(b)).all(|(a, b)| a.0 == b.0)
}
