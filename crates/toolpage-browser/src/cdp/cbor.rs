//! The protocol's binary form: CBOR in which every map and array has an envelope that gives its length.
//!
//! It is what the browser uses inside. Converting a large result to JSON there takes longer than all the
//! rest of the call, so the pipe carries this form and we convert instead.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

const ENVELOPE: [u8; 3] = [0xd8, 0x18, 0x5a];
/// An envelope's tag and length.
pub(super) const HEAD_BYTES: usize = 7;
const MAP: u8 = 0xbf;
const ARRAY: u8 = 0x9f;
const END: u8 = 0xff;
const FALSE: u8 = 0xf4;
const TRUE: u8 = 0xf5;
const NULL: u8 = 0xf6;
const DOUBLE: u8 = 0xfb;
const BINARY: u8 = 0xd6;

const UNSIGNED: u8 = 0;
const NEGATIVE: u8 = 1;
/// UTF-16 text, unless a tag before it says otherwise.
const BYTES: u8 = 2;
const UTF8: u8 = 3;

/// The browser's own bound.
const DEEPEST: usize = 300;

/// The length of the message that starts with `head`, head included.
pub(super) fn message_length(head: &[u8]) -> Option<usize> {
    Some(HEAD_BYTES + u32::from_be_bytes(*head.strip_prefix(&ENVELOPE)?.first_chunk()?) as usize)
}

/// The method of the event that starts like this.
pub(super) fn method(start: &[u8]) -> Option<&[u8]> {
    Reader(start.get(HEAD_BYTES..)?.strip_prefix(b"\xbf\x66method")?).bytes(UTF8)
}

/// The id of the reply that starts like this.
pub(super) fn reply_id(start: &[u8]) -> Option<u64> {
    Reader(start.get(HEAD_BYTES..)?.strip_prefix(b"\xbf\x62id")?).head(UNSIGNED)
}

fn write_head(out: &mut Vec<u8>, kind: u8, number: usize) {
    match u8::try_from(number) {
        Ok(small @ ..24) => out.push(kind << 5 | small),
        _ => {
            out.push(kind << 5 | 26);
            out.extend(u32::try_from(number).unwrap_or(u32::MAX).to_be_bytes());
        }
    }
}

fn write_string(out: &mut Vec<u8>, text: &str) {
    if text.is_ascii() {
        write_head(out, UTF8, text.len());
        out.extend(text.as_bytes());
    } else {
        write_head(out, BYTES, 2 * text.encode_utf16().count());
        out.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    }
}

fn write_enveloped(out: &mut Vec<u8>, opening: u8, write_items: impl FnOnce(&mut Vec<u8>)) {
    out.extend(ENVELOPE);
    out.extend([0; 4]);
    let start = out.len();
    out.push(opening);
    write_items(out);
    out.push(END);
    let length = u32::try_from(out.len() - start).unwrap_or(u32::MAX);
    out[start - 4..start].copy_from_slice(&length.to_be_bytes());
}

pub(super) fn write(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Null => out.push(NULL),
        Value::Bool(is_true) => out.push(if *is_true { TRUE } else { FALSE }),
        Value::Number(number) => match number.as_i64().and_then(|whole| i32::try_from(whole).ok()) {
            Some(whole @ 0..) => write_head(out, UNSIGNED, whole.unsigned_abs() as usize),
            Some(whole) => write_head(out, NEGATIVE, whole.unsigned_abs() as usize - 1),
            None => out.extend([DOUBLE].into_iter().chain(number.as_f64().unwrap_or_default().to_be_bytes())),
        },
        Value::String(text) => write_string(out, text),
        Value::Array(items) => {
            write_enveloped(out, ARRAY, |out| items.iter().for_each(|item| write(out, item)))
        }
        Value::Object(members) => write_enveloped(out, MAP, |out| {
            for (key, member) in members {
                write_string(out, key);
                write(out, member);
            }
        }),
    }
}

