//! A script tool's module, checked for the faults that would otherwise show only in a visitor's browser.

use super::{Fault, Key};
use crate::Error;
use crate::javascript::{tokens, unquoted};
use crate::sources::{Text, find_one};

fn relative_import<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    (0..tokens.len()).find_map(|place| match tokens[place..] {
        ["import", "(", name, ..] | ["import" | "from", name, ..] => {
            let name = unquoted(name)?;
            (name.starts_with("./") || name.starts_with("../")).then_some(name)
        }
        _ => None,
    })
}

pub fn read(name: &str, key: Key<'_>) -> Result<String, Error> {
    let path = find_one(name, &key.place())?;
    if !path.extension().is_some_and(|kind| kind == "js" || kind == "mjs") {
        return Err(key.error(Fault::NotJavaScript));
    }
    let text = Text::read(&path)?;
    let tokens = tokens(text.all());
    if let Some(name) = relative_import(&tokens) {
        return Err(text.place(text.line_of(name, 0)).error(Fault::RelativeImport(name.into())));
    }
    // The tokens are approximate, so only a script that nowhere has the words is refused.
    if !["export", "default"].iter().all(|word| text.all().contains(word)) {
        return Err(text.place(1).error(Fault::NoDefaultExport));
    }
    Ok(text.all().to_owned())
}
