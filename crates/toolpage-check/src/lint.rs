//! Runs the rules, each once over each distinct thing that it looks at.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use toolpage_core::Tool;

use crate::evidence::{Evidence, PageEvidence, Place};
use crate::report::{Report, Tally};
use crate::{Check, Draft, Findings, Rule, Settings};

struct Definition<'a>(&'a Tool);

impl Hash for Definition<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.0.name, &self.0.title, &self.0.description, self.0.input_schema.value()).hash(state);
    }
}

impl PartialEq for Definition<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Definition<'_> {}

/// A site's definitions and sets of tools, without repeats and in the order met.
#[derive(Default)]
struct Distinct<'a> {
    tools: Vec<(&'a Tool, Vec<(&'a str, &'a Place)>)>,
    toolsets: Vec<Vec<&'a PageEvidence>>,
}

impl<'a> Distinct<'a> {
    fn new(pages: &'a [PageEvidence]) -> Self {
        let mut distinct = Self::default();
        let (mut tools, mut toolsets) = (HashMap::new(), HashMap::new());
        for page in pages {
            let mut toolset = Vec::new();
            for registered in &page.tools {
                let index = *tools.entry(Definition(&registered.tool)).or_insert_with(|| {
                    distinct.tools.push((&registered.tool, Vec::new()));
                    distinct.tools.len() - 1
                });
                distinct.tools[index].1.push((&page.url, &registered.place));
                toolset.push(index);
            }
            let index = *toolsets.entry(toolset).or_insert_with(|| {
                distinct.toolsets.push(Vec::new());
                distinct.toolsets.len() - 1
            });
            distinct.toolsets[index].push(page);
        }
        distinct
    }
}

/// Applies every rule that is on.
pub fn lint(evidence: &Evidence, settings: &Settings) -> Report {
    let distinct = Distinct::new(&evidence.pages);
    let mut report = Report { pages: evidence.pages.len(), tools: distinct.tools.len(), ..Report::default() };
    for rule in crate::rules() {
        if let Some(severity) = settings.severity(rule) {
            let mut tally = Tally::new(rule, severity, &settings.ignores);
            apply(rule, evidence, &distinct, settings, &mut tally);
            tally.add_to(&mut report);
        }
    }
    report.sort();
    report
}

fn apply(
    rule: &Rule,
    evidence: &Evidence,
    distinct: &Distinct<'_>,
    settings: &Settings,
    tally: &mut Tally<'_>,
) {
    let drafts = |check: &dyn Fn(&mut Findings<'_>)| -> Vec<Draft> {
        let mut findings = Findings { budgets: &settings.budgets, drafts: Vec::new() };
        check(&mut findings);
        findings.drafts
    };
    match rule.check {
        Check::Tool(check) => {
            for (tool, sightings) in &distinct.tools {
                for mut draft in drafts(&|findings| check(tool, findings)) {
                    draft.tool(&tool.name);
                    sightings.iter().for_each(|(page, place)| tally.add(&draft, page, Some(place)));
                }
            }
        }
        Check::Toolset(check) => {
            for pages in &distinct.toolsets {
                let tools = &pages[0].tools;
                let order: HashMap<_, _> = tools.iter().map(|each| &each.tool.name).zip(0..).collect();
                for draft in drafts(&|findings| check(tools, findings)) {
                    // The same tool may be at another place on each page.
                    let index: Option<usize> = draft.tool.as_ref().and_then(|name| order.get(name).copied());
                    for page in pages {
                        tally.add(&draft, &page.url, index.map(|index| &page.tools[index].place));
                    }
                }
            }
        }
        Check::Page(check) => {
            for page in &evidence.pages {
                for draft in drafts(&|findings| check(page, findings)) {
                    tally.add(&draft, &page.url, draft.place.as_ref());
                }
            }
        }
        Check::Site(check) => {
            let first = evidence.pages.first().map_or("", |page| &page.url);
            for draft in drafts(&|findings| check(evidence, findings)) {
                tally.add(&draft, draft.page.as_deref().unwrap_or(first), draft.place.as_ref());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use globset::Glob;

    use super::*;
    use crate::rules::testing::{json, page, site};
    use crate::{Ignore, Severity};

    fn untitled(evidence: &Evidence, ignores: Vec<Ignore>) -> Report {
        let mut settings = Settings { ignores, ..Settings::default() };
        settings.select(&["missing-title"]);
        lint(evidence, &settings)
    }

    #[test]
    fn a_fault_that_pages_share_is_one_finding() {
        let tools = |n| (0..n % 3).map(|k| json!({"name": format!("t{k}"), "title": "T"})).chain([json!({})]);
        let report = untitled(&site((0..1_000).map(|n| page(&format!("/{n}"), tools(n)))), Vec::new());
        let [finding] = &report.findings[..] else { panic!("{report:?}") };
        assert_eq!((finding.pages.len(), finding.line, report.tools), (1_000, Some(1), 3));
        assert!(report.has(Severity::Note) && !report.has(Severity::Warning));
    }

    #[test]
    fn an_ignore_covers_only_what_matches_all_its_parts() {
        let evidence =
            site(["/", "/old/a"].map(|path| page(path, [json!({"name": "a_1"}), json!({"name": "b"})])));
        let glob = |text| Some(Glob::new(text).unwrap().compile_matcher());
        let left = |ignore| {
            let report = untitled(&evidence, vec![ignore]);
            (report.findings.iter().map(|finding| finding.pages.len()).collect::<Vec<_>>(), report.ignored)
        };
        assert_eq!(left(Ignore { tool: glob("a_*"), ..Ignore::default() }), (vec![2], 1));
        assert_eq!(
            left(Ignore { tool: glob("a_*"), url: glob("/old/*"), rules: Vec::new() }),
            (vec![1, 2], 0)
        );
        assert_eq!(
            left(Ignore { tool: glob("*"), url: None, rules: vec!["no-tools".to_owned()] }),
            (vec![2, 2], 0)
        );
    }
}
