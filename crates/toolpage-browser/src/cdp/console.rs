//! A page's errors, in about the words that a console would show.

use serde_json::Value;

use crate::Event;

/// A primitive as itself, a plain object by its first members, and anything else as the browser describes it.
fn shown(remote: &Value) -> String {
    let words = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if remote["className"] == "Object"
        && let Some(members) = remote["preview"]["properties"].as_array()
    {
        let member = |member: &Value| format!("{}: {}", words(&member["name"]), words(&member["value"]));
        return format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(", "));
    }
    ["description", "value", "type"]
        .into_iter()
        .find_map(|key| remote.get(key))
        .map(words)
        .unwrap_or_default()
}

pub(super) fn logged(params: &Value) -> Option<Event> {
    let arguments =
        params["args"].as_array().filter(|_| params["type"] == "error" || params["type"] == "assert")?;
    Some(Event::Erred { text: arguments.iter().map(shown).collect::<Vec<_>>().join(" "), is_uncaught: false })
}

pub(super) fn thrown(params: &Value) -> Event {
    let details = &params["exceptionDetails"];
    let summary = || details["text"].as_str().unwrap_or_default().to_owned();
    Event::Erred { text: details.get("exception").map_or_else(summary, shown), is_uncaught: true }
}
