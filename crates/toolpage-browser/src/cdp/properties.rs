//! The binary form and the pipe, on generated messages.

use futures_util::FutureExt;
use proptest::collection::vec;
use proptest::prelude::*;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt};
use toolpage_testing::{damaged, json, seeded};

use super::{cbor, pipe};

fn encode(value: &Value) -> Vec<u8> {
    let mut message = Vec::new();
    cbor::write(&mut message, value);
    message
}

fn decode(message: &[u8]) -> Option<Value> {
    cbor::to_json(message).map(|json| serde_json::from_slice(&json).unwrap())
}

/// The protocol's integers have 32 bits, and any other number is a double.
fn as_sent(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.as_i64().is_none_or(|whole| i32::try_from(whole).is_err()) => {
            number.as_f64().into()
        }
        Value::Array(items) => items.iter().map(as_sent).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, member)| (key.clone(), as_sent(member))).collect()
        }
        other => other.clone(),
    }
}

fn message() -> impl Strategy<Value = Value> {
    prop_oneof![
        (0..i32::MAX, json()).prop_map(|(id, result)| json!({"id": id, "result": result})),
        ("kept|noise|k{40,70}", json())
            .prop_map(|(method, params)| json!({"method": method, "params": params})),
        Just(json!({})),
    ]
}

/// What the pipe delivers when `stream` comes `size` bytes at a time.
fn delivered(stream: &[u8], size: usize) -> Vec<Vec<u8>> {
    let mut pipe: Box<dyn AsyncRead + Unpin> = Box::new(tokio::io::empty());
    for piece in stream.chunks(size).rev() {
        pipe = Box::new(AsyncReadExt::chain(piece, pipe));
    }
    let mut seen = Vec::new();
    pipe::read(pipe, |method| method == b"noise", |json| seen.push(json.to_vec())).now_or_never().unwrap();
    seen
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn what_is_written_reads_back(value in json()) {
        prop_assert_eq!(decode(&encode(&value)), Some(as_sent(&value)));
    }

    #[test]
    fn a_damaged_message_is_refused_or_is_json_of_bounded_size(bytes in damaged(message().prop_map(|sound| encode(&sound)))) {
        if let Some(json) = cbor::to_json(&bytes) {
            prop_assert!(serde_json::from_slice::<IgnoredAny>(&json).is_ok(), "{}", json.escape_ascii());
            prop_assert!(json.len() <= 6 * bytes.len());
        }
    }

    #[test]
    fn an_envelope_with_a_wrong_length_is_refused(value in json(), error in (-9..9).prop_filter("wrong", |error| *error != 0)) {
        let mut message = encode(&json!([[value], 1, 2, 3]));
        let length = message[2 * cbor::HEAD_BYTES - 3..].first_chunk_mut().unwrap();
        *length = u32::from_be_bytes(*length).wrapping_add_signed(error).to_be_bytes();
        prop_assert_eq!(decode(&message), None);
    }

    #[test]
    fn utf16_is_read_as_the_standard_library_reads_it(units in vec(prop_oneof![any::<u16>(), 0xd800..0xe000u16], 0..100)) {
        let mut message = vec![0x58, u8::try_from(2 * units.len()).unwrap()];
        message.extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
        prop_assert_eq!(decode(&message), Some(String::from_utf16_lossy(&units).into()));
    }

    #[test]
    fn nesting_is_read_up_to_the_browsers_own_bound(depth in 280..320usize) {
        let nested = (0..depth).fold(Value::Null, |inner, _| Value::Array(vec![inner]));
        let json = (depth <= 300).then(|| format!("{}null{}", "[".repeat(depth), "]".repeat(depth)).into_bytes());
        prop_assert_eq!(cbor::to_json(&encode(&nested)), json);
    }

    #[test]
    fn the_pipe_delivers_all_but_noise_however_it_is_split(messages in vec(message(), 0..5), size in 1..90usize) {
        let stream: Vec<_> = messages.iter().flat_map(encode).collect();
        let seen = delivered(&stream, size).into_iter().map(|json| serde_json::from_slice(&json).unwrap());
        let wanted = messages.iter().filter(|message| message["method"] != "noise").map(as_sent);
        prop_assert_eq!(seen.collect::<Vec<Value>>(), wanted.collect::<Vec<_>>());
    }

    #[test]
    fn a_damaged_stream_gives_the_same_however_it_is_split(
        stream in damaged(vec(message(), 1..4).prop_map(|messages| messages.iter().flat_map(encode).collect())),
        size in 1..90usize,
    ) {
        prop_assert_eq!(delivered(&stream, size), delivered(&stream, usize::MAX));
    }
}
