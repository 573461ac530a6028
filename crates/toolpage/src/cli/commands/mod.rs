//! The commands. Each returns its exit code.

mod approve;
mod build;
mod call;
mod check;
mod completions;
mod demo;
mod discover;
mod doctor;
mod eval;
mod init;
mod inspect;
mod login;
mod mcp;
mod pages;
mod stage;
mod test;
mod venue;

use toolpage_host::Home;

pub use build::BuildArguments;
pub use call::CallArguments;
pub use check::CheckArguments;
pub use demo::DemoArguments;
pub use discover::DiscoverArguments;
pub use eval::EvalArguments;
pub use inspect::InspectArguments;
pub use mcp::McpArguments;
pub use test::TestArguments;

use super::arguments::Command;
use super::failure::Failure;
use super::output::Output;
use super::service::background;

pub async fn run(command: Command, output: &Output) -> Result<u8, Failure> {
    // Some commands need no home, and run where there is none, such as in a package's build.
    let home = Home::from_env;
    match command {
        Command::Call(arguments) => return call::call(arguments, &home()?, output).await,
        Command::Result { call } => return call::result(call, &home()?, output).await,
        Command::Build(arguments) => return build::run(&arguments, output),
        Command::Check(arguments) => return check::run(&arguments, &home()?, output).await,
        Command::Discover(arguments) => return discover::run(arguments, &home()?, output).await,
        Command::Doctor(flags) => return doctor::run(&flags, &home()?, output).await,
        Command::Eval(arguments) => return eval::run(*arguments, &home()?, output).await,
        Command::Test(arguments) => return test::run(&arguments, &home()?, output).await,
        Command::Tools(page) => pages::tools(&page, &home()?, output).await?,
        Command::Open { page, idle } => pages::open(&page, idle, &home()?, output).await?,
        Command::Demo(arguments) => demo::run(&arguments, output).await?,
        Command::Pages => pages::list(&home()?, output).await?,
        Command::Close { page, all } => pages::close(page, all, &home()?, output).await?,
        Command::Approve { call } => approve::run(call.as_deref(), &home()?, output).await?,
        Command::Login { url, profile, browser } => {
            login::run(&url, profile, browser, &home()?, output).await?
        }
        Command::Inspect(arguments) => inspect::run(arguments, &home()?, output).await?,
        Command::Mcp(arguments) => mcp::run(arguments, &home()?).await?,
        Command::Init { schema } => init::run(schema, output)?,
        Command::Polyfill { module, core } => print_source(toolpage_host::polyfill(module, core), output),
        Command::Completions { shell } => print_source(&completions::script(shell), output),
        Command::Background => background::run(home()?).await?,
    }
    Ok(0)
}

fn print_source(source: &str, output: &Output) {
    output.print(&serde_json::json!({"source": source}), || Some(source.trim_end().to_owned()));
}
