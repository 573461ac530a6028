//! What a frame says of itself through `js/audit`. All of it is the page's claim.
//!
//! Each `place` is worked out afterwards, from the source.

use serde::Deserialize;

use crate::evidence::Place;

/// One document's record.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Seen {
    /// It is no picture, text or other file that a browser can show.
    pub is_html: bool,
    /// It is a secure context.
    pub is_secure: bool,
    /// Its `html lang`, or empty.
    pub language: String,
    /// One of its inline scripts names `modelContext`.
    pub mentions_api: bool,
    /// It has called `waitForToolsUntil`.
    pub has_asked_to_wait: bool,
    /// The last registration of each name that was accepted, then those that were refused.
    pub registrations: Vec<Registration>,
    /// The shapes from earlier drafts that it uses.
    pub shapes: Vec<Shape>,
    /// The types of event that it listens for on `modelContext`.
    pub listeners: Vec<Shape>,
    /// Its forms, tools or not.
    pub forms: Vec<Form>,
    /// Where its links lead, within its origin.
    pub links: Vec<String>,
    /// The addresses of its scripts.
    pub scripts: Vec<String>,
    /// The `rel` and address of each `<link>` that may lead to a manifest.
    pub relations: Vec<(String, String)>,
    /// Its Content Security Policies in `<meta>`.
    pub security_policies: Vec<Element>,
    /// Its origin-trial tokens in `<meta>`.
    pub trial_tokens: Vec<Element>,
    /// Its iframes, with their addresses.
    pub iframes: Vec<Element>,
}

/// One call of `registerTool`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Registration {
    /// The name as given.
    pub name: String,
    /// The calls that led to it, the innermost first.
    pub stack: Vec<Place>,
    /// The call, or else the definition.
    #[serde(skip)]
    pub place: Place,
    /// The names of the definition's members.
    pub members: Vec<String>,
    /// The names of the options beside it.
    pub options: Vec<String>,
    /// The members of its `annotations`, each with `true`, `false` or the type of its value.
    pub hints: Vec<(String, String)>,
    /// As given.
    pub exposed_to: Vec<String>,
    /// Its `execute` uses the second parameter as a signal.
    pub mistakes_signal: bool,
    /// Why the browser would not have it.
    pub refusal: Option<Refusal>,
    /// How long after the load event its name was first registered.
    pub late_ms: u64,
    /// How often its name had been registered before.
    pub repeats: u32,
    /// Where scripts can reach it, such as `window.tools.pay`.
    pub global: Option<String>,
}

/// The error with which a registration was refused.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Refusal {
    /// Its name, such as `InvalidStateError`.
    pub kind: String,
    /// The browser's words.
    pub message: String,
}

/// The first use of an older shape, or of a type of event.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// As in a listing's `olderShapes`, or the type.
    pub shape: String,
    /// The calls that led to it, the innermost first.
    pub stack: Vec<Place>,
    /// The page's own one among them.
    #[serde(skip)]
    pub place: Place,
    /// That script also has today's way of doing it, and so seems to choose between them.
    #[serde(skip)]
    pub has_alternative: bool,
}

/// A `<form>`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Form {
    /// Where it is.
    pub locator: Locator,
    /// Its `toolname`.
    pub name: Option<String>,
    /// Its `tooldescription`.
    pub description: Option<String>,
    /// Its id, name or action, to call it by.
    pub label: String,
    /// It has `toolautosubmit`.
    pub submits_itself: bool,
    /// It has a button that submits it.
    pub has_submit_button: bool,
    /// All but its buttons and outputs.
    pub controls: Vec<Control>,
}

/// One field of a form.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Control {
    /// Where it is.
    pub locator: Locator,
    /// Its name, or empty.
    pub name: String,
    /// Its id, or empty.
    pub id: String,
    /// Its `type`, or `custom` for a custom element.
    pub kind: String,
    /// Its `autocomplete`, in lower case.
    pub autocomplete: String,
    /// It has `required`.
    pub is_required: bool,
    /// It is disabled or read-only.
    pub is_locked: bool,
}

/// An element, and the one attribute of it that matters.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Element {
    /// Where it is.
    pub locator: Locator,
    /// That attribute's value.
    pub text: String,
}

/// What finds an element's tag in the source.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Locator {
    pub(crate) key: String,
    pub(crate) index: usize,
    pub(crate) among: usize,
    /// The tag, or the nearest thing to it that was found.
    #[serde(skip)]
    pub place: Place,
}
