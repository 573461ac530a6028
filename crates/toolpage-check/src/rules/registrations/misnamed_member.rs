use super::{accepted, say_of};
use crate::evidence::PageEvidence;
use crate::{Basis, Check, Findings, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "misnamed-member",
    severity: Severity::Error,
    basis: Basis::Fact,
    check: Check::Page(check),
    what: "A tool has a member under another library's name, such as `parameters`, and lacks WebMCP's own. Or it has `signal` or `exposedTo`, which belong in the second argument.",
    why: "The browser ignores members that it does not know. A tool whose schema is lost tells agents that it takes no input.",
    fix: "Rename or move the member.",
    bad: "registerTool({ name, description, execute, parameters: schema });",
    good: "registerTool({ name, description, execute, inputSchema: schema });",
};

const MEANT: [(&str, &[&str]); 3] = [
    (
        "inputSchema",
        &["parameters", "input_schema", "inputschema", "schema", "params", "parametersJsonSchema"],
    ),
    ("outputSchema", &["output_schema", "returnSchema"]),
    ("annotations", &["annotation", "hints"]),
];

fn check(page: &PageEvidence, findings: &mut Findings<'_>) {
    for registration in accepted(page) {
        for (meant, others) in MEANT.into_iter().filter(|(meant, _)| !registration.has(meant)) {
            if let Some(given) = others.iter().find(|name| registration.has(name)) {
                say_of(
                    findings,
                    registration,
                    format!("The browser ignores `{given}`, and the tool has no `{meant}`."),
                )
                .fix(format!("Rename `{given}` to `{meant}`."));
            }
        }
        let is_lost =
            |name: &&str| registration.has(name) && !registration.options.iter().any(|option| option == name);
        for name in ["signal", "exposedTo"].into_iter().filter(is_lost) {
            say_of(findings, registration, format!("`{name}` is part of the tool, where it has no effect."))
                .fix(format!("Pass it as an option: `registerTool(tool, {{ {name} }})`."));
        }
    }
}
