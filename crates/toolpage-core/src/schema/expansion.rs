//! Bounds the work that a schema's references can multiply, before any validator is built for it.

use std::collections::HashMap;

use serde_json::Value;

use super::pointed_to;
use crate::limits;

/// Validators recurse once for each reference that they follow.
const LONGEST_CHAIN: usize = 4 * limits::DEPTH;
/// A long list, such as an `enum`, is work again at each reference to it.
const MEMBERS_PER_SUBSCHEMA: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("its references expand to over {} subschemas or {LONGEST_CHAIN} levels", limits::SCHEMA_EXPANSION)]
pub(super) struct TooLarge;

struct Walk<'a> {
    root: &'a Value,
    named: HashMap<&'a str, Vec<&'a Value>>,
    path: Vec<&'a Value>,
    budget: usize,
    is_recursive: bool,
}

/// Returns whether the schema refers back to itself.
pub(super) fn check(root: &Value) -> Result<bool, TooLarge> {
    let mut walk = Walk {
        root,
        named: HashMap::new(),
        path: Vec::new(),
        budget: limits::SCHEMA_EXPANSION,
        is_recursive: false,
    };
    walk.index(root);
    walk.visit(root).map(|()| walk.is_recursive)
}

fn last_name(reference: &str) -> &str {
    reference.trim_end_matches('#').rsplit(['#', '/', ':']).next().unwrap_or_default()
}

impl<'a> Walk<'a> {
    /// Notes every name that a reference could end in. Guessing too many targets only overstates the work.
    fn index(&mut self, value: &'a Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.index(item)),
            Value::Object(members) => {
                for (key, member) in members {
                    match (key.as_str(), member) {
                        ("$anchor" | "$dynamicAnchor" | "$id" | "id", Value::String(name)) => {
                            self.named.entry(last_name(name)).or_default().push(value);
                        }
                        (key, Value::Object(_)) => self.named.entry(key).or_default().push(member),
                        _ => {}
                    }
                    self.index(member);
                }
            }
            _ => {}
        }
    }

    fn targets(&self, reference: &str) -> Vec<&'a Value> {
        match pointed_to(reference, self.root) {
            Some(target) => vec![target],
            None => {
                let reference = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
                self.named.get(last_name(&reference)).cloned().unwrap_or_default()
            }
        }
    }

    fn visit(&mut self, value: &'a Value) -> Result<(), TooLarge> {
        let members = match value {
            Value::Array(items) => items.len(),
            Value::Object(members) => members.len(),
            _ => return Ok(()),
        };
        if self.path.iter().any(|seen| std::ptr::eq(*seen, value)) {
            self.is_recursive = true;
            return Ok(());
        }
        let cost = 1 + members / MEMBERS_PER_SUBSCHEMA;
        self.budget =
            self.budget.checked_sub(cost).filter(|_| self.path.len() < LONGEST_CHAIN).ok_or(TooLarge)?;
        self.path.push(value);
        for item in value.as_array().into_iter().flatten() {
            self.visit(item)?;
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            match (key.as_str(), member) {
                ("$ref" | "$dynamicRef" | "$recursiveRef", Value::String(reference)) => {
                    self.targets(reference).into_iter().try_for_each(|target| self.visit(target))?;
                }
                ("$defs" | "definitions", _) if self.path.len() == 1 => {}
                _ => self.visit(member)?,
            }
        }
        self.path.pop();
        Ok(())
    }
}
