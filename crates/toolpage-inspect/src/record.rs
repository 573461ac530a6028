//! One call, as the timeline keeps it.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use serde_json::{Value, json};
use toolpage_core::text::clip;
use toolpage_core::{Json, Question, QuestionKind, Reply, Tool};
use toolpage_host::{Call, Conclusion};

use crate::origin::Origin;
use crate::pages::Shown;
use crate::secrets::Secrets;

/// How much of an input, value or error goes into an update, and is kept when memory runs short.
const PREVIEW_BYTES: usize = 2_000;
const LONGEST_NAME: usize = 200;
const LONGEST_URL: usize = 2_000;
const MOST_ERRORS: usize = 10;
const LONGEST_ERROR: usize = 1_000;

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Caller {
    Agent,
    Inspector,
    Chat,
}

pub(crate) struct Record {
    pub page: String,
    pub url: String,
    pub origin: Option<Arc<Origin>>,
    /// As its page's was when it began.
    pub visit: u64,
    pub tool: String,
    pub by: Caller,
    /// With its passwords masked, as is all else here.
    pub input: String,
    /// For a replay, where that is not the same.
    exact_input: Option<String>,
    /// The tool that it was masked for.
    definition: Option<Arc<Tool>>,
    /// Once it has ended.
    pub reply: Option<Reply>,
    pub approved_by: Option<String>,
    /// Its result may depend on what a person typed.
    pub was_prompted: bool,
    /// Only the start of its input, value and error is left.
    pub is_shortened: bool,
    /// The start of a value that is no longer kept.
    value_start: Option<String>,
    question: Option<(Question, Instant)>,
    started: SystemTime,
    began: Instant,
    waited: Duration,
    pub ended: Option<Instant>,
    console: Vec<(bool, String)>,
}

fn preview(text: &str) -> &str {
    &text[..text.floor_char_boundary(PREVIEW_BYTES)]
}

impl Record {
    pub fn new(call: &Call, shown: Option<&Shown>, tool: &str, input: &Value, secrets: &mut Secrets) -> Self {
        let outline = shown.and_then(|shown| shown.outline.as_ref());
        let mut record = Self {
            page: call.page().handle().to_owned(),
            url: clip(&secrets.hide_in_address(&call.page().url()), LONGEST_URL).into_owned(),
            origin: shown.map(|shown| shown.origin.clone()),
            visit: shown.map_or(0, |shown| shown.visit),
            tool: clip(tool, LONGEST_NAME).into_owned(),
            by: Caller::Agent,
            input: String::new(),
            exact_input: None,
            definition: outline
                .and_then(|outline| outline.tools.iter().find(|each| each.name == tool).cloned()),
            reply: None,
            approved_by: None,
            was_prompted: false,
            is_shortened: false,
            value_start: None,
            question: None,
            started: SystemTime::now(),
            began: Instant::now(),
            waited: Duration::ZERO,
            ended: None,
            console: Vec::new(),
        };
        record.mask(input, secrets);
        record
    }

    fn mask(&mut self, input: &Value, secrets: &mut Secrets) {
        let masked = secrets.mask(input, self.definition.as_deref());
        self.exact_input = (masked != *input).then(|| input.to_string());
        self.input = masked.to_string();
    }

    /// The call may have found a tool that was not on show when it began.
    pub fn mask_for(&mut self, tool: Option<&Arc<Tool>>, secrets: &mut Secrets) {
        if tool.is_some()
            && tool != self.definition.as_ref()
            && let Some(input) = self.exact_input()
        {
            self.definition = tool.cloned();
            self.mask(&input, secrets);
        }
    }

    /// What it was called with, unless only the start of that is left.
    pub fn exact_input(&self) -> Option<Value> {
        serde_json::from_str(self.exact_input.as_ref().unwrap_or(&self.input)).ok()
    }

    /// Whether `input` lacks something.
    pub fn is_masked(&self) -> bool {
        self.exact_input.is_some()
    }

