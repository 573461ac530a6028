//! A call's input. Browsers check nothing against a schema, so the few keywords that `build` writes are checked here.

use serde_json::Value;

use crate::Stop;

pub struct Input<'a> {
    given: &'a Value,
    properties: &'a Value,
}

/// Values as JSON, with commas between.
fn listed<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values.into_iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

fn has_type(value: &Value, name: &Value) -> bool {
    match (name, name.as_str()) {
        (Value::Array(names), _) => names.iter().any(|name| has_type(value, name)),
        (_, Some("string")) => value.is_string(),
        (_, Some("number")) => value.is_number(),
        (_, Some("integer")) => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        (_, Some("boolean")) => value.is_boolean(),
        _ => true,
    }
}

/// Whether two values are equal as JavaScript sees them, where `1` and `1.0` are one number.
pub fn is_same(a: &Value, b: &Value) -> bool {
    a.as_f64().zip(b.as_f64()).map_or_else(|| a == b, |(a, b)| a == b)
}

/// What `value` has to be instead, if anything.
fn unmet(value: &Value, schema: &Value) -> Option<String> {
    let against = |bound: &str| value.as_f64()?.partial_cmp(&schema[bound].as_f64()?);
    let allowed = schema["enum"].as_array();
    if let Some(allowed) = allowed.filter(|allowed| !allowed.iter().any(|each| is_same(each, value))) {
        Some(format!("one of {}", listed(allowed)))
    } else if !has_type(value, &schema["type"]) {
        Some(format!("of type {}", schema["type"]))
    } else if against("minimum").is_some_and(|order| order.is_lt()) {
        Some(format!("at least {}", schema["minimum"]))
    } else if against("maximum").is_some_and(|order| order.is_gt()) {
        Some(format!("at most {}", schema["maximum"]))
    } else {
        None
    }
}

impl<'a> Input<'a> {
    pub fn check(given: &'a Value, schema: &'a Value) -> Result<Self, Stop> {
        let properties = &schema["properties"];
        if !given.is_object() && !given.is_null() {
            return Err(Stop::Input("the input has to be a JSON object.".to_owned()));
        }
        // Models send null for what they mean to leave out.
        for (name, value) in given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            let Some(schema) = properties.get(name) else {
                let known: Vec<_> =
                    properties.as_object().into_iter().flatten().map(|(name, _)| &**name).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let name = Value::from(&**name);
                return Err(Stop::Input(format!("there is no parameter {name}. The tool takes: {known}.")));
            };
            if let Some(wanted) = unmet(value, schema) {
                return Err(Stop::Input(format!("{name} is {value}, and has to be {wanted}.")));
            }
        }
        let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        match required.into_iter().find(|name| given[name].is_null()) {
            Some(name) => Err(Stop::Input(format!("{name} is required."))),
            None => Ok(Self { given, properties }),
        }
    }

    /// The value given, or else the schema's default.
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        [&self.given[name], &self.properties[name]["default"]].into_iter().find(|value| !value.is_null())
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.get(name)?.as_str()
    }

    /// Zero if there is none.
    pub fn count(&self, name: &str) -> usize {
        self.get(name).and_then(Value::as_f64).map_or(0, |number| number as u32 as usize)
    }
}
