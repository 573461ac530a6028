//! Text and JSON with the features that encoders get wrong.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

/// Short text that is rich in quotes, markup, controls, and characters of every encoded length.
pub fn awkward_text() -> impl Strategy<Value = String> {
    const MARKED: &str = "\"'`\\/<>&{}[]$#%:;,=-. \0\t\n\r\x1b\x7f\u{85}éÿ\u{301}İß\u{2028}\u{feff}語😀";
    let character = prop_oneof![
        3 => proptest::char::range('a', 'z'),
        3 => select(MARKED.chars().collect::<Vec<_>>()),
        1 => any::<char>(),
    ];
    vec(character, 0..24).prop_map(String::from_iter)
}

/// Any JSON value, up to four levels deep.
pub fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-300..300i64).prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        awkward_text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 32, 5, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Value::from),
            vec((awkward_text(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}
