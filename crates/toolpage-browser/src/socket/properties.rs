//! Messages through a connection that carries a few bytes at a time.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::Value;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use toolpage_testing::{json, seeded};

use super::*;

/// Sends `count` messages back in fragments, with a ping after each fragment.
async fn echo(connection: impl AsyncRead + AsyncWrite + Unpin, count: usize, fragment: usize) {
    let mut socket = WebSocketStream::from_raw_socket(connection, Role::Server, None).await;
    let mut texts = Vec::new();
    while texts.len() < count {
        texts.push(socket.next().await.unwrap().unwrap().into_data());
    }
    let (mut sink, stream) = socket.split();
    let answer = async {
        for text in texts {
            for (index, piece) in text.chunks(fragment).enumerate() {
                let kind = OpCode::Data(if index == 0 { Data::Text } else { Data::Continue });
                let is_last = (index + 1) * fragment >= text.len();
                sink.send(Message::Frame(Frame::message(piece.to_vec(), kind, is_last))).await.unwrap();
                sink.send(Message::Ping(Vec::new().into())).await.unwrap();
            }
        }
        sink.close().await.unwrap();
    };
    // A client whose pongs nobody read would stall.
    tokio::join!(
        answer,
        stream.take_while(|message| std::future::ready(matches!(message, Ok(Message::Pong(_))))).count()
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn messages_come_back_whole_however_they_are_split(messages in vec(json(), 1..4), size in 1..60usize, fragment in 5..60usize) {
        let ((ours, theirs), (sender, outgoing)) = (tokio::io::duplex(size), tokio::sync::mpsc::unbounded_channel());
        messages.iter().for_each(|message| sender.send(message.clone()).unwrap());
        let seen = RefCell::new(Vec::<Value>::new());
        let carried = carry(ours, outgoing, |json| seen.borrow_mut().push(serde_json::from_slice(json).unwrap()));
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(async { tokio::join!(carried, echo(theirs, messages.len(), fragment)) });
        prop_assert_eq!(seen.into_inner(), messages);
    }
}
