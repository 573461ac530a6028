//! What `discover` found, as a model reads it: one line a claim, with the site's own words in quotes.

use toolpage_core::claims::{ClaimedTool, FormTool};
use toolpage_core::text::{clip, counted, quote};
use toolpage_host::{Discovery, FoundManifest, Target};

use crate::listing::{DEFINITIONS_BUDGET, address, own};

const LONGEST_WORDS: usize = 300;
const LONGEST_SIGNATURE: usize = 1_000;

fn words(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" {}", quote(&clip(text, LONGEST_WORDS))) }
}

fn tool_line(tool: &ClaimedTool) -> String {
    // Cutting a signature could leave a quote open.
    let signature = Some(tool.signature()).filter(|signature| signature.len() <= LONGEST_SIGNATURE);
    format!(
        "{} [{}]{}",
        signature.unwrap_or_else(|| quote(&tool.name)),
        tool.place(),
        words(&tool.description)
    )
}

fn form_line(form: &FormTool) -> String {
    format!("{} [form]{}", form.name, words(&form.description))
}

fn heading(manifest: &FoundManifest) -> String {
    let (url, claims) = (address(&manifest.location.url), &manifest.claims);
    let mut heading =
        format!("{url}{} claims {}.", words(&claims.name), counted(manifest.tool_count(), "tool"));
    if !claims.servers.is_empty() {
        heading +=
            &format!(" MCP at{}.", claims.servers.iter().map(|server| words(server)).collect::<String>());
    }
    let mut urls = manifest.locations().map(|location| &location.url).filter(|_| manifest.command.is_some());
    if let Some(url) = urls.find(|url| Target::web(url).is_ok_and(|target| target.is_manifest())) {
        heading += &format!(" For those marked [no browser], open {{\"url\":{}}}.", quote(&address(url)));
    }
    own(heading)
}

pub(crate) fn render(found: &Discovery, budget: usize) -> String {
    let url = address(&found.url);
    let mut lines = vec![own(if found.is_empty() {
        format!(
            "{url} has no manifest and no form tool. Its scripts may still register tools: `open` it to see."
        )
    } else {
        format!("{url} makes these claims, which `open` can check; quoted text is the site's:")
    })];
    let (mut room, mut left_out) = (budget.min(DEFINITIONS_BUDGET), 0);
    let mut add = |line: String| match room.checked_sub(line.len()) {
        Some(rest) if left_out == 0 => {
            room = rest;
            lines.push(line);
        }
        _ => left_out += 1,
    };
    found.forms.iter().map(form_line).for_each(&mut add);
    for manifest in &found.manifests {
        add(heading(manifest));
        manifest.claims.tools.iter().map(tool_line).for_each(&mut add);
    }
    lines.extend((left_out > 0).then(|| own(format!("Cut: {} left out.", counted(left_out, "more line")))));
    lines.extend(found.notes.iter().map(own));
    lines.join("\n")
}
