//! `[tools]` and `[forms]`.

use serde_json::{Value, json};
use toolpage_core::limits::{DESCRIPTION_BYTES, size};
use toolpage_core::names::is_tool_name;
use toolpage_core::{Annotations, Schema};

use super::{Fault, Key, script, shape, site};
use crate::collections::Collections;
use crate::definition::{Form, Pages, Source, Tool};
use crate::{Error, schema, sources};

/// Keys that only one kind of tool has, each with the key that makes that kind.
const OWNED_KEYS: [(&str, &str); 5] = [
    ("fields", "collection"),
    ("params", "collection"),
    ("limit", "collection"),
    ("input", "script"),
    ("csv", "data"),
];

pub fn check_names(config: &shape::Config, pages: &Pages, root: Key<'_>) -> Result<(), Error> {
    let tools = root.at("tools").entries(&config.tools).map(|(name, _, key)| (name, key, false));
    let forms = root.at("forms").entries(&config.forms).map(|(name, _, key)| (name, key, true));
    for (name, key, is_form) in tools.chain(forms) {
        if !is_tool_name(name) {
            return Err(key.error(Fault::ToolName(name.into())));
        }
        if let Some((_, switch)) = pages.tools().find(|(taken, _)| *taken == name) {
            return Err(key.error(Fault::BuiltIn(name.into(), switch)));
        }
        if is_form && config.tools.contains_key(name) {
            return Err(key.error(Fault::NameTaken(name.into())));
        }
    }
    Ok(())
}

fn words(text: &str, name: &'static str, key: Key<'_>) -> Result<String, Error> {
    if text.len() > DESCRIPTION_BYTES {
        return Err(key.at(name).error(Fault::TooLong(name, size(DESCRIPTION_BYTES))));
    }
    Ok(text.trim().to_owned())
}

fn description(text: &str, key: Key<'_>) -> Result<String, Error> {
    let text = Some(words(text, "description", key)?).filter(|text| !text.is_empty());
    text.ok_or_else(|| key.at("description").error(Fault::Empty("description")))
}

pub fn form((name, form, key): (&str, &shape::Form, Key<'_>)) -> Result<Form, Error> {
    let params = key.at("params").entries(&form.params);
    Ok(Form {
        name: name.to_owned(),
        selector: site::selector(&form.selector, key.at("selector"))?,
        description: description(&form.description, key)?,
        submits_itself: form.autosubmit,
        params: params.map(|(control, text, _)| (control.to_owned(), text.clone())).collect(),
    })
}

fn script_input(tool: &shape::Tool, key: Key<'_>) -> Result<Value, Error> {
    let mut input =
        if tool.input.is_some() { key.value() } else { json!({"type": "object", "properties": {}}) };
    if input["type"].is_null() {
        input["type"] = "object".into();
    }
    let schema = Schema::new(input.clone());
    match schema.problem().or((input["type"] != "object").then_some("its type has to be \"object\"")) {
        Some(problem) => Err(key.error(Fault::Input(problem.trim_end_matches('.').to_owned()))),
        None => Ok(input),
    }
}

pub fn tool(
    (name, tool, key): (&str, &shape::Tool, Key<'_>),
    collections: &Collections,
    warnings: &mut Vec<String>,
) -> Result<Tool, Error> {
    let description = description(&tool.description, key)?;
    let kinds = [&tool.collection, &tool.data, &tool.script];
    if kinds.iter().filter(|kind| kind.is_some()).count() != 1 {
        return Err(key.error(Fault::OneSource));
    }
    for (owned, owner) in OWNED_KEYS.into_iter().filter(|(_, owner)| key.find(owner).is_none()) {
        key.find(owned).map_or(Ok(()), |key| Err(key.error(Fault::Misplaced(owned, owner))))?;
    }
    let (input_schema, source) = match kinds {
        [Some(collection), ..] => {
            let records = collections.get(collection, key.at("collection"))?;
            let (schema, collection) = records.publish(tool, key, warnings)?;
            (schema, Source::Collection(collection))
        }
        [_, Some(data), _] => {
            let path = sources::find_one(data, &key.at("data").place())?;
            (schema::object(json!({}), &[]), Source::Document(sources::document(&path, &tool.csv, warnings)?))
        }
        [.., script] => {
            let script = script::read(script.as_deref().unwrap_or_default(), key.at("script"))?;
            (script_input(tool, key.at("input"))?, Source::Script(script))
        }
    };
    let annotations = Annotations {
        read_only_hint: tool.read_only.unwrap_or(tool.script.is_none() && !tool.consequential),
        untrusted_content_hint: tool.untrusted,
        consequential_hint: tool.consequential,
        debugging: false,
    };
    if annotations.read_only_hint && annotations.consequential_hint {
        return Err(key.at("consequential").error(Fault::Hints));
    }
    let title = words(&tool.title, "title", key)?;
    Ok(Tool { name: name.to_owned(), title, description, input_schema, annotations, source })
}
