//! A call's reply as an MCP result: the page's part first, then Toolpage's own words.

use std::sync::Mutex;

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde_json::Value;
use toolpage_core::envelope::{Envelope, reported_error};
use toolpage_core::text::{fence, imitates_us};
use toolpage_core::{Json, Outcome, Reply, Tool};
use toolpage_host::{lock, random_name};

use crate::listing::own;

const LONGEST_MEDIA_TYPE: usize = 100;

/// What the page has to say.
#[derive(Default)]
struct Body {
    blocks: Vec<ContentBlock>,
    structured: Option<Value>,
    /// The blocks' text, if it is too long for one reply. They then keep only their pictures and sounds.
    long_text: Option<String>,
}

/// Where the last read of a long result stopped, so that reading on does not start over.
#[derive(Default)]
pub(crate) struct Bookmark(Mutex<Option<Place>>);

struct Place {
    call: String,
    text: String,
    total: usize,
    chars: usize,
    bytes: usize,
}

/// One reply to one call.
pub(crate) struct Rendering<'a> {
    pub call: &'a str,
    pub reply: &'a Reply,
    pub tool: Option<&'a Tool>,
    /// The client was promised structured content by an `outputSchema`.
    pub is_promised: bool,
    pub offset: usize,
    pub max_result: usize,
    pub bookmark: &'a Bookmark,
    /// More of our own lines, such as news of the tools.
    pub lines: Vec<String>,
}

fn is_page_error(reply: &Reply) -> bool {
    reply.outcome == Outcome::Failed || reply.untrusted
}

/// A result that has only our own words.
pub(crate) fn words(lines: Vec<String>, is_error: bool) -> CallToolResult {
    let content = vec![ContentBlock::text(lines.join("\n"))];
    if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
}

