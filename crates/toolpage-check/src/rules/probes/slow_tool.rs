use std::time::Duration;
use toolpage_core::Outcome;

use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "slow-tool",
    severity: Severity::Warning,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool took more than 5 seconds to answer.",
    why: "An agent does nothing else meanwhile, and some clients give up.",
    fix: "Do less in one call, or load the data ahead of it.",
    bad: "execute: async () => search(await fetchEverything())",
    good: "execute: ({ query }) => fetchMatches(query)",
};

const SLOW: Duration = Duration::from_secs(5);

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        if let Some(call) =
            probe.fair_calls().find(|call| call.duration > SLOW && call.reply.outcome != Outcome::Unknown)
        {
            say_of(
                findings,
                probe,
                format!("Given {}, it took {} seconds.", call.given(), call.duration.as_secs()),
            );
        }
    }
}
