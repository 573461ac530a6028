//! Messages over a pair of pipes, in the protocol's binary form.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc::UnboundedReceiver;

use super::cbor;
use crate::link::LONGEST_MESSAGE;

const CHUNK_BYTES: usize = 64 << 10;
/// Enough of a message to hold its method.
const START_BYTES: usize = 64;

/// Delivers messages as JSON until the browser closes its end. One that is noise or too long is never held.
pub(crate) async fn read(
    pipe: impl AsyncRead + Unpin,
    is_noise: impl Fn(&[u8]) -> bool,
    mut deliver: impl FnMut(&[u8]),
) -> Option<()> {
    let mut pipe = BufReader::with_capacity(CHUNK_BYTES, pipe);
    loop {
        let mut start = [0; START_BYTES];
        pipe.read_exact(&mut start[..cbor::HEAD_BYTES]).await.ok()?;
        let length = cbor::message_length(&start)?;
        let start = &mut start[..length.min(START_BYTES)];
        pipe.read_exact(&mut start[cbor::HEAD_BYTES..]).await.ok()?;
        let mut rest = (&mut pipe).take((length - start.len()) as u64);
        if length > LONGEST_MESSAGE || cbor::method(start).is_some_and(&is_noise) {
            refusal(start, "its reply is too long").inspect(|json| deliver(json));
            while let skipped @ 1.. = rest.fill_buf().await.ok()?.len() {
                rest.consume(skipped);
            }
            continue;
        }
        let mut message = Vec::with_capacity(length);
        message.extend_from_slice(start);
        while message.len() < length {
            rest.read_buf(&mut message).await.ok().filter(|read| *read > 0)?;
        }
        let json = cbor::to_json(&message);
        drop(message);
        json.or_else(|| refusal(start, "its reply cannot be read")).inspect(|json| deliver(json));
    }
}

/// Stands in for a reply that cannot be delivered, so that its command does not wait for good.
fn refusal(start: &[u8], why: &str) -> Option<Vec<u8>> {
    Some(json!({"id": cbor::reply_id(start)?, "error": {"message": why}}).to_string().into_bytes())
}

/// Writes messages, as many at a time as are ready.
pub(crate) async fn write(
    mut pipe: impl AsyncWrite + Unpin,
    mut outgoing: UnboundedReceiver<Value>,
) -> Option<()> {
    loop {
        let mut batch = Vec::with_capacity(512);
        cbor::write(&mut batch, &outgoing.recv().await?);
        while batch.len() < CHUNK_BYTES
            && let Ok(message) = outgoing.try_recv()
        {
            cbor::write(&mut batch, &message);
        }
        pipe.write_all(&batch).await.ok()?;
        pipe.flush().await.ok()?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_reply_that_cannot_be_delivered_becomes_an_error_and_the_next_one_arrives() {
        let encode = |value| {
            let mut message = Vec::new();
            cbor::write(&mut message, &value);
            message
        };
        let mut unreadable = encode(json!({"id": 1, "result": {}}));
        *unreadable.last_mut().unwrap() = 0;
        let mut long = encode(json!({"id": 2, "result": {}}));
        long[3..cbor::HEAD_BYTES].copy_from_slice(&u32::try_from(LONGEST_MESSAGE).unwrap().to_be_bytes());
        long.resize(cbor::HEAD_BYTES + LONGEST_MESSAGE, 0);
        let (last, mut seen) = (encode(json!({"id": 3})), Vec::<Value>::new());
        let stream = AsyncReadExt::chain(&unreadable[..], &long[..]).chain(&last[..]);
        read(stream, |_| false, |json| seen.push(serde_json::from_slice(json).unwrap())).await;
        let refused = |id, why| json!({"id": id, "error": {"message": why}});
        assert_eq!(
            seen,
            [refused(1, "its reply cannot be read"), refused(2, "its reply is too long"), json!({"id": 3})]
        );
    }
}
