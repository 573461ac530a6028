//! One client's pages, and what it has been shown of them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rmcp::model::CallToolResult;
use toolpage_core::address::AddressError;
use toolpage_core::text::{clip, quote};
use toolpage_core::{Outcome, Reply, Tools, limits};
use toolpage_host::{Call, Discovery, Error, Host, News, Page, Target, lock, random_name};

use crate::ServeOptions;
use crate::approval::Approvals;
use crate::discovery;
use crate::listing::{self, Selection, address, own};
use crate::mirror::Mirror;
use crate::render::{Bookmarks, Rendering, words};

/// Why a fixed tool has no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Host(#[from] Error),
    #[error(transparent)]
    Address(#[from] AddressError),
    /// `discover` could not look at the site, in the words of its report.
    #[error("{0}")]
    Unvisited(String),
    #[error("the arguments of {tool} do not fit: {}", quote(&clip(&source.to_string(), 300)))]
    Arguments { tool: Cow<'static, str>, source: serde_json::Error },
}

pub(crate) struct Client {
    pub host: Host,
    pub options: Arc<ServeOptions>,
    pub mirror: Arc<Mirror>,
    pub approvals: Approvals,
    bookmarks: Bookmarks,
    /// By handle.
    shown: Mutex<HashMap<String, Tools>>,
}

impl Client {
    pub fn new(host: Host, options: Arc<ServeOptions>) -> Self {
        // A page that strangers had in common would share its cookies among them. Each can open one of its own.
        let mirrored = if host.callers_pages().is_some() { options.pages.clone() } else { Vec::new() };
        let mirror = Mirror::start(&host, mirrored, options.timing);
        Self {
            host,
            options,
            mirror,
            approvals: Approvals::default(),
            bookmarks: Bookmarks::default(),
            shown: Mutex::default(),
        }
    }

    pub async fn open(&self, url: &str) -> Result<String, Failure> {
        let is_named = |target: &Target| target.to_string() == url;
        let named = self.options.pages.iter().position(|page| page.text == url || is_named(&page.target));
        let named = named.or_else(|| self.mirror.last_at(url));
        let page = match named {
            Some(index) => {
                self.host.open_or_adopt(&self.options.pages[index].target, self.options.timing).await?
            }
            None => self.host.open(&Target::web(url)?, self.options.timing).await?,
        };
        // A stranger never says goodbye.
        if self.host.callers_pages().is_none() {
            page.close_when_unused(limits::UNUSED_OVER_HTTP);
        }
        named.into_iter().for_each(|index| self.mirror.replace_if_closed(index, &page));
        Ok(self.show(&page, &page.listing().await?, &Selection::default()))
    }

    pub async fn tools(&self, handle: Option<&str>, selection: &Selection) -> Result<String, Failure> {
        let page = self.host.page(handle)?;
        Ok(self.show(&page, &page.tools(self.options.timing).await?, selection))
    }

    fn show(&self, page: &Page, listing: &toolpage_core::Listing, selection: &Selection) -> String {
        let before = lock(&self.shown).insert(page.handle().to_owned(), listing.tools.clone());
        let text = listing::whole(listing, selection, self.options.max_result);
        // A part of the list does not show what has changed in the rest.
        let is_part = selection.matching.is_some() || selection.offset > 0;
        let changes = before
            .filter(|_| is_part)
            .and_then(|before| listing::changes(page.handle(), &before, &listing.tools, 0));
        changes.into_iter().fold(text, |text, changes| format!("{text}\n{changes}"))
    }

    pub async fn discover(&self, url: &str) -> Result<String, Failure> {
        let found = self.host.discover(&[Target::web(url)?], self.options.timing.timeout).await;
        let render = |found: Discovery| match found.error {
            Some(why) => Err(Failure::Unvisited(why)),
            None => Ok(discovery::render(&found, self.options.max_result)),
        };
        found.into_iter().map(render).collect()
    }

    pub fn close(&self, handle: Option<&str>) -> Result<String, Failure> {
        let page = self.host.page(handle)?;
        page.close();
        lock(&self.shown).remove(page.handle());
        Ok(own(format!("Closed {}.", page.handle())))
    }

    fn tell(&self, handle: &str, news: News) -> impl Iterator<Item = String> + use<> {
        let moved = news.url.map(|url| own(format!("{handle} is now at {}", address(&url))));
        let changes = news.tools.and_then(|tools| {
            let before = lock(&self.shown).insert(handle.to_owned(), tools.clone());
            let before = before.or_else(|| self.mirror.first_tools(handle)).unwrap_or_default();
            listing::changes(handle, &before, &tools, self.options.max_result)
        });
        moved.into_iter().chain(changes)
    }

    /// What has happened to the client's pages that it has not been told.
    fn news(&self) -> Vec<String> {
        let Some(pages) = self.host.callers_pages() else {
            lock(&self.shown).retain(|handle, _| self.host.page(Some(handle)).is_ok());
            return Vec::new();
        };
        let mut lines = self.mirror.take_failures();
        lock(&self.shown).retain(|handle, _| {
            let gone = (!pages.iter().any(|page| page.handle() == handle))
                .then(|| self.host.page(Some(handle)).err())
                .flatten();
            lines.extend(gone.as_ref().map(|why| own(format!("{handle} is gone: {why}"))));
            gone.is_none()
        });
        lines.extend(pages.iter().flat_map(|page| self.tell(page.handle(), page.news())));
        lines
    }

    pub fn answer(&self, answer: Result<String, Failure>) -> CallToolResult {
        let is_error = answer.is_err();
        words(std::iter::once(answer.unwrap_or_else(own)).chain(self.news()).collect(), is_error)
    }

    pub fn report(&self, call: &Call, is_promised: bool, offset: usize) -> CallToolResult {
        let mut reply = if offset == 0 { call.reply() } else { call.status() };
        let news = News { url: reply.url.take(), tools: reply.tools.take() };
        let opened = reply
            .page
            .as_ref()
            .map(|page| own(format!("The call opened a new tab, {page}. Name the page in later calls.")));
        let lines =
            opened.into_iter().chain(self.tell(reply.page.as_deref().unwrap_or(call.page().handle()), news));
        let rendering = Rendering {
            tool: call.tool().map(|tool| &**tool),
            is_promised,
            offset,
            ..self.rendering(call.id(), &reply, lines.collect())
        };
        if reply.value.as_ref().is_some_and(|value| value.size() > self.options.max_result) {
            call.keep();
        }
        rendering.finish()
    }

    /// The result of a call that never reached a page.
    pub fn refuse(&self, outcome: Outcome, error: String) -> CallToolResult {
        self.rendering(&random_name(16), &Reply::ended(outcome, error), Vec::new()).finish()
    }

    fn rendering<'a>(&'a self, call: &'a str, reply: &'a Reply, mut lines: Vec<String>) -> Rendering<'a> {
        lines.extend(self.news());
        Rendering {
            call,
            reply,
            tool: None,
            is_promised: false,
            offset: 0,
            max_result: self.options.max_result,
            bookmarks: &self.bookmarks,
            lines,
        }
    }
}
