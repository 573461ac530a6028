//! Messages over a pair of pipes, in the protocol's binary form.

use serde_json::Value;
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
        json.into_iter().for_each(|json| deliver(&json));
    }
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
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn chunk_boundaries_make_no_difference() {
        let wanted = [json!({"id": 1}), json!({"method": "kept", "params": "x".repeat(200)}), json!({})];
        let mut stream = Vec::new();
        for message in &wanted {
            cbor::write(&mut stream, &json!({"method": "noise", "params": message}));
            cbor::write(&mut stream, message);
        }
        for size in 1..=stream.len() {
            let (mut sender, receiver) = tokio::io::duplex(size);
            let mut seen = Vec::<Value>::new();
            let bytes = &stream;
            tokio::join!(
                async move { sender.write_all(bytes).await.unwrap() },
                read(
                    receiver,
                    |method| method == b"noise",
                    |json| seen.push(serde_json::from_slice(json).unwrap())
                ),
            );
            assert_eq!(seen, wanted, "chunks of {size}");
        }
    }
}
