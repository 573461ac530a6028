//! Calling each read-only tool once per definition. Tools take turns, so that a request can be traced to one.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;
use toolpage_core::address::origin_of;
use toolpage_core::envelope::Envelope;
use toolpage_core::json::parse_lossy;
use toolpage_core::names::own_name;
use toolpage_core::{Outcome, Schema, Tool};
use toolpage_host::{AuditStep, CallOptions, Error, Input, Page, Timing, Tour, Write, WriteGuard};
use url::Url;

use super::Plan;
use crate::evidence::{PageEvidence, Registered};
use crate::probed::{BlockedWrite, Effects, Probe, ProbeCall};

const MOST_BOUNDARIES: usize = 10;
const LARGEST_KEPT_VALUE: usize = 1 << 20;
/// A quicker call is over before anyone could cancel it.
const WORTH_CANCELLING: Duration = Duration::from_millis(300);
/// How long what a tool has put off is waited for. What comes later is still blocked.
const AFTERMATH: Duration = Duration::from_millis(1_500);

struct Prober<'a> {
    tour: &'a Tour,
    guard: &'a WriteGuard,
    timing: Timing,
    /// The page that is open and as it loaded, with the address that it was asked for by.
    open: Option<(String, Page)>,
    /// The writes that pages make with no tool being called.
    unprompted: BTreeSet<Write>,
}

pub async fn probe_all(
    tour: &Tour,
    guard: &WriteGuard,
    pages: &[PageEvidence],
    plan: &Plan<'_>,
) -> Vec<Probe> {
    let mut known = HashSet::new();
    let tools = pages.iter().flat_map(|page| page.tools.iter().map(move |registered| (page, registered)));
    let wanted: Vec<_> = tools
        .filter(|(_, Registered { tool, .. })| {
            tool.annotations.read_only_hint && !tool.annotations.consequential_hint
        })
        .filter(|(_, Registered { tool, .. })| {
            known.insert((&tool.name, &tool.description, tool.input_schema.value()))
        })
        .collect();
    let mut prober = Prober { tour, guard, timing: plan.timing, open: None, unprompted: BTreeSet::new() };
    let mut probes = Vec::new();
    for (page, registered) in &wanted {
        (plan.progress)("tools probed", probes.len(), wanted.len());
        probes.push(prober.probe(&page.url, registered).await);
    }
    probes
}

/// Inputs, and whether each is valid. Of the invalid ones, only one that lacks a property shows a fault: being lenient with types is none.
fn inputs(schema: &Schema) -> Result<Vec<(Value, bool)>, String> {
    let sampler = schema.sampler(SystemTime::now());
    let minimal =
        sampler.minimal().map_err(|why| format!("no input could be made for its schema: {why}."))?;
    let size = |input: &Value| input.as_object().map_or(usize::MAX, |members| members.len());
    let lacking =
        sampler.invalid().into_iter().map(|sample| sample.input).find(|input| size(input) < size(&minimal));
    let boundaries = sampler.boundaries().into_iter().map(|sample| sample.input).take(MOST_BOUNDARIES);
    let mut known = HashSet::new();
    let valid = [minimal]
        .into_iter()
        .chain(sampler.full())
        .chain(boundaries)
        .filter(|input| known.insert(input.clone()));
    Ok(valid.map(|input| (input, true)).chain(lacking.map(|input| (input, false))).collect())
}

