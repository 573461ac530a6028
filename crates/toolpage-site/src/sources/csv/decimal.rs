//! The two ways of writing a number: `1,234.5` and `1.234,5`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::sources::number::is_number;

/// Spaces and apostrophes that only ever group digits. An ordinary space is as likely a phone number's.
const GROUP_MARKS: [char; 4] = ['\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
pub enum Decimal {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

impl Decimal {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    pub fn mark(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    /// The cell as a plain decimal literal, if it is a number that is written this way.
    pub fn literal(self, cell: &str) -> Option<String> {
        let (sign, unsigned) = cell.strip_prefix(['-', '−']).map_or(("", cell), |rest| ("-", rest));
        let (whole, fraction) =
            unsigned.split_once(self.mark()).map_or((unsigned, None), |(w, f)| (w, Some(f)));
        let mut groups = whole.split(|c| matches!(c, '.' | ',') || GROUP_MARKS.contains(&c));
        let mut literal = format!("{sign}{}", groups.next()?);
        let can_lead = (1..=3).contains(&(literal.len() - sign.len()));
        for group in groups {
            if !can_lead || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
            literal += group;
        }
        literal.extend(fraction.into_iter().flat_map(|fraction| [".", fraction]));
        is_number(&literal).then_some(literal)
    }
}
