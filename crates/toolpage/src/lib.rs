//! Use any web page's WebMCP tools from Rust.
//!
//! A [`Host`] starts a browser when it first needs one, and opens [`Page`]s in it. A page lists its tools
//! and calls them. Every call ends once, with a [`Reply`] whose [`Outcome`] says whether the tool ran.
//! A site that `toolpage build` wrote needs no browser: name its manifest, or set [`Options::no_browser`].
//! All of it needs a Tokio runtime with I/O and time enabled.
//!
//! ```no_run
#![doc = include_str!("../examples/flights.rs")]
//! ```
//!
//! A call that needs a person is `denied` unless [`CallOptions::approval`] says otherwise. With
//! [`Approval::Ask`], start it with [`Page::start`], show the person [`Question::describe`], and pass their
//! decision to [`Call::answer`].

pub use toolpage_core::claims::{ClaimedTool, Claims, FormTool, RunsIn};
pub use toolpage_core::{
    Annotations, Answer, Form, Grant, Json, Kind, Listing, Outcome, Policy, Question, QuestionKind, Reply,
    Runtime, Schema, Tool, Tools,
};
pub use toolpage_host::{
    Approval, BrowserError, Call, CallOptions, Discovery, Error, FetchError, FetchFailure, FoundBy,
    FoundManifest, Handles, Home, Host, Input, Launch, LoadFailure, Location, ManifestError, News, Options,
    Page, RuntimeChoice, Target, Timing,
};
