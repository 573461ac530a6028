//! What a caller should know beside a list of tools: why it is empty or may be short.

use std::time::Duration;

use toolpage_core::Tools;
use toolpage_core::json::parse_lossy;
use toolpage_core::text::{clip, quote};

use super::Page;
use crate::bridge::Diagnosis;

/// A page that takes longer to answer is stuck, and has no more to tell.
const ANSWER_LIMIT: Duration = Duration::from_millis(500);
const MOST_SCHEMA_NOTES: usize = 10;
const MOST_PROBLEMS: usize = 4;

impl Page {
    /// Why a tool that the caller expects may be missing.
    pub(crate) async fn why_short(&self, tools: &Tools) -> Vec<String> {
        let (mut notes, is_loading) = {
            let state = self.state();
            (state.catalog().notes.clone(), state.top().loading || state.top().is_navigating())
        };
        if is_loading {
            notes.push("The page has not finished loading, so more tools may come. List again, or allow longer with --wait.".to_owned());
        }
        if tools.is_empty() && self.watched().is_none() {
            notes.extend(self.why_empty(notes.is_empty()).await);
        }
        notes
    }

    pub(super) async fn notes(&self, tools: &Tools) -> Vec<String> {
        let mut notes = self.why_short(tools).await;
        if !self.is_ours() {
            notes.push(
                "This tab was open already. It has not been reloaded, and will not be closed.".to_owned(),
            );
        }
        let unusable = tools.iter().filter_map(|tool| Some((&tool.name, tool.input_schema.problem()?)));
        let flag = |(name, problem)| {
            format!("The input schema of {name} is unusable, so its input is not checked: {problem}")
        };
        notes.extend(unusable.take(MOST_SCHEMA_NOTES).map(flag));
        notes
    }

    async fn diagnose(&self) -> Option<Diagnosis> {
        let answer = self.tab().invoke(self.state().top().realm.as_ref()?, "diagnose", Vec::new());
        parse_lossy(&tokio::time::timeout(ANSWER_LIMIT, answer).await.ok()?.ok()?).ok()
    }

    /// `needs_reason` is false when another note already gives one.
    async fn why_empty(&self, needs_reason: bool) -> Vec<String> {
        let diagnosis = self.diagnose().await;
        let state = self.state();
        let top = state.top();
        let failure = top
            .navigation
            .as_ref()
            .filter(|navigation| navigation.is_error_page())
            .and_then(|navigation| navigation.failure());
        let reason = match diagnosis {
            _ if let Some(failure) = failure => format!("The page did not load: {failure}"),
            _ if !state.policy.allows_origin(&top.site()) => "The page's origin is not allowed, so its tools are refused. A person can allow it with --allow-origin.".to_owned(),
            None if needs_reason => "The page does not answer: it is busy, or paused at a dialog. List again, or open it anew.".to_owned(),
            Some(Diagnosis { secure: false, .. }) => "The page is not a secure context, so the browser gives it no WebMCP. Use https, or http on localhost.".to_owned(),
            Some(Diagnosis { api: false, .. }) if !self.is_ours() => "This tab was loaded without WebMCP, so it needs a reload, which Toolpage does not do unasked. Keep the page open here and reload the tab: it then gets the polyfill.".to_owned(),
            Some(Diagnosis { api: false, .. }) => "This browser has no WebMCP of its own. Leave --runtime at auto for the polyfill, or use Chromium 156 or later.".to_owned(),
            _ if top.permitted == Some(false) => "The page's Permissions-Policy header turns tools off. The site has to send tools=(self), or leave `tools` out.".to_owned(),
            _ if !top.tools.is_empty() => "The page has only debugging tools, which are hidden. A person can show them with --debugging-tools.".to_owned(),
            Some(Diagnosis { problems, .. }) if !problems.is_empty() => {
                let sentence = |problem: &String| format!("The page has no tools, perhaps because of this: {}", quote(&clip(problem, 300)));
                return problems.iter().take(MOST_PROBLEMS).map(sentence).collect();
            }
            _ if !needs_reason => return Vec::new(),
            _ if state.frames.values().any(|frame| frame.permitted == Some(false)) => "The page registered no tools. A frame of another origin can have tools only with allow=\"tools\" on its iframe.".to_owned(),
            _ => "The page registered no tools. They may be on another page of the site, behind a login, or slower than --wait.".to_owned(),
        };
        vec![reason]
    }
}
