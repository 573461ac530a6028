//! Follows each page's address and tools, and checks them while someone is looking.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::sleep;
use toolpage_check::evidence::{Evidence, PageEvidence, Place, Registered};
use toolpage_check::gather::Library;
use toolpage_check::{Finding, lint};
use toolpage_core::{Runtime, Tool};
use toolpage_host::{Outline, Page, Target, Timing};
use url::Url;

use crate::Shared;
use crate::origin::Origin;

/// Tools come in bursts, and are looked at no more often than this.
const PACE: Duration = Duration::from_millis(50);
const QUIET_BEFORE_CHECKING: Duration = Duration::from_millis(100);

pub(crate) struct Shown {
    pub page: Page,
    pub origin: Arc<Origin>,
    /// How often a person has reloaded it or sent it elsewhere.
    pub visit: u64,
    pub outline: Option<Outline>,
    checked: Option<Checked>,
    /// That of the pages, when its tools or findings last changed.
    pub tools_revision: u64,
}

struct Checked {
    places: HashMap<String, Place>,
    findings: Vec<Finding>,
}

impl Shown {
    pub fn new(page: Page, origin: Arc<Origin>) -> Self {
        Self { page, origin, visit: 0, outline: None, checked: None, tools_revision: 0 }
    }

    /// As `Page` in `api.ts`.
    pub fn describe(&self) -> Option<Value> {
        let Outline { url, runtime, .. } = self.outline.as_ref()?;
        Some(json!({"handle": self.page.handle(), "url": url, "runtime": runtime}))
    }

    /// As `Toolset`.
    pub fn describe_tools(&self) -> Value {
        let describe = |tool: &Arc<Tool>| {
            let place = self.checked.as_ref().and_then(|checked| checked.places.get(&tool.name));
            let mut described = json!(tool);
            described["place"] =
                json!(place.map(|at| json!({"url": at.url, "line": at.line, "column": at.column})));
            described["frame"] = self.page.subframe_of(&tool.name).into();
            described["cost"] = toolpage_mcp::cost(tool).into();
            described["asks"] = self.page.may_ask(tool).into();
            described
        };
        let findings = self.checked.as_ref().map_or(&[][..], |checked| &checked.findings);
        let mut toolset = json!({"findings": findings, "checked": self.checked.is_some()});
        toolset["tools"] =
            self.outline.iter().flat_map(|outline| outline.tools.iter()).map(describe).collect();
        toolset
    }
}

pub(crate) async fn follow_all(shared: Arc<Shared>, mut opened: UnboundedReceiver<Page>) {
    let mut followers = JoinSet::new();
    while let Some(page) = opened.recv().await {
        while followers.try_join_next().is_some() {}
        followers.spawn(follow(shared.clone(), page));
    }
}

async fn follow(shared: Arc<Shared>, page: Page) {
    // `change` says whether the tools or findings are other than before.
    let show = |change: &mut dyn FnMut(&mut Shown) -> bool| {
        shared.board.change(|state| {
            state.pages_revision += 1;
            let revision = state.pages_revision;
            let shown = state.page(page.handle())?;
            if change(shown) {
                shown.tools_revision = revision;
            }
            Some(shown.checked.is_some())
        })
    };
    while let Ok(outline) = page.outline() {
        let is_checked = show(&mut |shown| {
            let before = shown.outline.replace(outline.clone());
            let is_new =
                before.is_none_or(|old| old.document != outline.document || old.tools != outline.tools);
            shown.checked.take_if(|_| is_new);
            is_new
        });
        sleep(PACE).await;
        if is_checked != Some(true) {
            tokio::select! {
                () = page.outgrows(&outline) => continue,
                mut checked = check(&shared, &page, &outline) => show(&mut |shown| {
                    shown.checked = checked.take();
                    shown.checked.is_some()
                }),
            };
        }
        page.outgrows(&outline).await;
    }
    shared.board.change(|state| {
        state.pages.retain(|shown| shown.page.handle() != page.handle());
        state.pages_revision += 1;
    });
}

async fn check(shared: &Arc<Shared>, page: &Page, outline: &Outline) -> Option<Checked> {
    shared.board.viewers.subscribe().wait_for(|viewers| *viewers > 0).await.ok()?;
    sleep(QUIET_BEFORE_CHECKING).await;
    let evidence = evidence(shared, page, outline).await?;
    let places = evidence.tools.iter().map(|each| (each.tool.name.clone(), each.place.clone())).collect();
    let (shared, evidence) = (shared.clone(), Evidence::of_page(evidence));
    // Calls go on while a long list is judged.
    let report = spawn_blocking(move || lint(&evidence, &shared.settings.check)).await.ok()?;
    Some(Checked { places, findings: report.findings })
}

async fn evidence(shared: &Shared, page: &Page, outline: &Outline) -> Option<PageEvidence> {
    if outline.runtime == Runtime::Static {
        let place = Place { url: outline.url.clone(), ..Place::default() };
        let tools = outline.tools.iter().map(|tool| Registered { tool: tool.clone(), place: place.clone() });
        return Some(PageEvidence {
            url: outline.url.clone(),
            tools: tools.collect(),
            ..PageEvidence::default()
        });
    }
    // Tools that come later are checked when they do.
    let mut evidence =
        PageEvidence::of(page, Timing { wait: Duration::ZERO, ..shared.settings.timing }).await?;
    // Exact places take a second request for the page, which an agent's site might act on.
    if shared.settings.page.is_some()
        && let Ok(url) = Url::parse(&outline.url)
        && let Ok(tour) = shared.host.tour(&Target::Url(url.clone())).await
    {
        evidence.locate(&Library::new(&tour, &url)).await;
    }
    Some(evidence)
}
