//! `call` and `result`.

use std::io::Read;

use clap::Args;
use toolpage_core::schema::Argument;
use toolpage_core::{Answer, Outcome, Question, Reply, integers, json, limits};
use toolpage_host::{Approval, CallOptions, Error, Home, Input};

use super::venue::Venue;
use crate::cli::failure::Failure;
use crate::cli::flags::PageArguments;
use crate::cli::output::Output;
use crate::cli::prompt::{Prompt, has_terminal};
use crate::cli::service::{Connection, Request};
use crate::cli::signals;

/// Room for the white space of an input that is within the limit without it.
const LONGEST_FILE: usize = 4 * limits::INPUT_BYTES;

#[derive(Args)]
pub struct CallArguments {
    #[command(flatten)]
    pub page: PageArguments,
    /// The tool's name
    pub tool: String,
    /// The input. Each value takes its type from the tool's schema; KEY:=JSON gives one as it is
    #[arg(value_name = "KEY=VALUE")]
    pub arguments: Vec<Argument>,
    /// Give the whole input as JSON, as @FILE, or as - for standard input
    #[arg(long, value_name = "JSON", conflicts_with = "arguments", help_heading = None)]
    pub input: Option<String>,
    /// Approve this call, with its form and its dialogs
    #[arg(long, short, help_heading = None)]
    pub yes: bool,
}

pub async fn call(arguments: CallArguments, home: &Home, output: &Output) -> Result<u8, Failure> {
    let CallArguments { page, tool, arguments, input, yes } = arguments;
    let input = input.map_or(Ok(Input::Arguments(arguments)), |input| read_input(&input))?;
    let venue = Venue::reach(&page, home).await?;
    let can_prompt = has_terminal();
    let approval = match yes {
        true => Approval::Given,
        false if can_prompt || venue.is_kept() => Approval::Ask,
        false => Approval::Unavailable,
    };
    let options = CallOptions { timing: page.timing.timing(), approval };
    let request =
        Request::Call { page: venue.page.clone(), named: venue.named.clone(), tool, input, options };
    let mut reply: Reply =
        venue.ask(request).await.unwrap_or_else(|failure| Reply::ended(Outcome::Invalid, failure.message));
    let mut prompt = Prompt::default();
    while let Some(question) = reply.question.take_if(|_| can_prompt) {
        let next = decide(&venue, &mut prompt, &question).await?;
        reply =
            Reply { url: next.url.clone().or(reply.url), tools: next.tools.clone().or(reply.tools), ..next };
    }
    reply.page = reply.page.filter(|_| venue.is_kept());
    let exit_code = output.reply(&reply);
    venue.leave(matches!(reply.outcome, Outcome::Done | Outcome::Failed)).await;
    Ok(exit_code)
}

/// Asks at the terminal, unless the question is settled first: in the window, by `approve`, or by running out.
async fn decide(venue: &Venue, prompt: &mut Prompt, question: &Question) -> Result<Reply, Failure> {
    let (call, number) = (&question.call, question.number);
    let mut is_asking = true;
    let answer = async {
        let answer = prompt.ask(question, "terminal").await.unwrap_or_else(Answer::deny);
        is_asking = false;
        let _ = venue.ask::<bool>(Request::Answer { call: call.clone(), number, answer }).await;
        std::future::pending().await
    };
    let next = tokio::select! {
        next = venue.ask(Request::Await { call: call.clone(), after: number, is_owner: true }) => next,
        never = answer => never,
    };
    if is_asking {
        eprintln!();
    }
    next
}

fn read_input(input: &str) -> Result<Input, Failure> {
    let read = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(LONGEST_FILE as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = match input.strip_prefix('@') {
        Some(path) => {
            std::fs::File::open(path).and_then(|mut file| read(&mut file)).map_err(Error::file(path))?
        }
        None if input == "-" => read(&mut std::io::stdin()).map_err(Error::file("standard input"))?,
        None => input.into(),
    };
    if bytes.len() > LONGEST_FILE {
        return Err(Failure::misuse(format!(
            "the input is over the limit of {}. Send it in parts.",
            limits::size(limits::INPUT_BYTES)
        )));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(Failure::misuse("--input is not UTF-8. Save the file as UTF-8."));
    }
    let too_deep =
        || Failure::misuse(format!("the input nests deeper than the limit of {} levels.", limits::DEPTH));
    match serde_json::from_str(&text) {
        Ok(value) if json::depth(&value) > limits::DEPTH => Err(too_deep()),
        Ok(value) => integers::check(&text).map(|()| Input::Json(value)).map_err(Failure::misuse),
        Err(error) if error.to_string().starts_with("recursion limit") => Err(too_deep()),
        Err(error) => Err(Failure::misuse(format!(
            "--input is not JSON: {error}. Give an object such as '{{\"name\": \"value\"}}', @FILE or -."
        ))),
    }
}

pub async fn result(call: String, home: &Home, output: &Output) -> Result<u8, Failure> {
    let interruption = signals::interruption();
    for connection in Connection::all(home)? {
        let request = Request::Await { call: call.clone(), after: u32::MAX, is_owner: false };
        if let Ok(Some(reply)) = connection.ask(request, &interruption).await {
            return Ok(output.reply(&reply));
        }
    }
    Err(Error::NoSuchCall(call).into())
}
