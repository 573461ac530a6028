use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "older-api",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "The page uses a shape from an earlier draft of WebMCP, such as `navigator.modelContext` or `provideContext`. A script that also has today's way of doing the same is taken to choose between them, and is not reported.",
    why: "Toolpage still runs these shapes, but Chrome has dropped them, so there the code fails or does nothing.",
    fix: "Use `document.modelContext.registerTool`, and abort its `signal` to remove the tool.",
    bad: "navigator.modelContext.provideContext({ tools });",
    good: "for (const tool of tools) document.modelContext.registerTool(tool, { signal });",
};

fn replacement(shape: &str) -> Option<&'static str> {
    Some(match shape {
        "navigator.modelContext" | "window.modelContext" => "Use `document.modelContext`.",
        "provideContext" => "Call `document.modelContext.registerTool` for each tool.",
        "clearContext" | "unregisterTool" => {
            "Pass `{ signal }` to `registerTool`, and abort it to remove the tool."
        }
        "requestUserInteraction" => "Ask in the page itself. `execute` is given only `{ signal }`.",
        "navigator.modelContextTesting" => "Use `getTools` and `executeTool` of `document.modelContext`.",
        "executeTool with JSON text" => "Pass the input as an object.",
        "inputSchema as JSON text" => "Use a listed tool's `inputSchema` as it is, without `JSON.parse`.",
        "toolactivated on window" | "toolcancel on window" => "Listen on `document.modelContext`.",
        _ => return None,
    })
}

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for used in page.frames.iter().flat_map(|frame| &frame.seen.shapes).filter(|used| !used.has_alternative) {
        if let Some(fix) = replacement(&used.shape) {
            findings
                .say(format!("The page uses {}, which WebMCP no longer has.", used.shape))
                .at(&used.place)
                .fix(fix);
        }
    }
}
