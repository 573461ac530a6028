//! Sites with manifests.

use toolpage_core::claims::Claims;
use toolpage_host::{Discovery, FoundBy, FoundManifest, Location};

use crate::evidence::{Evidence, FrameEvidence, PageEvidence};
pub use crate::rules::testing::*;

/// A well-served manifest of these tools.
pub fn manifest(path: &str, tools: Value) -> FoundManifest {
    let (media_type, cors) = (Some("application/json; charset=utf-8".to_owned()), Some("*".to_owned()));
    FoundManifest {
        location: Location { url: format!("{ORIGIN}{path}"), found_by: FoundBy::WellKnown, media_type, cors },
        aliases: Vec::new(),
        claims: Claims::read(json!({"tools": tools}).to_string().as_bytes()).unwrap(),
        command: None,
    }
}

pub fn with(manifests: impl IntoIterator<Item = FoundManifest>, evidence: Evidence) -> Evidence {
    let discovery = Discovery { manifests: manifests.into_iter().collect(), ..Discovery::default() };
    Evidence { discovery: Some(discovery), ..evidence }
}

/// One page with the `live` tools, and a manifest of the `claimed`.
pub fn claiming(claimed: Value, live: impl IntoIterator<Item = Value>) -> Evidence {
    with([manifest("/.well-known/webmcp.json", claimed)], site([page("/", live)]))
}

/// A tool with these properties, for a manifest or a page.
pub fn taking(properties: Value) -> Value {
    json!({"name": "get_menu", "inputSchema": {"type": "object", "properties": properties}})
}

pub fn in_language(language: &str, page: PageEvidence) -> PageEvidence {
    let audit = toolpage_host::FrameAudit {
        url: page.url.clone(),
        origin: String::new(),
        is_top: true,
        is_denied: false,
        headers: Default::default(),
        tools: Vec::new(),
        claim: None,
    };
    let mut frame = FrameEvidence { audit, seen: Default::default() };
    frame.seen.language = language.to_owned();
    PageEvidence { frames: vec![frame], ..page }
}
