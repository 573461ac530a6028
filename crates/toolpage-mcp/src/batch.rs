//! JSON-RPC batches, which a server of 2025-03-26 has to take and `rmcp` does not.

use rmcp::ErrorData;
use serde_json::value::RawValue;
use toolpage_core::limits;

/// The messages in `json`, if it is an array.
pub(crate) fn members(json: &[u8]) -> Option<Result<Vec<&RawValue>, ErrorData>> {
    let read = || match serde_json::from_slice::<Vec<&RawValue>>(json) {
        Ok(members) if (1..=limits::CALLS_IN_FLIGHT).contains(&members.len()) => Ok(members),
        Ok(_) => {
            let words = format!("A batch has to have from 1 to {} messages.", limits::CALLS_IN_FLIGHT);
            Err(ErrorData::invalid_request(words, None))
        }
        Err(error) => Err(ErrorData::parse_error(error.to_string(), None)),
    };
    json.trim_ascii_start().starts_with(b"[").then(read)
}
