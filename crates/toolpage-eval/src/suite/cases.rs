//! From the JSON of an evals file to its cases.

use serde_json::{Map, Value, json};
use toolpage_core::text::{closest, quote};

use super::{
    CALLS_PER_CASE, Case, Document, ExpectedCall, Fault, LoadError, Message, NESTED_UNORDERED, Node, Suite,
};
use crate::matching::Matcher;

type Members = Map<String, Value>;

pub(super) fn read(document: &Document) -> Result<Suite, LoadError> {
    document.check_integers()?;
    let refuse = |problem: &str| Err(document.blame(Fault::new(problem)));
    let items = match &document.value {
        Value::Array(items) if items.is_empty() => return refuse("it has no cases. Add one."),
        Value::Array(items) => items,
        other if other.get("tools").is_some() => {
            return refuse("it is a tools file. A suite is an array of cases.");
        }
        _ => return refuse(r#"a suite is an array of cases: [{"messages": [...], "expectedCall": [...]}]."#),
    };
    let cases = items.iter().zip(document.item_lines()).enumerate().map(|(index, (item, line))| {
        let name = name(item, index);
        case(item, name.clone(), line)
            .map_err(|fault| LoadError { case: Some(name), ..document.blame(fault.under(index)) })
    });
    Ok(Suite { path: document.path.clone(), cases: cases.collect::<Result<_, _>>()? })
}

fn name(case: &Value, index: usize) -> String {
    let said = case["messages"].as_array().into_iter().flatten().map(|message| &message["content"]);
    let mut texts = std::iter::once(&case["name"]).chain(said).filter_map(Value::as_str).map(str::trim);
    texts.find(|text| !text.is_empty()).map_or_else(|| format!("Test {}", index + 1), str::to_owned)
}

fn case(value: &Value, name: String, line: usize) -> Result<Case, Fault> {
    let members = object(value, "a case", &["name", "messages", "expectedCall"])?;
    let messages = list(members, "messages", message)?.unwrap_or_default();
    let case = Case { name, line, messages, expected: list(members, "expectedCall", node)? };
    if case.calls().len() > CALLS_PER_CASE {
        return Err(Fault::new(format!("it expects over the limit of {CALLS_PER_CASE} calls. Split it.")));
    }
    Ok(case)
}

/// Other keys are allowed, as comments. One that is a slip for a missing key would leave something unchecked.
fn object<'a>(value: &'a Value, what: &str, known: &[&str]) -> Result<&'a Members, Fault> {
    let members = value.as_object().ok_or_else(|| Fault::new(format!("{what} has to be an object.")))?;
    let missing = || known.iter().copied().filter(|key| !members.contains_key(*key));
    for key in members.keys().filter(|key| !known.contains(&key.as_str())) {
        let spelt_out = match key.as_str() {
            "args" | "input" | "parameters" => "arguments",
            "expectedResult" | "output" => "result",
            other => other,
        };
        if let Some(meant) = closest(spelt_out, missing()) {
            return Err(
                Fault::new(format!("{what} has no key {}. Did you mean {meant}?", quote(key))).under(key)
            );
        }
    }
    Ok(members)
}

fn given<'a>(members: &'a Members, key: &str) -> Option<&'a Value> {
    members.get(key).filter(|value| !value.is_null())
}

fn list<T>(
    members: &Members,
    key: &str,
    read: fn(&Value) -> Result<T, Fault>,
) -> Result<Option<Vec<T>>, Fault> {
    let read = |value: &Value| match value {
        Value::Array(items) => Fault::each(items, read),
        _ => Err(Fault::new(format!("{key} has to be an array. Put it in [ ]."))),
    };
    given(members, key).map(read).transpose().map_err(|fault| fault.under(key))
}

pub(super) fn string(value: &Value, key: &str) -> Result<String, Fault> {
    let missing = || Fault::new(format!("{key} has to be given, as a string.")).under(key);
    value[key].as_str().map(str::to_owned).ok_or_else(missing)
}

fn message(value: &Value) -> Result<Message, Fault> {
    let members = object(value, "a message", &[])?;
    let or_empty = |key| given(members, key).cloned().unwrap_or_else(|| json!({}));
    Ok(match (value["type"].as_str().unwrap_or("message"), value["role"].as_str()) {
        ("message", Some("model" | "assistant")) => Message::Model(string(value, "content")?),
        ("message", Some("user") | None) => Message::User(string(value, "content")?),
        ("message", _) => return Err(Fault::new("a message's role is user or model.").under("role")),
        ("functioncall", _) => {
            Message::Call { name: string(value, "name")?, arguments: or_empty("arguments") }
        }
        ("functionresponse", _) => {
            let result = Some(&value["response"]["result"]).filter(|result| !result.is_null());
            let response = result.cloned().unwrap_or_else(|| or_empty("response"));
            Message::Response { name: string(value, "name")?, value: response }
        }
        _ => {
            let problem = "a message's type is message, functioncall or functionresponse.";
            return Err(Fault::new(problem).under("type"));
        }
    })
}

fn node(value: &Value) -> Result<Node, Fault> {
    let keys = ["functionName", "arguments", "result", "mockOutput", "optional", "ordered", "unordered"];
    let members = object(value, "an expected call", &keys)?;
    match (list(members, "unordered", node)?, list(members, "ordered", node)?, members.get("functionName")) {
        (Some(nodes), None, None) if nodes.len() > NESTED_UNORDERED && Node::only_calls(&nodes).is_none() => {
            Err(Fault::new(format!(
                "an unordered group that holds other groups is limited to {NESTED_UNORDERED} members. Split it."
            )))
        }
        (Some(nodes), None, None) => Ok(Node::Unordered(nodes)),
        (None, Some(nodes), None) => Ok(Node::Ordered(nodes)),
        (None, None, Some(_)) => call(value, members).map(|call| Node::Call(Box::new(call))),
        _ => Err(Fault::new("an expected call has exactly one of functionName, ordered and unordered.")),
    }
}

fn call(value: &Value, members: &Members) -> Result<ExpectedCall, Fault> {
    let matcher =
        |key, value: Option<&Value>| value.map(Matcher::read).transpose().map_err(|fault| fault.under(key));
    let arguments = given(members, "arguments");
    if arguments.is_some_and(|arguments| !arguments.is_object()) {
        return Err(Fault::new("arguments has to be an object, or null for any.").under("arguments"));
    }
    let optional = given(members, "optional").map_or(Some(false), Value::as_bool);
    Ok(ExpectedCall {
        name: string(value, "functionName")?,
        arguments: matcher("arguments", arguments)?,
        result: matcher("result", members.get("result"))?,
        mock_output: members.get("mockOutput").cloned(),
        optional: optional.ok_or_else(|| Fault::new("optional is true or false.").under("optional"))?,
    })
}
