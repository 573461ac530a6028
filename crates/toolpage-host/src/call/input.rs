//! A call's input, checked before any of it reaches the page.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpage_core::schema::{Argument, ArgumentError};
use toolpage_core::{Json, Tool, integers, json, limits};

/// What to call a tool with.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Input {
    /// The whole input, which has to be an object.
    Json(Value),
    /// `key=value` arguments, which take their types from the tool's schema.
    Arguments(Vec<Argument>),
    /// Like `Json`, but not held to the tool's schema, as in a browser. It shows whether the tool checks it.
    #[serde(skip)]
    Unchecked(Value),
}

impl From<Value> for Input {
    fn from(value: Value) -> Self {
        Self::Json(value)
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum InputError {
    #[error(transparent)]
    Arguments(#[from] ArgumentError),
    #[error("the input has to be a JSON object, such as {{\"name\": \"value\"}}.")]
    NotAnObject,
    #[error("the input nests deeper than the limit of {} levels.", limits::DEPTH)]
    TooDeep,
    #[error("the input is over the limit of {}. Send it in parts.", limits::size(limits::INPUT_BYTES))]
    TooLarge,
    #[error(transparent)]
    Inexact(#[from] integers::Inexact),
    #[error("{0}")]
    AgainstSchema(String),
}

impl Input {
    /// The input as an object. Without a tool, arguments stay strings.
    pub(super) fn value(&self, tool: Option<&Tool>) -> Result<std::borrow::Cow<'_, Value>, ArgumentError> {
        Ok(match (self, tool) {
            (Self::Json(value) | Self::Unchecked(value), _) => std::borrow::Cow::Borrowed(value),
            (Self::Arguments(arguments), Some(tool)) => {
                std::borrow::Cow::Owned(tool.input_schema.input_from(arguments)?)
            }
            (Self::Arguments(arguments), None) => {
                std::borrow::Cow::Owned(toolpage_core::Schema::any_object().input_from(arguments)?)
            }
        })
    }

    /// Why a call of `tool` would refuse it, if it would.
    pub fn objection(&self, tool: &Tool) -> Option<String> {
        self.check(tool).err().map(|error| error.to_string())
    }

    /// The exact text that `tool` will get.
    pub(super) fn check(&self, tool: &Tool) -> Result<Json, InputError> {
        let value = self.value(Some(tool))?;
        if !value.is_object() {
            return Err(InputError::NotAnObject);
        }
        if json::depth(&value) > limits::DEPTH {
            return Err(InputError::TooDeep);
        }
        let text = Json::from(&*value);
        if text.text().len() > limits::INPUT_BYTES {
            return Err(InputError::TooLarge);
        }
        if !matches!(self, Self::Unchecked(_))
            && let Some(objections) = tool.input_schema.objections(&value)
        {
            return Err(InputError::AgainstSchema(objections));
        }
        integers::check_value(&value)?;
        Ok(text)
    }
}
