//! `build`: add tools to a built static site.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use toolpage_core::text::{counted, printable};
use toolpage_site::{Build, LeftOut, Published, Report};

use crate::cli::failure::{FINDINGS, Failure};
use crate::cli::output::{Output, say};
use crate::cli::{config, progress};

const MOST_NAMES_SHOWN: usize = 10;

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 built or up to date, 1 stale under --check, 2 wrong usage, config or files."
)]
pub struct BuildArguments {
    /// The folder that the site's generator wrote
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub folder: PathBuf,
    /// The site's config [default: toolpage.toml here or in DIR, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Change nothing, and exit with 1 if a build would
    #[arg(long)]
    pub check: bool,
}

pub fn run(arguments: &BuildArguments, output: &Output) -> Result<u8, Failure> {
    let BuildArguments { folder, config, check } = arguments;
    let config = config::project_file(config.as_deref(), folder);
    if config.is_none() {
        point_out_config_beside(folder);
    }
    let bar = progress::bar("{bar:40} {percent}%");
    let progress = |done: usize, total: usize| {
        if done.is_multiple_of(16) {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    let polyfill = toolpage_host::polyfill(true, false);
    let built =
        Build { folder, config: config.as_deref(), is_check: *check, polyfill, progress: &progress }.run();
    bar.finish_and_clear();
    let report = built.map_err(Failure::misuse)?;
    output.print(&report, || {
        report.warnings.iter().for_each(|warning| say("warning", warning));
        Some(if *check { staleness(&report, folder) } else { summary(&report, config.as_deref(), output) })
    });
    Ok(if *check && !report.changed.is_empty() { FINDINGS } else { 0 })
}

/// `build project/dist` from elsewhere would otherwise drop the project's tools without a word.
fn point_out_config_beside(folder: &Path) {
    if let Some(path) = folder.parent().and_then(|project| config::project_file(None, project)) {
        let path = path.display();
        say("note", &format!("{path} is not read from here. To use it, add --config {path}"));
    }
}

fn staleness(report: &Report, folder: &Path) -> String {
    let folder = folder.display();
    if report.changed.is_empty() {
        return format!("{folder} is up to date.");
    }
    let names: String =
        report.changed.iter().take(MOST_NAMES_SHOWN).map(|name| format!("\n  {}", printable(name))).collect();
    let more = if report.changed.len() > MOST_NAMES_SHOWN { "\n  …" } else { "" };
    format!(
        "{folder} is stale. `toolpage build` would change {}:{names}{more}",
        counted(report.changed.len(), "file")
    )
}

fn left_out((why, count): (&LeftOut, &usize)) -> String {
    match why {
        LeftOut::Redirect => counted(*count, "redirect"),
        LeftOut::Fragment => counted(*count, "fragment"),
        LeftOut::ErrorPage => counted(*count, "error page"),
        LeftOut::TooLarge => format!("{count} too large"),
        LeftOut::Noindex => format!("{count} noindex"),
        LeftOut::Excluded => format!("{count} excluded"),
    }
}

fn what_it_publishes(tool: &Published) -> String {
    let drafts = tool
        .drafts
        .filter(|drafts| *drafts > 0)
        .map(|drafts| format!(" ({} held back)", counted(drafts, "draft")));
    let what = tool
        .records
        .map_or(tool.source.to_owned(), |records| counted(records, "record") + &drafts.unwrap_or_default());
    if tool.fields.is_empty() {
        what
    } else {
        format!("{what}, publishing: {}", printable(&tool.fields.join(", ")))
    }
}

fn summary(report: &Report, config: Option<&Path>, output: &Output) -> String {
    let languages: Vec<_> = report.pages.iter().map(|(tag, count)| format!("{tag} {count}")).collect();
    let mut lines = vec![format!("Indexed {}", counted(report.pages.values().sum(), "page"))];
    lines[0] += &if languages.len() > 1 { format!(" ({}).", languages.join(", ")) } else { ".".to_owned() };
    if !report.left_out.is_empty() {
        lines[0] +=
            &format!(" Left out: {}.", report.left_out.iter().map(left_out).collect::<Vec<_>>().join(", "));
    }
    let from = config.map_or(String::new(), |path| format!(", with {}", path.display()));
    lines.push(format!("{}{from}:", counted(report.tools.len(), "tool")));
    let width = report.tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
    lines.extend(report.tools.iter().map(|tool| {
        format!("  {}  {}", output.bold(&format!("{:width$}", tool.name)), what_it_publishes(tool))
    }));
    lines.push(match report.changed.len() {
        0 => "Nothing had to change.".to_owned(),
        count => format!("Changed {}.", counted(count, "file")),
    });
    lines.join("\n")
}
