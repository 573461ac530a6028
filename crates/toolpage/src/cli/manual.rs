//! Makes `docs/cli.md` from the definitions of the command line. It is compiled only for tests.

use std::fs;
use std::path::Path;

use clap::{Arg, Command, CommandFactory};

use super::arguments::Arguments;

/// The headings whose options are listed once, and not under each command.
const SHARED: [&str; 2] = ["Browser", "Policy"];
/// A command that has all of those options.
const HAS_ALL_SHARED: &str = "tools";

const INTRODUCTION: &str = "# The command line\n\n\
    This page is made from the `--help` texts: `UPDATE=1 cargo test --workspace manual` rewrites it.\n\
    [Calls](calls.md) has the forms of a page, of input and of `--json` output.";

/// Padded as the Markdown formatter would pad it.
fn table(head: [&str; 2], rows: impl IntoIterator<Item = [String; 2]>) -> String {
    let mut rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| cell.replace('|', "\\|"))).collect();
    rows.insert(0, head.map(str::to_owned));
    let [left, right] = [0, 1].map(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap());
    rows.insert(1, ["-".repeat(left), "-".repeat(right)]);
    rows.iter().map(|[name, text]| format!("| {name:left$} | {text:right$} |")).collect::<Vec<_>>().join("\n")
}

/// Help is plain text, in which flags and variables have no backticks.
fn markdown(help: &str) -> String {
    let word = |word: &str| {
        let name = word.trim_end_matches([',', ';', '.', ']']);
        let is_code = name.starts_with("--") || name.contains('_');
        if is_code && !name.contains('`') {
            word.replacen(name, &format!("`{name}`"), 1)
        } else {
            word.to_owned()
        }
    };
    help.lines()
        .map(|line| line.split(' ').map(word).collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("\n")
}

fn row(argument: &Arg) -> [String; 2] {
    let short = argument.get_short().map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
    let mut help = argument.get_help().unwrap_or_else(|| panic!("{argument} has no help")).to_string();
    if argument.get_action().takes_values() {
        for value in argument.get_default_values() {
            help += &format!(" [default: {}]", value.display());
        }
        let choices: Vec<_> =
            argument.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
        if !choices.is_empty() {
            help += &format!(" [one of {}]", choices.join(", "));
        }
    }
    [format!("{short}`{argument}`"), markdown(&help).replace("] [", "; ").replace('[', "(").replace(']', ")")]
}

fn under<'a>(command: &'a Command, heading: &'a str) -> impl Iterator<Item = &'a Arg> {
    command.get_arguments().filter(move |argument| argument.get_help_heading() == Some(heading))
}

fn section(command: &Command, has_all_shared: &Command) -> Vec<String> {
    let has_all = |heading: &&str| under(command, heading).count() == under(has_all_shared, heading).count();
    let shared: Vec<_> = SHARED.into_iter().filter(has_all).collect();
    let is_own = |argument: &&Arg| {
        !argument.is_global_set()
            && argument.get_id() != "help"
            && argument.get_help_heading().is_none_or(|heading| !shared.contains(&heading))
    };
    let mut own: Vec<_> = command.get_arguments().filter(is_own).collect();
    own.sort_by_key(|argument| !argument.is_positional());

    let usage = command.clone().render_usage().to_string();
    let mut parts = vec![
        format!("## {}", command.get_name()),
        format!("`{}`", usage.trim_start_matches("Usage: ")),
        format!("{}.", command.get_about().unwrap()),
    ];
    if !own.is_empty() {
        parts.push(table(["Argument", "Meaning"], own.into_iter().map(row)));
    }
    if !shared.is_empty() {
        let link = |heading: &&str| format!("[{0}](#{0}-options)", heading.to_lowercase());
        parts.push(format!(
            "It takes the {} options.",
            shared.iter().map(link).collect::<Vec<_>>().join(" and ")
        ));
    }
    parts.extend(command.get_after_help().map(|text| markdown(&text.to_string())));
    parts
}

fn page() -> String {
    let mut root = Arguments::command().disable_help_subcommand(true);
    root.build();
    let commands = || root.get_subcommands().filter(|command| !command.is_hide_set());
    let has_all_shared = root.find_subcommand(HAS_ALL_SHARED).unwrap();
    let after_help = root.get_after_help().unwrap().to_string();
    let (notes, variables) = after_help.split_once("\n\nEnvironment:\n").unwrap();

    let summary = |command: &Command| {
        [format!("[`{0}`](#{0})", command.get_name()), command.get_about().unwrap().to_string()]
    };
    let variable = |line: &str| {
        let (name, meaning) = line.trim().split_once(' ').unwrap();
        [markdown(name), markdown(meaning.trim())]
    };
    let mut parts = vec![
        INTRODUCTION.to_owned(),
        table(["Command", "Job"], commands().map(summary)),
        markdown(notes),
        table(
            ["Option of every command", "Meaning"],
            root.get_arguments().filter(|it| it.is_global_set()).map(row),
        ),
        table(["Variable", "Meaning"], variables.lines().map(variable)),
    ];
    for heading in SHARED {
        parts.push(format!("## {heading} options"));
        parts.push(table(["Option", "Meaning"], under(has_all_shared, heading).map(row)));
    }
    parts.extend(commands().flat_map(|command| section(command, has_all_shared)));
    parts.join("\n\n") + "\n"
}

#[test]
fn the_committed_reference_is_fresh() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/cli.md");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, page()).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == page(), "run `UPDATE=1 cargo test --workspace manual`");
}
