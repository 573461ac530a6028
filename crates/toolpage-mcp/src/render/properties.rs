//! Long results, read in pieces.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use toolpage_testing::{awkward_text, seeded};

use super::*;

/// The page's part of the reply, and the offset that it says to read on from.
fn read(
    bookmarks: &Bookmarks,
    call: usize,
    value: &Value,
    offset: usize,
    max_result: usize,
) -> (String, Option<usize>) {
    let reply =
        Reply { value: Some(value.into()), error: None, ..Reply::ended(Outcome::Done, String::new()) };
    let call = &call.to_string();
    let rendering = Rendering {
        call,
        reply: &reply,
        tool: None,
        is_promised: false,
        offset,
        max_result,
        bookmarks,
        lines: Vec::new(),
    };
    let mut texts: Vec<_> =
        rendering.finish().content.iter().map(|block| block.as_text().unwrap().text.clone()).collect();
    let own = texts.pop_if(|text| text.starts_with(&own("")));
    let next = own.and_then(|line| line.split_once("\"offset\":")?.1.strip_suffix("}.")?.parse().ok());
    (texts.join("\n"), next)
}

/// A value, and the text that it stands for.
fn result() -> impl Strategy<Value = (Value, String)> {
    (vec(awkward_text(), 1..5), 0..3).prop_map(|(texts, shape)| match shape {
        0 => (texts.concat().into(), texts.concat()),
        1 => (json!(texts), json!(texts).to_string()),
        _ => (json!({"content": Value::from_iter(texts.iter().map(|text| json!({"type": "text", "text": text})))}), texts.join("\n")),
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn results_that_are_read_by_turns_each_join_to_the_whole(results in vec(result(), 1..7), most in 1..40usize) {
        let (bookmarks, mut readers) = (Bookmarks::default(), vec![(String::new(), Some(0)); results.len()]);
        while readers.iter().any(|(_, next)| next.is_some()) {
            for (call, (joined, next)) in readers.iter_mut().enumerate() {
                let Some(offset) = *next else { continue };
                let piece;
                (piece, *next) = read(&bookmarks, call, &results[call].0, offset, most);
                prop_assert!(next.is_none_or(|next| next == offset + most && piece.chars().count() == most));
                *joined += &piece;
            }
        }
        prop_assert!(readers.iter().map(|(joined, _)| joined).eq(results.iter().map(|(_, text)| text)));
    }

    #[test]
    fn a_piece_depends_on_its_offset_and_not_on_earlier_reads(
        (value, text) in result(),
        offsets in vec(prop_oneof![9 => 1..90usize, 1 => Just(usize::MAX)], 1..8),
        most in 1..40usize,
    ) {
        let bookmarks = Bookmarks::default();
        for offset in offsets {
            let wanted: String = text.chars().skip(offset).take(most).collect();
            prop_assert_eq!(read(&bookmarks, 0, &value, offset, most).0, wanted);
        }
    }
}
