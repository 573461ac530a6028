//! Bounds the work that a schema's references can multiply, before any validator is built for it.

use std::collections::HashMap;

use serde_json::Value;

use crate::limits;

/// Validators recurse once for each reference that they follow.
const LONGEST_CHAIN: usize = 4 * limits::DEPTH;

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
        let reference = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
        match reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer)) {
            Some(target) => vec![target],
            None => self.named.get(last_name(&reference)).cloned().unwrap_or_default(),
        }
    }

    fn visit(&mut self, value: &'a Value) -> Result<(), TooLarge> {
        let is_cycle = self.path.iter().any(|seen| std::ptr::eq(*seen, value));
        self.is_recursive |= is_cycle;
        if is_cycle || !(value.is_object() || value.is_array()) {
            return Ok(());
        }
        self.budget =
            self.budget.checked_sub(1).filter(|_| self.path.len() < LONGEST_CHAIN).ok_or(TooLarge)?;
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