    /// The time that a person takes is not the tool's.
    pub fn ask(&mut self, question: Option<Question>) {
        self.waited += self.question.take().map_or(Duration::ZERO, |(_, since)| since.elapsed());
        self.was_prompted |= matches!(question, Some(Question { asks: QuestionKind::Prompt { .. }, .. }));
        self.question = question.map(|question| (question, Instant::now()));
    }

    pub fn end(&mut self, Conclusion { reply, approved_by }: Conclusion<'_>, secrets: &Secrets) {
        self.ask(None);
        self.definition = None;
        secrets.hide_in_reply(self.reply.insert(Reply { tools: None, url: None, ..reply.clone() }));
        (self.approved_by, self.ended) = (approved_by.map(str::to_owned), Some(Instant::now()));
    }

    pub fn has_room_for_errors(&self) -> bool {
        self.console.len() < MOST_ERRORS
    }

    pub fn note_error(&mut self, text: &str, is_uncaught: bool) {
        self.console.push((is_uncaught, clip(text, LONGEST_ERROR).into_owned()));
    }

    fn texts(&self) -> [Option<&str>; 3] {
        let reply = self.reply.as_ref();
        let value = reply.and_then(|reply| reply.value.as_ref()).map(Json::text);
        [
            Some(&self.input),
            value.or(self.value_start.as_deref()),
            reply.and_then(|reply| reply.error.as_deref()),
        ]
    }

    /// The bytes that [`Record::shorten`] would free.
    pub fn excess(&self) -> usize {
        let texts = self.texts().into_iter().chain([self.exact_input.as_deref()]);
        texts.flatten().map(|text| text.len() - preview(text).len()).sum()
    }

    pub fn shorten(&mut self) {
        (self.input, self.is_shortened) = (preview(&self.input).to_owned(), true);
        self.exact_input = self.exact_input.as_deref().map(|exact| preview(exact).to_owned());
        if let Some(reply) = &mut self.reply {
            self.value_start = reply.value.take().map(|value| preview(value.text()).to_owned());
            reply.error = reply.error.as_deref().map(|error| preview(error).to_owned());
        }
    }

    /// As `Call` in `api.ts`.
    pub fn describe(&self, id: u64, is_whole: bool) -> Value {
        let [input, value, error] = self.texts().map(|text| if is_whole { text } else { text.map(preview) });
        let open = if self.question.is_some() { "waiting" } else { "running" };
        let question = self.question.as_ref().map(|(Question { number, origin, input, asks, .. }, _)| {
            json!({"number": number, "origin": origin, "input": input.text(), "asks": asks})
        });
        let logged = |(is_uncaught, text): &(bool, String)| json!({"kind": if *is_uncaught { "exception" } else { "console" }, "text": text});
        let took = self.ended.map(|ended| (ended - self.began).saturating_sub(self.waited));
        let reply = self.reply.as_ref();
        let mut call = json!({
            "id": id,
            "page": self.page,
            "url": self.url,
            "tool": self.tool,
            "by": self.by,
            "started": self.started.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis(),
            "input": input,
            "outcome": reply.map_or(open, |reply| reply.outcome.name()),
            "question": question,
            "duration": took.map(|took| took.as_micros() as f64 / 1000.0),
            "value": value,
            "error": error,
            "notes": reply.map(|reply| &reply.notes),
            "approvedBy": self.approved_by,
            "untrusted": reply.is_some_and(|reply| reply.untrusted),
            "console": Value::from_iter(self.console.iter().map(logged)),
            "cut": self.is_shortened || (!is_whole && self.texts().iter().flatten().any(|text| text.len() > PREVIEW_BYTES)),
            "masked": self.is_masked(),
        });
        let says_nothing = |value: &Value| value.is_null() || value == false || *value == json!([]);
        call.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| !says_nothing(value)));
        call
    }
}
