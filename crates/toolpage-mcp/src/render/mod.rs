//! A call's reply as an MCP result: the page's part first, then Toolpage's own words.

mod block;
mod cutting;
#[cfg(test)]
mod properties;

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde_json::Value;
use toolpage_core::envelope::{Envelope, reported_error};
use toolpage_core::text::{fence, imitates_us};
use toolpage_core::{Json, Outcome, Reply, Tool};
use toolpage_host::random_name;

use crate::listing::own;
pub(crate) use cutting::Bookmarks;
use cutting::LongText;

/// What the page has to say.
#[derive(Default)]
struct Body {
    blocks: Vec<ContentBlock>,
    structured: Option<Value>,
    /// The blocks' text, if it is too long for one reply. They then keep only their pictures and sounds.
    long_text: Option<String>,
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
    pub bookmarks: &'a Bookmarks,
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
            let texts = body.blocks.iter_mut().filter_map(|block| match block {
                ContentBlock::Text(block) => Some(std::mem::take(&mut block.text)),
                _ => None,
            });
            body.long_text = Some(texts.reduce(|all, text| all + "\n" + &text).unwrap_or_default());
            body.blocks.retain(|block| block.as_text().is_none() && self.offset == 0);
        }
        body
    }

    fn value_body(&self, value: &Json) -> Body {
        let Some(Envelope { content, structured_content, .. }) = Envelope::open(value) else {
            let has_schema = self.tool.is_some_and(|tool| tool.output_schema.is_some());
            let structured = (has_schema && self.may_structure()).then(|| value.parse().ok()).flatten();
            return Body { blocks: vec![ContentBlock::text(value.plain())], structured, long_text: None };
        };
        let is_guarded = self.reply.untrusted || imitates_us(value.text());
        let block = |block| block::of(block, is_guarded, self.max_result);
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
        let kept = (self.offset > 0).then(|| self.bookmarks.take(self.call)).flatten();
        let Body { mut blocks, structured, long_text } =
            if kept.is_some() { Body::default() } else { self.body() };
        let cut = kept.or_else(|| long_text.map(LongText::new)).map(|mut text| {
            let (piece, line) = text.read(self.call, self.offset, self.max_result);
            blocks.insert(0, ContentBlock::text(piece));
            self.bookmarks.keep(self.call, text);
            line
        });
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
