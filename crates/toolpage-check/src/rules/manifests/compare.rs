//! Which manifests speak for which pages, and how their claims differ from the live tools.

use std::collections::{HashMap, HashSet};

use toolpage_core::claims::{ClaimedTool, RunsIn};
use toolpage_core::{Schema, Tool};
use toolpage_host::{FoundBy, FoundManifest, Location};

use crate::Findings;
use crate::evidence::{Evidence, PageEvidence, Registered};
use crate::schema::difference::{Aspect, Difference, contrasted, differences, is_reworded};
use crate::text::words::{are_far_apart, is_foreign};

/// The tools that a manifest says pages have, as against endpoints and MCP servers.
pub fn page_tools(manifest: &FoundManifest) -> impl Iterator<Item = &ClaimedTool> {
    manifest.claims.tools.iter().filter(|tool| matches!(tool.runs_in, RunsIn::Page | RunsIn::Static))
}

pub fn all_manifests(evidence: &Evidence) -> impl Iterator<Item = &FoundManifest> {
    evidence.discovery.iter().flat_map(|discovery| &discovery.manifests)
}

/// The addresses whose headers are the site's own, which a local folder's are not.
pub fn served(evidence: &Evidence) -> impl Iterator<Item = &Location> {
    all_manifests(evidence)
        .flat_map(FoundManifest::locations)
        .filter(|location| location.url.starts_with("http"))
}

/// The folder that a manifest speaks for, where its address shows that.
fn folder(manifest: &FoundManifest) -> Option<&str> {
    manifest
        .locations()
        .filter_map(|location| Some(&location.url[..=location.url.find("/.well-known/")?]))
        .max()
}

/// The manifests of page tools, but for those of an outer site that this one is nested in.
pub fn manifests(evidence: &Evidence) -> Vec<&FoundManifest> {
    let listing = || all_manifests(evidence).filter(|manifest| page_tools(manifest).next().is_some());
    let innermost = listing().filter_map(folder).max_by_key(|folder| folder.len());
    let is_linked =
        |manifest: &FoundManifest| manifest.locations().any(|at| at.found_by != FoundBy::WellKnown);
    listing()
        .filter(|manifest| is_linked(manifest) || folder(manifest).is_none() || folder(manifest) == innermost)
        .collect()
}

pub fn links_to(page: &PageEvidence, manifest: &FoundManifest) -> bool {
    manifest.locations().any(|location| page.manifests.contains(&location.url))
}

/// The pages that the manifests speak for: all but those that link only to some other.
pub fn pages(evidence: &Evidence) -> impl Iterator<Item = &PageEvidence> {
    evidence.pages.iter().filter(|page| {
        page.manifests.is_empty()
            || page.manifests == evidence.pages[0].manifests
            || all_manifests(evidence).any(|manifest| links_to(page, manifest))
    })
}

/// The language of a page without its region, or empty.
pub fn language(page: &PageEvidence) -> String {
    let tag = page.frames.first().map_or("", |frame| &frame.seen.language);
    tag.split(['-', '_']).next().unwrap_or_default().to_lowercase()
}

/// One of the definitions that a name has, and where it was first seen.
pub type Variant<'a> = (&'a PageEvidence, &'a Registered);

/// The distinct definitions of each tool in a top frame, in the order met.
pub fn variants<'a>(pages: impl Iterator<Item = &'a PageEvidence>) -> HashMap<&'a str, Vec<Variant<'a>>> {
    let (mut all, mut seen) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
    for page in pages {
        for registered in page.tools.iter().filter(|each| !each.tool.name.contains('~')) {
            let Tool { name, description, input_schema, annotations, .. } = &*registered.tool;
            let hints = [
                annotations.read_only_hint,
                annotations.consequential_hint,
                annotations.untrusted_content_hint,
            ];
            if seen.insert((name, description, input_schema.value(), hints)) {
                all.entry(&**name).or_default().push((page, registered));
            }
        }
    }
    all
}

/// How two accounts of one tool differ. Each is a description and perhaps a schema.
pub fn between(
    one: (&str, Option<&Schema>),
    other: (&str, Option<&Schema>),
    sides: [&str; 2],
) -> Vec<Difference> {
    let mut all = Vec::new();
    if is_reworded(one.0, other.0) {
        let ([said, found], [here, there]) = (contrasted(one.0, other.0), sides);
        all.push(Difference {
            aspect: Aspect::Wording,
            sentence: format!("The description is {said} {here} and {found} {there}."),
        });
    }
    all.extend(
        one.1
            .zip(other.1)
            .into_iter()
            .flat_map(|(one, other)| differences(one.value(), other.value(), sides)),
    );
    all
}

/// Reports the claims that no page bears out in these aspects. One page that agrees is enough, and a translation
/// has no say on wording.
pub fn report_drift(evidence: &Evidence, aspects: &[Aspect], findings: &mut Findings<'_>) {
    let manifests = manifests(evidence);
    let live = variants(pages(evidence).filter(|_| !manifests.is_empty()));
    for (manifest, claimed) in
        manifests.iter().flat_map(|manifest| page_tools(manifest).map(move |tool| (manifest, tool)))
    {
        let schema = claimed.schema();
        let is_witness = |(page, Registered { tool, .. }): &&Variant<'_>| {
            let texts = [&claimed.description, &tool.description];
            let is_abroad =
                !matches!(&*language(page), "" | "en") || texts.iter().any(|text| is_foreign(text));
            !(aspects == [Aspect::Wording] && is_abroad && are_far_apart(texts[0], texts[1]))
        };
        let witnesses = live.get(&*claimed.name).into_iter().flatten().filter(is_witness);
        let drifts = witnesses.map(|(page, Registered { tool, .. })| {
            let found = (&*tool.description, Some(&tool.input_schema));
            let mut all =
                between((&claimed.description, schema.as_ref()), found, ["in the manifest", "on the page"]);
            all.retain(|difference| aspects.contains(&difference.aspect));
            (page, all)
        });
        let Some((page, least)) = drifts.min_by_key(|(_, all)| all.len()) else { continue };
        for difference in least {
            findings
                .say(difference.sentence)
                .tool(&claimed.name)
                .in_file(&manifest.location.url)
                .on_page(&page.url);
        }
    }
}
