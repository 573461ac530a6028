use toolpage_core::text::{clip, quote};

use super::wants_tools;
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "frame-not-allowed",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: r#"A frame of another origin tries to register tools, and its `<iframe>` lacks `allow="tools"`."#,
    why: "The browser refuses all of that frame's tools.",
    fix: r#"Add `allow="tools"` to the `<iframe>`, if you want its tools on your page."#,
    bad: r#"<iframe src="https://widget.example/"></iframe>"#,
    good: r#"<iframe src="https://widget.example/" allow="tools"></iframe>"#,
};

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    let Some((top, inner)) = page.frames.split_first().filter(|(top, _)| !top.audit.is_denied) else {
        return;
    };
    for frame in inner.iter().filter(|frame| frame.audit.is_denied && wants_tools(frame)) {
        let address = frame.audit.url.split(['?', '#']).next().unwrap_or_default();
        let finding = findings.say(format!(
            "The frame {} tries to register tools, and is not allowed to.",
            quote(&clip(address, 200))
        ));
        let iframes = || top.seen.iframes.iter();
        let element = iframes()
            .find(|iframe| iframe.text == frame.audit.url)
            .or_else(|| iframes().find(|iframe| iframe.text.starts_with(&frame.audit.origin)));
        element.into_iter().for_each(|iframe| _ = finding.at(&iframe.locator.place));
    }
}
