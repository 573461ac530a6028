//! One of a page's content blocks as MCP's. A client throws a whole result away for one malformed block, so
//! such a block is passed on as text.

use rmcp::model::ContentBlock;
use serde_json::{Map, Value};

const LONGEST_MEDIA_TYPE: usize = 100;

/// `is_guarded` says that the block's words will be fenced.
pub(super) fn of(mut block: Map<String, Value>, is_guarded: bool, max_result: usize) -> ContentBlock {
    block.retain(|key, member| match &**key {
        "_meta" => !is_guarded,
        "annotations" => !is_guarded && are_well_formed(member),
        _ => true,
    });
    let block = Value::from(block);
    let is_resource = block["type"].as_str().is_some_and(|kind| kind.starts_with("resource"));
    let is_odd_media = block["mimeType"]
        .as_str()
        .is_some_and(|kind| kind.len() > LONGEST_MEDIA_TYPE || kind.contains([' ', '[', '\n']));
    // The words in a resource have to be fenced and cut like any others.
    let is_long = || block["resource"]["blob"].is_null() && block.to_string().len() > max_result;
    let must_be_text = ((is_resource || is_odd_media) && (is_guarded || is_long()))
        || ![&block["data"], &block["resource"]["blob"]].into_iter().filter_map(Value::as_str).all(is_base64);
    let typed = (!must_be_text).then(|| serde::Deserialize::deserialize(&block).ok()).flatten();
    typed.unwrap_or_else(|| ContentBlock::text(block.to_string()))
}

/// As `atob` has it, which is how the official client checks.
fn is_base64(data: &str) -> bool {
    let digits = data.trim_end_matches(|c: char| c == '=' || c.is_ascii_whitespace());
    let padding = data[digits.len()..].matches('=').count();
    let count = digits.bytes().try_fold(0_usize, |count, byte| match byte {
        b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'+' | b'/' => Some(count + 1),
        _ => byte.is_ascii_whitespace().then_some(count),
    });
    matches!((count.map(|count| count % 4), padding), (Some(0 | 2 | 3), 0) | (Some(2), 2) | (Some(3), 1))
}

fn are_well_formed(annotations: &Value) -> bool {
    let is_time = |time: &str| {
        let before_offset = time
            .rsplit_once(['+', '-'])
            .filter(|(_, offset)| matches!(offset.as_bytes(), [_, _, b':', _, _]));
        humantime::parse_rfc3339(&before_offset.map_or(time.to_owned(), |(local, _)| format!("{local}Z")))
            .is_ok()
    };
    annotations["priority"].as_f64().is_none_or(|priority| (0.0..=1.0).contains(&priority))
        && annotations["lastModified"].as_str().is_none_or(is_time)
}
