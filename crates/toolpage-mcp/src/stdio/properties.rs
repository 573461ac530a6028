//! Lines and messages, on generated input.

use futures_util::FutureExt;
use proptest::collection::vec;
use proptest::prelude::*;
use rmcp::model::{ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde_json::{Value, json, to_value};
use tokio::io::AsyncWriteExt;
use toolpage_testing::{awkward_text, damaged, json, seeded};

use super::batches::Batches;
use super::lines::{END_BYTES, Line, Lines};
use super::message::{Contents, read};

const LONGEST: usize = 3 * END_BYTES;

/// Every wait for the next `size` bytes is cancelled, as `rmcp`'s loop may do.
fn lines(stream: &[u8], size: usize) -> Vec<Line> {
    let (mut sender, receiver) = tokio::io::duplex(size);
    let (mut lines, mut seen) = (Lines::new(receiver, LONGEST), Vec::new());
    for piece in stream.chunks(size) {
        sender.write_all(piece).now_or_never().unwrap().unwrap();
        seen.extend(std::iter::from_fn(|| lines.next().now_or_never()?));
    }
    drop(sender);
    seen.extend(lines.next().now_or_never().unwrap());
    seen
}

fn id() -> impl Strategy<Value = Value> {
    prop_oneof![any::<i64>().prop_map(Value::from), awkward_text().prop_map(Value::from)]
}

fn call(id: Value, input: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": "call", "arguments": {"id": input}}})
}

fn request() -> impl Strategy<Value = Value> {
    prop_oneof![
        (id(), json()).prop_map(|(id, input)| call(id, input)),
        id().prop_map(|id| json!({"jsonrpc": "2.0", "id": id, "method": "ping"})),
    ]
}

/// The ids that will be answered, by the server or by a refusal.
fn answered(Contents { messages, refusals, .. }: &Contents) -> Vec<Value> {
    let requests = messages.iter().filter(|message| matches!(message, JsonRpcMessage::Request(_)));
    let all = requests.map(to_value).chain(refusals.iter().map(to_value));
    all.map(|message| message.unwrap()["id"].take()).collect()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn lines_are_the_same_however_the_bytes_are_split(
        texts in vec(prop_oneof![vec(any::<u8>(), 0..1200), (LONGEST - 2..LONGEST + 3).prop_map(|length| vec![b'x'; length])], 0..4),
        size in 1..900usize,
    ) {
        let stream = texts.join(&b'\n');
        let wanted = stream.split_inclusive(|byte| *byte == b'\n').map(|line| match line.strip_suffix(b"\n").unwrap_or(line) {
            line if line.len() <= LONGEST => Line::Whole(line.to_vec()),
            line => Line::TooLong { start: line[..END_BYTES].to_vec(), end: line[line.len() - END_BYTES..].to_vec() },
        });
        prop_assert_eq!(lines(&stream, size), wanted.collect::<Vec<_>>());
    }

    #[test]
    fn a_request_reads_back_with_any_mark_and_line_ending(request in request(), before in "\u{feff}? ?", after in " ?\r?") {
        let contents = read(&Line::Whole(format!("{before}{request}{after}").into_bytes()));
        prop_assert!(contents.refusals.is_empty());
        prop_assert_eq!(to_value(contents.messages).unwrap(), json!([request]));
    }

    #[test]
    fn a_damaged_request_is_answered_once_under_its_own_id(line in damaged(request().prop_map(|sound| sound.to_string().into_bytes()))) {
        let ids = answered(&read(&Line::Whole(line.clone())));
        match serde_json::from_str::<Value>(&String::from_utf8_lossy(&line)) {
            Ok(sent) if sent["id"].is_string() || sent["id"].is_i64() => {
                let repeats_a_member = ["id", "method", "params", "jsonrpc"]
                    .iter()
                    .any(|name| memchr::memmem::find_iter(&line, &format!("\"{name}\":")).count() > 1);
                prop_assert!(ids == [sent["id"].clone()] || (repeats_a_member && ids == [Value::Null]), "{ids:?}");
            }
            Ok(_) => prop_assert!(ids.iter().all(Value::is_null)),
            Err(_) => prop_assert!(ids.len() == 1 || line.trim_ascii().is_empty() || line.windows(4).all(|part| part != b"\"id\"")),
        }
    }

    #[test]
    fn a_request_that_is_too_long_is_refused_under_its_own_id_or_none(
        id in proptest::option::of(id()),
        order in Just(["jsonrpc", "id", "method", "params"]).prop_shuffle(),
        inner in json(),
    ) {
        let mut request = call(id.clone().into(), json!([{"a": 1, "id": 7}, "x".repeat(LONGEST), inner, {"a": 1, "id": 8}]));
        let members = order.into_iter().filter(|name| *name != "id" || id.is_some());
        let line = members.map(|name| (name, request[name].take())).collect::<Value>().to_string();
        prop_assert_eq!(answered(&read(&lines(line.as_bytes(), 100)[0])), [Value::from(id)]);
    }

    #[test]
    fn a_batch_is_answered_in_one_line_once_each_request_is_answered_or_cancelled(
        fates in vec(any::<bool>(), 1..8).prop_flat_map(|fates| Just(Vec::from_iter((0..).zip(fates))).prop_shuffle()),
    ) {
        let requests: Value = (0..fates.len()).map(|id| call(id.into(), Value::Null)).collect();
        let contents = read(&Line::Whole(requests.to_string().into_bytes()));
        let mut batches = Batches::default();
        let mut written = vec![batches.open(&contents.messages, contents.refusals)];
        let mut wanted = Vec::new();
        for (id, is_cancelled) in fates {
            written.push(if is_cancelled {
                let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
                batches.heed_cancellation(&serde_json::from_value(cancel).unwrap())
            } else {
                let response = ServerJsonRpcMessage::error(ErrorData::internal_error("", None), Some(RequestId::Number(id)));
                wanted.push(response.clone());
                batches.gather(response)
            });
        }
        let last = to_value(written.pop()).unwrap();
        prop_assert!(written.iter().all(Option::is_none));
        prop_assert_eq!(last, to_value(Some(wanted).filter(|wanted| !wanted.is_empty())).unwrap());
    }
}
