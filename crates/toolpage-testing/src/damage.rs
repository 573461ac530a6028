//! Inputs that are nearly right, which reach further into a parser than random bytes do.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[derive(Clone, Debug)]
enum Edit {
    Replace(u8),
    Insert(u8),
    Remove(usize),
    Copy { from: Index, length: usize },
    Truncate,
}

fn edit() -> impl Strategy<Value = Edit> {
    let byte = || prop_oneof![any::<u8>(), select(&b"\0\x01\x7f\x80\xff\n\r \"'\\<>/&{}[]:,-019"[..])];
    prop_oneof![
        4 => byte().prop_map(Edit::Replace),
        3 => byte().prop_map(Edit::Insert),
        2 => (1..16usize).prop_map(Edit::Remove),
        2 => (any::<Index>(), 1..48usize).prop_map(|(from, length)| Edit::Copy { from, length }),
        1 => Just(Edit::Truncate),
    ]
}

fn apply(bytes: &mut Vec<u8>, place: Index, edit: Edit) {
    let size = bytes.len();
    let span = |start: usize, length: usize| start..size.min(start + length);
    let at = place.index(size + 1);
    let (replaced, replacement) = match edit {
        Edit::Replace(byte) => (span(at, 1), vec![byte]),
        Edit::Insert(byte) => (at..at, vec![byte]),
        Edit::Remove(length) => (span(at, length), Vec::new()),
        Edit::Copy { from, length } => (at..at, bytes[span(from.index(size + 1), length)].to_vec()),
        Edit::Truncate => (at..size, Vec::new()),
    };
    bytes.splice(replaced, replacement);
}

/// One of `sound`, after up to four small edits.
pub fn damaged(sound: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    (sound, vec((any::<Index>(), edit()), 1..=4)).prop_map(|(mut bytes, edits)| {
        for (place, edit) in edits {
            apply(&mut bytes, place, edit);
        }
        bytes
    })
}

/// As [`damaged`], for a parser that takes text.
pub fn damaged_text(sound: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    damaged(sound.prop_map(String::into_bytes)).prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
