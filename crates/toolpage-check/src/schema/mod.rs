//! Views of a schema: its parameters, its subschemas and its text.

pub mod difference;
mod parts;

use std::collections::HashSet;

use serde_json::Value;
use toolpage_core::limits;
use toolpage_core::schema::Place;
use toolpage_core::text::clip;

pub use parts::{Part, parts, texts};

const LONGEST_PATH: usize = 200;

/// The input as a whole, one of its properties at any depth, or the items of an array.
pub struct Field<'a> {
    /// Such as `lines[].count`. The input's own is empty.
    pub path: String,
    /// Its key, if it is a property.
    pub name: Option<&'a str>,
    /// The subschemas that apply to it.
    pub place: Place<'a>,
    /// How many objects it is inside.
    pub depth: usize,
    /// Its object has to have it, whichever branch applies.
    pub is_required: bool,
    /// A property that it is inside has a description.
    pub is_inside_described: bool,
}

impl<'a> Field<'a> {
    /// The first value that is given to a keyword.
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.place.keyword(keyword).next()
    }

    /// Its description, or empty.
    pub fn description(&self) -> &'a str {
        self.place.keyword("description").find_map(Value::as_str).unwrap_or_default().trim()
    }

    /// The names of its properties, each once.
    pub fn keys(&self) -> Vec<&'a str> {
        let mut seen = HashSet::new();
        let all =
            self.place.keyword("properties").filter_map(Value::as_object).flat_map(|known| known.keys());
        all.map(String::as_str).filter(|key| seen.insert(*key)).collect()
    }

    /// How a sentence names it.
    pub fn label(&self) -> String {
        if self.path.is_empty() { "the input".to_owned() } else { crate::text::quoted(&self.path) }
    }

    fn inner(&self, name: Option<&'a str>, is_required: bool) -> Self {
        let (path, place) = match name {
            Some(name) if self.path.is_empty() => (name.to_owned(), self.place.member(name)),
            Some(name) => (format!("{}.{name}", self.path), self.place.member(name)),
            None => (format!("{}[]", self.path), self.place.item()),
        };
        Self {
            path: clip(&path, LONGEST_PATH).into_owned(),
            name,
            place,
            depth: self.depth + usize::from(name.is_some()),
            is_required,
            is_inside_described: self.is_inside_described
                || (self.depth > 0 && !self.description().is_empty()),
        }
    }
}

/// The input and all that is in it, outermost first. A subschema that is referred to twice is entered once.
pub fn fields(root: &Value) -> Vec<Field<'_>> {
    let place = Place::new(root, [root]);
    let mut all = vec![Field {
        path: String::new(),
        name: None,
        place,
        depth: 0,
        is_required: true,
        is_inside_described: false,
    }];
    let (mut entered, mut work, mut next) = (HashSet::new(), 0, 0);
    while let Some(field) = all.get(next) {
        next += 1;
        let mut is_new = |keyword| {
            field.place.keyword(keyword).filter(|inner| entered.insert(std::ptr::from_ref(*inner))).count()
                > 0
        };
        let keys = if is_new("properties") { field.keys() } else { Vec::new() };
        let has_items = is_new("items") && field.get("items").is_some_and(Value::is_object);
        let own = field.place.schemas().iter().take(1).map(|own| toolpage_core::schema::resolve(own, root));
        let required: HashSet<_> =
            own.filter_map(|own| own["required"].as_array()).flatten().filter_map(Value::as_str).collect();
        let names = keys.into_iter().map(Some).chain(has_items.then_some(None));
        let inner = names.map(|name| field.inner(name, name.is_some_and(|name| required.contains(name))));
        let within_limit = |inner: &Field<'_>| {
            work += field.place.schemas().len() + inner.place.schemas().len();
            work < limits::SCHEMA_EXPANSION
        };
        let inner: Vec<_> = inner.take_while(within_limit).collect();
        all.extend(inner);
    }
    all
}

/// The properties among [`fields`].
pub fn parameters(root: &Value) -> impl Iterator<Item = Field<'_>> {
    fields(root).into_iter().filter(|field| field.name.is_some())
}