impl Rendering<'_> {
    fn body(&self) -> Body {
        let value = self.reply.value.as_ref();
        let is_own_report = value
            .is_some_and(|value| self.reply.outcome == Outcome::Failed && reported_error(value).is_some());
        let error = self.reply.error.as_ref().filter(|_| is_page_error(self.reply) && !is_own_report);
        let mut body = value.map(|value| self.value_body(value)).unwrap_or_default();
        body.blocks.splice(..0, error.map(ContentBlock::text));
        let texts = || body.blocks.iter().filter_map(|block| Some(&*block.as_text()?.text));
        let is_long = texts().map(str::len).sum::<usize>() > self.max_result
            && texts().flat_map(str::chars).nth(self.max_result).is_some();
        if is_long || self.offset > 0 {
            body.long_text = Some(texts().collect::<Vec<_>>().join("\n"));
            body.blocks.retain(|block| block.as_text().is_none() && self.offset == 0);
        }
        body
    }

    fn value_body(&self, value: &Json) -> Body {
        let Some(Envelope { content, structured_content, .. }) = Envelope::open(value) else {
            let has_schema = self.tool.is_some_and(|tool| tool.output_schema.is_some());
            let structured = has_schema.then(|| value.parse().ok()).flatten();
            return Body { blocks: vec![ContentBlock::text(value.plain())], structured, long_text: None };
        };
        let is_guarded = self.reply.untrusted || imitates_us(value.text());
        let block = |mut block: serde_json::Map<String, Value>| {
            let is_resource =
                block.get("type").and_then(Value::as_str).is_some_and(|kind| kind.starts_with("resource"));
            if is_guarded {
                block.retain(|key, _| key != "_meta" && key != "annotations");
            }
            let block = Value::from(block);
            // The words in a resource have to be fenced and cut like any others, so there it becomes text.
            let is_long = |text: &String| text.len() > self.max_result && block["resource"]["blob"].is_null();
            let is_odd_media = block["mimeType"]
                .as_str()
                .is_some_and(|kind| kind.len() > LONGEST_MEDIA_TYPE || kind.contains([' ', '[', '\n']));
            match (is_resource || is_odd_media)
                .then(|| block.to_string())
                .filter(|text| is_guarded || is_long(text))
            {
                Some(text) => ContentBlock::text(text),
                None => serde::Deserialize::deserialize(&block)
                    .unwrap_or_else(|_| ContentBlock::text(block.to_string())),
            }
        };
        let mut blocks: Vec<_> = content.into_iter().map(block).collect();
        // Structured content is not always passed on, so it must not be the only copy.
        if let Some(data) = structured_content.as_ref().filter(|_| blocks.is_empty() || !self.may_structure())
        {
            let is_repeat = |block: &ContentBlock| {
                block.as_text().is_some_and(|text| {
                    serde_json::from_str::<Value>(&text.text).is_ok_and(|parsed| parsed == *data)
                })
            };
            if !blocks.iter().any(is_repeat) {
                blocks.push(ContentBlock::text(data.to_string()));
            }
        }
        Body { blocks, structured: structured_content, long_text: None }
    }

    /// Some clients show structured content in place of the text, which would hide a fence, a cut or a note.
    fn may_structure(&self) -> bool {
        let is_plain = |value: &Json| value.size() <= self.max_result && !imitates_us(value.text());
        let has_more_to_say = !self.lines.is_empty() || !self.reply.notes.is_empty();
        self.is_promised
            || (!self.reply.untrusted && !has_more_to_say && self.reply.value.as_ref().is_some_and(is_plain))
    }

    /// The part of a long text from `offset`, and the line that says how to read on.
    fn part(&self, place: &mut Place) -> (String, String) {
        if self.offset < place.chars {
            (place.chars, place.bytes) = (0, 0);
        }
        let advance = |from: usize, chars: usize| {
            place.text[from..].char_indices().nth(chars).map_or(place.text.len(), |(at, _)| from + at)
        };
        let start = advance(place.bytes, self.offset - place.chars);
        let end = advance(start, self.max_result);
        let (first, total) = (self.offset.min(place.total), place.total);
        (place.chars, place.bytes) = (first.saturating_add(self.max_result).min(total), end);
        let next = place.chars;
        let line = if next < total {
            format!(
                "Cut: characters {first} to {next} of {total}. Read on with result {{\"call\":\"{}\",\"offset\":{next}}}.",
                self.call
            )
        } else {
            format!("End: characters {first} to {next} of {total}.")
        };
        (place.text[start..end].to_owned(), own(line))
    }

    fn verdict(&self, outcome: Outcome) -> Option<String> {
        let error = self.reply.error.as_deref().unwrap_or_default();
        let collect = format!("result {{\"call\":\"{}\"}}", self.call);
        Some(own(match (outcome, &self.reply.question) {
            (Outcome::Done, _) => return None,
            (Outcome::Pending, Some(question)) => format!(
                "pending: a person has to decide, and you cannot. Ask them to run `toolpage approve` in a terminal within ten \
                 minutes, then use {collect}. They will see: {}",
                question.describe()
            ),
            (Outcome::Pending, None) => format!("pending: the call is still running. Use {collect} again."),
            (Outcome::Failed, _) if self.reply.outcome == Outcome::Done => {
                "failed: the tool did finish, but its result, above, does not fit its outputSchema."
                    .to_owned()
            }
            (Outcome::Failed, _) => "failed: the tool ran, and gave the error above.".to_owned(),
            (Outcome::Unknown, _) if is_page_error(self.reply) => {
                "unknown: the tool may have had its effect, so check before calling it again.".to_owned()
            }
            (_, _) if self.reply.value.is_some() => {
                format!("{}: {error} It had returned the value above.", outcome.name())
            }
            (_, _) => format!("{}: {error}", outcome.name()),
        }))
    }

    pub fn finish(self) -> CallToolResult {
        let mut bookmark = lock(&self.bookmark.0);
        let is_read_on = self.offset > 0 && bookmark.as_ref().is_some_and(|place| place.call == self.call);
        let Body { mut blocks, structured, long_text } =
            if is_read_on { Body::default() } else { self.body() };
        let is_long = is_read_on || long_text.is_some();
        if let Some(text) = long_text {
            *bookmark = Some(Place {
                call: self.call.to_owned(),
                total: text.chars().count(),
                text,
                chars: 0,
                bytes: 0,
            });
        }
        let mut cut = None;
        if let Some(place) = bookmark.as_mut().filter(|_| is_long) {
            let (text, line) = self.part(place);
            blocks.insert(0, ContentBlock::text(text));
            cut = Some(line);
            bookmark.take_if(|place| place.chars == place.total);
        }
        // Some clients join the blocks, so an imitation may be spread over several.
        let texts = || blocks.iter().filter_map(|block| Some(&*block.as_text()?.text));
        let is_imitation =
            texts().any(imitates_us) || (blocks.len() > 1 && imitates_us(&texts().collect::<String>()));
        for block in &mut blocks {
            if let ContentBlock::Text(block) = block
                && (self.reply.untrusted || is_imitation)
            {
                block.text = fence(&block.text, &random_name(16));
            }
        }

        let schema = self.tool.and_then(|tool| tool.output_schema.as_ref());
        let fits = |data: &Value| {
            schema.is_none_or(|schema| schema.objections(data).is_none())
                && (data.is_object() || !self.is_promised)
        };
        let structured = structured.filter(|data| self.may_structure() && fits(data));
        // A client throws away a successful result that lacks what the outputSchema promised.
        let breaks_promise = self.is_promised && structured.is_none();
        let outcome = if breaks_promise && self.reply.outcome == Outcome::Done {
            Outcome::Failed
        } else {
            self.reply.outcome
        };

        let notes = self.reply.notes.iter().filter(|_| self.offset == 0).map(own);
        let lines: Vec<_> =
            cut.into_iter().chain(self.verdict(outcome)).chain(notes).chain(self.lines).collect();
        blocks.extend((!lines.is_empty()).then(|| ContentBlock::text(lines.join("\n"))));
        let mut result = CallToolResult::success(blocks);
        result.is_error =
            (breaks_promise || !matches!(outcome, Outcome::Done | Outcome::Pending)).then_some(true);
        result.structured_content = structured;
        let kind = self.reply.value.as_ref().map(|value| ("toolpage/type", value.type_name()));
        let page = self.reply.page.as_deref().map(|page| ("toolpage/page", page));
        let meta = [("toolpage/outcome", outcome.name()), ("toolpage/call", self.call)]
            .into_iter()
            .chain(kind)
            .chain(page);
        result.meta = Some(MetaObject(meta.map(|(key, value)| (key.to_owned(), value.into())).collect()));
        result
    }
}