/// A message as JSON text. Lone surrogates become U+FFFD, and binary data `null`, unless it is a
/// member of the result itself, as a screenshot is. That becomes base64.
pub(super) fn to_json(message: &[u8]) -> Option<Vec<u8>> {
    let mut json = Vec::with_capacity(message.len() + message.len() / 8 + 64);
    Reader(message).whole(&mut json, 0).map(|()| json)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn skip(&mut self, start: &[u8]) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn next_kind(&self) -> Option<u8> {
        Some(self.0.first()? >> 5)
    }

    fn big_endian(&mut self, length: usize) -> Option<u64> {
        Some(self.take(length)?.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// The number that an item of `kind` starts with: its value, or its length.
    fn head(&mut self, kind: u8) -> Option<u64> {
        match self.0.split_off_first().filter(|initial| *initial >> 5 == kind)? & 0x1f {
            small @ ..24 => Some(small.into()),
            size @ 24..28 => self.big_endian(1 << (size - 24)),
            _ => None,
        }
    }

    fn bytes(&mut self, kind: u8) -> Option<&'a [u8]> {
        let length = self.head(kind)?.try_into().ok()?;
        self.take(length)
    }

    fn string(&mut self) -> Option<Cow<'a, str>> {
        if self.next_kind()? == UTF8 {
            let bytes = self.bytes(UTF8)?;
            // The lossy reader is much the slower, even on sound text.
            return Some(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into));
        }
        let (units, []) = self.bytes(BYTES)?.as_chunks() else { return None };
        let units = units.iter().map(|unit| u16::from_le_bytes(*unit));
        Some(char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
    }

    fn items(&mut self, json: &mut Vec<u8>, is_map: bool, depth: usize) -> Option<()> {
        json.push(if is_map { b'{' } else { b'[' });
        let mut separator = None;
        while !self.skip(&[END]) {
            json.extend(separator.replace(b','));
            if is_map {
                serde_json::to_writer(&mut *json, &self.string()?).ok()?;
                json.push(b':');
            }
            self.value(json, depth + 1)?;
        }
        json.push(if is_map { b'}' } else { b']' });
        Some(())
    }

    /// Reads one value, which has to be all that there is.
    fn whole(mut self, json: &mut Vec<u8>, depth: usize) -> Option<()> {
        self.value(json, depth).filter(|()| self.0.is_empty())
    }

    fn value(&mut self, json: &mut Vec<u8>, depth: usize) -> Option<()> {
        if self.skip(&ENVELOPE[..2]) {
            let inside = self.bytes(BYTES).filter(|inside| matches!(inside, [MAP | ARRAY, ..]))?;
            return Reader(inside).whole(json, depth);
        }
        let initial = *self.0.first().filter(|_| depth <= DEEPEST)?;
        let written = match initial >> 5 {
            UNSIGNED => serde_json::to_writer(json, &self.head(UNSIGNED)?),
            NEGATIVE => serde_json::to_writer(json, &(-1 - i128::from(self.head(NEGATIVE)?))),
            BYTES | UTF8 => serde_json::to_writer(json, &self.string()?),
            _ => match self.take(1)?[0] {
                MAP | ARRAY => return self.items(json, initial == MAP, depth),
                TRUE | FALSE => serde_json::to_writer(json, &(initial == TRUE)),
                NULL => serde_json::to_writer(json, &()),
                DOUBLE => serde_json::to_writer(json, &f64::from_bits(self.big_endian(8)?)),
                BINARY => {
                    let bytes = self.bytes(BYTES)?;
                    serde_json::to_writer(json, &(depth == 2).then(|| BASE64_STANDARD.encode(bytes)))
                }
                _ => return None,
            },
        };
        written.ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn sample() -> (Value, Vec<u8>) {
        let value = json!({
            "method": "Runtime.bindingCalled",
            "params": {"text": ["", "a\"\n\0", "año 😀", "x".repeat(70_000)], "empty": [{}, []]},
            "numbers": [0, 23, 24, -1, -25, i32::MAX, i32::MIN, 0.5],
            "words": [true, false, null],
        });
        let mut message = Vec::new();
        write(&mut message, &value);
        (value, message)
    }

    #[test]
    fn what_is_written_reads_back() {
        let (value, message) = sample();
        assert_eq!(serde_json::from_slice::<Value>(&to_json(&message).unwrap()).unwrap(), value);
        assert_eq!(message_length(&message), Some(message.len()));
        assert_eq!(method(&message), Some(&b"Runtime.bindingCalled"[..]));
    }

    #[test]
    fn a_message_that_is_cut_short_or_too_deep_is_refused() {
        let (_, message) = sample();
        for length in (0..200).chain(message.len() - 100..message.len()) {
            assert_eq!(to_json(&message[..length]), None, "{length}");
        }
        assert_eq!(to_json(&[ARRAY; 100_000]), None);
    }

    #[test]
    fn what_the_browsers_own_reader_refuses_is_refused() {
        for (message, fault) in [
            (&b"\xbf\x61a\xff"[..], "a key without a value"),
            (b"\xbf\x01\x01\xff", "a key that is no string"),
            (b"\x43a\0b", "half a UTF-16 unit"),
            (b"\xd6\x61a", "binary data as text"),
            (b"\x9f\xff\x01", "bytes after the end"),
            (b"\xd8\x18\x5a\0\0\0\x01\x9f\xff", "an envelope that is too short"),
            (b"\xd8\x18\x5a\0\0\0\x03\x9f\xff", "an envelope that is too long"),
            (b"\xd8\x18\x5a\0\0\0\x01\x01", "an envelope around a number"),
            (b"\x7b\xff\xff\xff\xff\xff\xff\xff\xff", "a string longer than any memory"),
        ] {
            assert_eq!(to_json(message), None, "{fault}");
        }
    }
}
