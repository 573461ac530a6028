use toolpage_core::text::clip;

use super::say_of;
use crate::evidence::Evidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "output-schema-mismatch",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Site(check),
    what: "A read-only tool returned a value that does not fit its `outputSchema`.",
    why: "MCP clients refuse such a result, and code that was written to the schema breaks.",
    fix: "Correct the value, or the schema. The schema has to allow the errors that the tool returns, too.",
    bad: "outputSchema: { type: 'object', required: ['total'] },\nexecute: () => ({ sum: 3 })",
    good: "outputSchema: { type: 'object', required: ['total'] },\nexecute: () => ({ total: 3 })",
};

fn check(evidence: &Evidence, findings: &mut Findings<'_>) {
    for probe in &evidence.probes {
        let mut notes =
            probe.fair_calls().flat_map(|call| call.reply.notes.iter().map(move |note| (call, note)));
        if let Some((call, objections)) =
            notes.find_map(|(call, note)| Some((call, note.strip_prefix(toolpage_core::Reply::MISFIT)?)))
        {
            say_of(
                findings,
                probe,
                format!(
                    "Given {}, its result does not fit its `outputSchema`: {}",
                    call.given(),
                    clip(objections, 300)
                ),
            );
        }
    }
}
