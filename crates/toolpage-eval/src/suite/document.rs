//! A JSON file that a person wrote, and the line of a fault in it.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;
use serde_json::value::RawValue;
use toolpage_core::text::{clip, quote};
use toolpage_core::{integers, json, limits};

use super::FILE_BYTES;

/// Room for a schema or an input of the greatest depth, inside what a file wraps around it.
const DEEPEST: usize = limits::DEPTH + 32;

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {}{problem}", path.display(),
    line.map(|line| format!(":{line}")).unwrap_or_default(),
    case.as_ref().map(|name| format!("case {}: ", quote(&clip(name, 80)))).unwrap_or_default())]
pub struct LoadError {
    /// The file.
    pub path: PathBuf,
    /// The line at fault, counted from one.
    pub line: Option<usize>,
    /// The name of the case at fault.
    pub case: Option<String>,
    /// What is wrong, and what to do.
    pub problem: String,
}

/// A problem with a part of a document. It gathers its path on the way out.
#[derive(Debug)]
pub(crate) struct Fault {
    /// Keys and indexes, innermost first.
    path: Vec<String>,
    problem: String,
}

impl Fault {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { path: Vec::new(), problem: problem.into() }
    }

    pub fn under(mut self, key: impl ToString) -> Self {
        self.path.push(key.to_string());
        self
    }

    /// Reads every item, and blames the first that fails.
    pub fn each<T>(items: &[Value], read: impl Fn(&Value) -> Result<T, Self>) -> Result<Vec<T>, Self> {
        items.iter().enumerate().map(|(index, item)| read(item).map_err(|fault| fault.under(index))).collect()
    }
}

pub(crate) struct Document {
    pub path: PathBuf,
    pub value: Value,
    text: String,
}

impl Document {
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| refusal(path, None, format!("{error}. Check the path and its permissions.")))?;
        Self::parse(path, &bytes)
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, LoadError> {
        let refuse = |line, problem| Err(refusal(path, line, problem));
        if bytes.len() > FILE_BYTES {
            return refuse(None, format!("it is over the limit of {}. Split it.", limits::size(FILE_BYTES)));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            let line = text.split('\n').position(|line| line.contains('\u{fffd}')).map(|index| index + 1);
            return refuse(line, "it is not UTF-8. Save the file as UTF-8.".to_owned());
        }
        let too_deep = || format!("it nests deeper than the limit of {DEEPEST} levels.");
        match json::parse_lossy::<Value>(&text) {
            Ok(value) if json::depth(&value) > DEEPEST => refuse(None, too_deep()),
            Ok(value) => Ok(Self { path: path.to_owned(), value, text: text.into_owned() }),
            Err(error) if error.to_string().starts_with("recursion limit") => {
                refuse(Some(error.line()), too_deep())
            }
            Err(error) => refuse(Some(error.line()), format!("it is not JSON: {error}.")),
        }
    }

    /// The line on which each item of a top-level array starts.
    pub fn item_lines(&self) -> Vec<usize> {
        let (mut counted_to, mut line) = (0, 1);
        let line_of = |item: &RawValue| {
            let start = self.offset(item.get());
            line += self.text[counted_to..start].matches('\n').count();
            counted_to = start;
            line
        };
        serde_json::from_str::<Vec<&RawValue>>(&self.text)
            .unwrap_or_default()
            .into_iter()
            .map(line_of)
            .collect()
    }

    pub fn blame(&self, fault: Fault) -> LoadError {
        let mut part = self.text.trim_start();
        for key in fault.path.iter().rev() {
            let Some(inner) = child(part, key) else { break };
            part = inner;
        }
        let line = 1 + self.text[..self.offset(part)].matches('\n').count();
        refusal(&self.path, Some(line), fault.problem)
    }

    /// Refuses an integer that is already another in `value`.
    pub fn check_integers(&self) -> Result<(), LoadError> {
        (1..).zip(self.text.split('\n')).try_for_each(|(number, line)| {
            integers::check_past_64_bits(line)
                .map_err(|error| refusal(&self.path, Some(number), error.to_string()))
        })
    }

    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }
}

fn refusal(path: &Path, line: Option<usize>, problem: String) -> LoadError {
    LoadError { path: path.to_owned(), line, case: None, problem }
}

/// The text of an item or a member, as a slice of `json`.
fn child<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let child = if json.starts_with('[') {
        *serde_json::from_str::<Vec<&RawValue>>(json).ok()?.get(key.parse::<usize>().ok()?)?
    } else {
        serde_json::from_str::<HashMap<String, &RawValue>>(json).ok()?.remove(key)?
    };
    Some(child.get())
}