impl Prober<'_> {
    async fn page_with(&mut self, url: &str, tool: &Tool) -> Result<Page, String> {
        let has_tool = |page: &Page| page.current_tools().iter().any(|each| each.name == tool.name);
        match self.open.take() {
            Some((address, page)) if address == url && has_tool(&page) => return Ok(page),
            Some((_, page)) => page.close(),
            None => {}
        }
        let load = async {
            let (page, url) =
                (self.tour.tab().await?, Url::parse(url).unwrap_or_else(|_| self.tour.start().clone()));
            page.keep_to(&origin_of(&url));
            let loaded = page.visit(&url, self.timing, true).await;
            loaded.inspect_err(|_| page.close())?;
            page.audit(AuditStep::Report, self.timing).await;
            Ok::<_, Error>(page)
        };
        let page = load.await.map_err(|_| "its page did not load a second time.".to_owned())?;
        self.unprompted.append(&mut self.guard.take());
        if has_tool(&page) {
            return Ok(page);
        }
        page.close();
        Err("its page did not register it again. Pages that load after the first call have their writes blocked too.".to_owned())
    }

    async fn probe(&mut self, url: &str, registered: &Registered) -> Probe {
        let mut probe = Probe {
            page: url.to_owned(),
            registered: registered.clone(),
            skipped: None,
            calls: Vec::new(),
            writes: Vec::new(),
            effects: Effects::default(),
            navigates: false,
            ignores_signal: false,
        };
        probe.skipped = self.try_out(&mut probe).await.err();
        probe
    }

    async fn try_out(&mut self, probe: &mut Probe) -> Result<(), String> {
        let (url, tool) = (probe.page.clone(), probe.registered.tool.clone());
        let inputs = inputs(&tool.input_schema)?;
        let writes = self.round(probe, &inputs).await?;
        if !writes.is_empty() {
            // A page's own heartbeat can fall among the calls once, but hardly twice.
            let again = self.round(&mut probe.clone(), &inputs).await.unwrap_or_default();
            let judge = |write| BlockedWrite {
                is_the_tools: again.contains(&write) && !self.unprompted.contains(&write),
                write,
            };
            let is_heartbeat = |write: &Write| self.unprompted.contains(write) && !again.contains(write);
            probe.writes = writes.into_iter().filter(|write| !is_heartbeat(write)).map(judge).collect();
        }
        let answered =
            probe.calls.iter().filter(|call| call.reply.outcome == Outcome::Done && !probe.navigates);
        if let Some(slowest) =
            answered.max_by_key(|call| call.duration).filter(|call| call.duration >= WORTH_CANCELLING)
        {
            let page = self.page_with(&url, &tool).await?;
            probe.ignores_signal |= self.runs_on_when_cancelled(&page, &tool, slowest).await;
            // The cancelled call must not be taken for the next tool's doing.
            page.close();
        }
        Ok(())
    }

    /// Makes the calls, until one of them spoils the page. Gives the writes that came meanwhile.
    async fn round(
        &mut self,
        probe: &mut Probe,
        inputs: &[(Value, bool)],
    ) -> Result<BTreeSet<Write>, String> {
        let tool = probe.registered.tool.clone();
        let page = self.page_with(&probe.page, &tool).await?;
        self.guard.close();
        page.audit(AuditStep::Watch, self.timing).await;
        self.guard.take();
        let (document, mut is_sound) = (page.document(), true);
        for (input, is_valid) in inputs {
            let call = self.call(&page, &tool, input, *is_valid).await;
            let was_stopped =
                call.reply.notes.iter().any(|note| note.starts_with("A navigation was stopped"));
            probe.navigates = was_stopped || call.reply.page.is_some() || page.document() != document;
            is_sound = !probe.navigates && call.reply.outcome != Outcome::Unknown;
            if call.reply.outcome == Outcome::Unknown && call.duration >= self.timing.timeout {
                probe.ignores_signal = self
                    .any_frame_says(
                        &page,
                        AuditStep::Stopped(own_name(&tool.name)),
                        WORTH_CANCELLING,
                        "false",
                    )
                    .await;
            }
            probe.calls.push(call);
            if !is_sound {
                break;
            }
        }
        let wait = self.timing.wait.min(AFTERMATH);
        for frame in page.audit(AuditStep::Effects, Timing { wait, timeout: AFTERMATH }).await {
            let Effects { stored, sockets } =
                frame.claim.and_then(|claim| parse_lossy(&claim).ok()).unwrap_or_default();
            probe.effects.stored.extend(stored);
            probe.effects.sockets.extend(sockets);
        }
        page.finish_requests(wait).await;
        probe.navigates |= page.document() != document;
        if is_sound && !probe.navigates {
            self.open = Some((probe.page.clone(), page))
        } else {
            page.close()
        }
        Ok(self.guard.take())
    }

    fn options(&self) -> CallOptions {
        CallOptions { timing: self.timing, ..CallOptions::default() }
    }

    async fn call(&self, page: &Page, tool: &Tool, input: &Value, is_valid: bool) -> ProbeCall {
        let given = if is_valid { Input::Json(input.clone()) } else { Input::Unchecked(input.clone()) };
        let began = Instant::now();
        let mut reply = page.call(&tool.name, given, self.options()).await;
        let duration = began.elapsed();
        let text = reply
            .value
            .as_ref()
            .map(|value| Envelope::open(value).map_or_else(|| value.plain(), |envelope| envelope.text()));
        reply.value.take_if(|value| value.size() > LARGEST_KEPT_VALUE);
        ProbeCall {
            input: input.clone(),
            is_valid,
            reply,
            length: text.map_or(0, |text| text.chars().count()),
            duration,
        }
    }

    async fn any_frame_says(&self, page: &Page, step: AuditStep<'_>, wait: Duration, answer: &str) -> bool {
        let frames = page.audit(step, Timing { wait, timeout: AFTERMATH }).await;
        frames.iter().any(|frame| frame.claim.as_deref() == Some(answer))
    }

    async fn runs_on_when_cancelled(&self, page: &Page, tool: &Tool, earlier: &ProbeCall) -> bool {
        let (name, wait) = (own_name(&tool.name), (earlier.duration / 2).min(AFTERMATH));
        let call = page.start(&tool.name, Input::Unchecked(earlier.input.clone()), self.options());
        let has_started = self.any_frame_says(page, AuditStep::Started(name), wait, "true").await;
        call.cancel();
        call.ended().await;
        has_started && self.any_frame_says(page, AuditStep::Stopped(name), wait, "false").await
    }
}
