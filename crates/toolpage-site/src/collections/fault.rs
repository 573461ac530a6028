//! What can be wrong between the config and the records that it describes.

use toolpage_core::limits::size;

use super::{JOINED_BYTES, MOST_JOIN_KEYS, MOST_LANGUAGES};
use crate::error::{Place, Quoted};

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("there is no collection {0}. {1}")]
    NoSuchCollection(Quoted, String),
    #[error("no record of {collection} has the field {field}. {advice}")]
    NoSuchField { collection: Quoted, field: Quoted, advice: String },
    #[error(
        "{0} holds a whole record at {1}, which cannot be compared. Name one of its fields, after a dot."
    )]
    NotComparable(Quoted, Place),
    #[error("{field} is {value}, which has no reliable order. Write it like {example}.")]
    Unordered { field: Quoted, value: Quoted, example: &'static str },
    #[error(
        "{field} is {value} here and a number elsewhere, so it has no order. Write a number, or leave it empty."
    )]
    NumbersAndText { field: Quoted, value: Quoted },
    #[error(
        "the join {join} finds several partners for this record, at {first} and at {second}. \
         Remove one, add a field to `on`, or set `many = true` for a list."
    )]
    SeveralPartners { join: Quoted, first: Place, second: Place },
    #[error(
        "lists make more than {MOST_JOIN_KEYS} keys to join this record on, or {} in all. Join on fewer lists.",
        size(JOINED_BYTES)
    )]
    TooManyKeys,
    #[error(
        "this join would add more than {}. Take fewer fields, or add a field to `on`.",
        size(JOINED_BYTES)
    )]
    JoinTooLarge,
    #[error("every collection tool has {0} already. Give this parameter another name, and set its `field`.")]
    ReservedParam(Quoted),
    #[error("`{0}` and `{1}` do not go together. Remove one of them.")]
    Conflict(&'static str, &'static str),
    #[error("the default has to be of type {0}, like the field's values.")]
    DefaultType(&'static str),
    #[error("no published record has the value {0}. {1}")]
    DefaultValue(Quoted, String),
    #[error("only one parameter can follow the page's language. Remove `default_from` from the others.")]
    SecondLanguage,
    #[error("{0} has more than {MOST_LANGUAGES} values, so it is not a language. Check `field`.")]
    TooManyLanguages(Quoted),
}
