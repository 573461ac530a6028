//! Messages over a pair of pipes, each ended by a zero byte.

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc::UnboundedReceiver;
use toolpage_core::limits;

const READ_BYTES: usize = 64 << 10;
/// The largest result, after the browser has escaped every character of it.
pub(super) const LONGEST_MESSAGE: usize = 3 * limits::RESULT_BYTES + READ_BYTES;

/// Cuts a byte stream into messages, and never holds one that is unwanted or too long.
#[derive(Default)]
struct Frames {
    partial: Vec<u8>,
    skipping: bool,
}

impl Frames {
    /// `is_wanted` sees the start of a message, possibly a very short one.
    fn feed(&mut self, mut bytes: &[u8], is_wanted: impl Fn(&[u8]) -> bool, mut deliver: impl FnMut(&[u8])) {
        while let Some(end) = memchr::memchr(0, bytes) {
            let tail = &bytes[..end];
            if !std::mem::take(&mut self.skipping) {
                let mut whole = std::mem::take(&mut self.partial);
                let message = if whole.is_empty() {
                    tail
                } else {
                    whole.extend_from_slice(tail);
                    &whole
                };
                if is_wanted(message) {
                    deliver(message);
                }
            }
            bytes = &bytes[end + 1..];
        }
        if !self.skipping && !bytes.is_empty() {
            self.partial.extend_from_slice(bytes);
            if self.partial.len() > LONGEST_MESSAGE || !is_wanted(&self.partial) {
                *self = Self { partial: Vec::new(), skipping: true };
            }
        }
    }
}

/// Delivers messages until the browser closes its end.
pub(super) async fn read(
    mut pipe: impl AsyncRead + Unpin,
    is_wanted: impl Fn(&[u8]) -> bool,
    deliver: impl Fn(&[u8]),
) {
    let mut frames = Frames::default();
    let mut buffer = Vec::with_capacity(READ_BYTES);
    while let Ok(1..) = pipe.read_buf(&mut buffer).await {
        frames.feed(&buffer, &is_wanted, &deliver);
        buffer.clear();
    }
}

/// Writes messages, as many at a time as are ready.
pub(super) async fn write(mut pipe: impl AsyncWrite + Unpin, mut outgoing: UnboundedReceiver<String>) {
    while let Some(mut batch) = outgoing.recv().await {
        batch.push('\0');
        while batch.len() < READ_BYTES
            && let Ok(message) = outgoing.try_recv()
        {
            batch.push_str(&message);
            batch.push('\0');
        }
        if pipe.write_all(batch.as_bytes()).await.is_err() || pipe.flush().await.is_err() {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunk_boundaries_make_no_difference() {
        let stream = b"first\0skip this one\0\0second one\0skip\0third\0unfinished";
        for size in 1..=stream.len() {
            let mut frames = Frames::default();
            let mut seen = Vec::new();
            for chunk in stream.chunks(size) {
                frames.feed(
                    chunk,
                    |start| !start.starts_with(b"skip"),
                    |message| seen.push(message.to_vec()),
                );
                assert!(!frames.partial.starts_with(b"skip"));
            }
            assert_eq!(seen, [&b"first"[..], b"", b"second one", b"third"], "chunks of {size}");
        }
    }
}
