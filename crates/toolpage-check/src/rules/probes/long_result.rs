use super::{HUGE, say_of};
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "long-result",
    severity: Severity::Note,
    basis: Basis::Heuristic,
    check: Check::Site(check),
    what: "A read-only tool returned more than Chrome advises, and has no parameter with which to ask for less. The limit is `budgets.result`, 1,500 characters.",
    why: "A result stays in the model's context for the rest of the task, and small models have little room.",
    fix: "Return only what the next step needs, and take a `limit` or an `offset`.",
    bad: "execute: () => products",
    good: "execute: ({ limit = 10, offset = 0 }) => products.slice(offset, offset + limit)",
};

const ASKS_FOR_LESS: [&str; 7] = ["limit", "offset", "page", "cursor", "max", "count", "fields"];

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    let budget = findings.budgets.result;
    for probe in &evidence.probes {
        let parameters =
            probe.registered.tool.input_schema.value()["properties"].as_object().into_iter().flatten();
        let is_paged = parameters
            .map(|(name, _)| name.to_lowercase())
            .any(|name| ASKS_FOR_LESS.iter().any(|word| name.starts_with(word)));
        let longest = probe.fair_calls().max_by_key(|call| call.length);
        if let Some(call) = longest.filter(|call| !is_paged && (budget + 1..=HUGE).contains(&call.length)) {
            say_of(
                findings,
                probe,
                format!(
                    "Given {}, it returned {} characters, and the budget is {budget}.",
                    call.given(),
                    call.length
                ),
            );
        }
    }
}
