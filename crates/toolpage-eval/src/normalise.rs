//! From how a call ended to the value that suites assert on.

use serde_json::{Value, json};
use toolpage_core::{Json, Outcome, QuestionKind, Reply, json::parse_lossy};

/// The result of a form that has been filled, and waits for a person to submit it.
pub const PENDING_FORM: &str = "pending form submission";
/// The result of a tool that returned nothing.
pub const NO_OUTPUT: &str = "Success";

/// The result as webmcp-evals would have it: JSON in a string is parsed, an MCP envelope gives its first text, and
/// any failure is `{"error": text}`.
pub fn result(reply: &Reply) -> Value {
    let value = reply.value.as_ref().filter(|value| !value.is_null()).map(parsed);
    match (reply.outcome, value) {
        (Outcome::Pending, _) if awaits_submit(reply) => PENDING_FORM.into(),
        (Outcome::Done, None) => NO_OUTPUT.into(),
        (Outcome::Done, Some(value)) => unwrapped(value),
        (Outcome::Failed, Some(value)) if value["isError"] == true => unwrapped(value),
        _ => json!({"error": reply.error.as_deref().unwrap_or(reply.outcome.name())}),
    }
}

/// Whether the call has filled a form, and stopped short of submitting it.
pub fn awaits_submit(reply: &Reply) -> bool {
    reply.question.as_ref().is_some_and(|question| matches!(question.asks, QuestionKind::Submit { .. }))
}

/// A value too deep to parse stays text.
fn parsed(value: &Json) -> Value {
    match parse_lossy(value.text()) {
        Ok(Value::String(text)) => parse_lossy(&text).unwrap_or(Value::String(text)),
        other => other.unwrap_or_else(|_| value.text().into()),
    }
}

fn unwrapped(value: Value) -> Value {
    let text = value["content"][0]["text"].as_str().filter(|text| !text.is_empty());
    match (value["isError"] == true, text) {
        (false, Some(text)) => text.into(),
        (false, None) => value,
        (true, text) => {
            json!({"error": text.or(value["error"].as_str()).map_or_else(|| value.to_string(), str::to_owned)})
        }
    }
}

/// What a [`result`] says went wrong, if it is text that starts with "error", or has `success: false`,
/// `isError: true` or a string `error`.
pub fn reported_failure(result: &Value) -> Option<String> {
    if let Some(text) = result.as_str().map(str::trim) {
        let rest = text.split_at_checked(5).filter(|(word, _)| word.eq_ignore_ascii_case("error"));
        if rest.is_some_and(|(_, rest)| rest.starts_with(|c: char| c == ':' || c.is_whitespace())) {
            return Some(text.to_owned());
        }
        return parse_lossy(text).ok().filter(Value::is_object).as_ref().and_then(reported_failure);
    }
    let has_failed = result["success"] == false || result["isError"] == true || result["error"].is_string();
    let words = ["error", "message"]
        .into_iter()
        .filter_map(|key| result[key].as_str())
        .find(|text| !text.trim().is_empty());
    has_failed.then(|| words.map_or_else(|| result.to_string(), str::to_owned))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(returned: Value, normal: Value, failure: Option<&str>) {
        let found = result(&Reply::done(Json::from(&returned)));
        assert_eq!((reported_failure(&found).as_deref(), &found), (failure, &normal));
    }

    #[test]
    fn results_take_the_shape_that_suites_expect() {
        let envelope = |text: &str| json!({"content": [{"type": "text", "text": text}, {"text": "more"}]});
        check(json!(null), json!("Success"), None);
        check(json!("[1]"), json!([1]), None);
        check(json!("Errors: none"), json!("Errors: none"), None);
        check(json!({"error": null, "ok": false}), json!({"error": null, "ok": false}), None);
        check(envelope("[1]"), json!("[1]"), None);
        check(json!(envelope("hi").to_string()), json!("hi"), None);
        check(json!(" ERROR no seats"), json!(" ERROR no seats"), Some("ERROR no seats"));
        check(envelope(r#"{"error":"full"}"#), json!(r#"{"error":"full"}"#), Some("full"));
        check(json!({"isError": true, "content": [{"text": "no"}]}), json!({"error": "no"}), Some("no"));
        let declined = json!({"success": false, "message": "declined"});
        check(declined.clone(), declined, Some("declined"));
        assert_eq!(result(&Reply::ended(Outcome::Failed, "boom")), json!({"error": "boom"}));
    }
}
