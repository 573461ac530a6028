//! Parses the command line, runs the command, and reports a failure.

mod arguments;
mod commands;
mod config;
mod desktop;
mod failure;
mod flags;
#[cfg(test)]
mod manual;
mod output;
mod progress;
mod prompt;
mod service;
mod settings;
mod signals;
mod values;

use clap::Parser;
use clap::error::ErrorKind;

use arguments::{Arguments, Command};
use failure::Failure;
use output::Output;

/// Returns the exit code.
pub fn run() -> u8 {
    let Arguments { command, json } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return misuse(&error),
    };
    let output = Output::new(json);
    let is_call = matches!(command, Command::Call(_));
    // One thread: the work is all waiting, and a hop between threads would cost more than a call does.
    let result = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => {
            let result = runtime.block_on(commands::run(command, &output));
            runtime.shutdown_background();
            result
        }
        Err(error) => Err(Failure::unavailable(format!("Toolpage could not start: {error}"))),
    };
    result.unwrap_or_else(|failure| output.failure(&failure, is_call))
}

fn misuse(error: &clap::Error) -> u8 {
    let words = || std::env::args_os().skip(1);
    let is_call = words().find(|word| word != "--json").is_some_and(|command| command == "call");
    if words().any(|word| word == "--json")
        && !matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion)
    {
        let message = error.render().to_string();
        return Output::new(true)
            .failure(&Failure::misuse(message.trim().trim_start_matches("error: ")), is_call);
    }
    let _ = error.print();
    u8::try_from(error.exit_code()).unwrap_or(failure::MISUSE)
}
