//! Asking the person at the terminal.

use std::io::{self, IsTerminal};

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use toolpage_core::{Answer, Question, QuestionKind};

pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// The lines that the person types. A question can be dropped midway without losing the terminal.
#[derive(Default)]
pub struct Prompt(Option<UnboundedReceiver<String>>);

impl Prompt {
    /// `None` at the end of input.
    pub async fn line(&mut self, prompt: &str) -> Option<String> {
        // What was typed before the question was shown does not answer it.
        #[cfg(unix)]
        let _ = rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush);
        let lines = self.0.get_or_insert_with(|| {
            let (sender, receiver) = unbounded_channel();
            std::thread::spawn(move || {
                io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            });
            receiver
        });
        while lines.try_recv().is_ok() {}
        eprint!("{prompt}");
        lines.recv().await
    }

    /// Anything but a yes is a no. `by` names the route for the log. `None` at the end of input.
    pub async fn ask(&mut self, question: &Question, by: &str) -> Option<Answer> {
        let typed = self.line(&format!("{}\nApprove? [y/N] ", question.describe())).await?;
        if !matches!(&*typed.trim().to_lowercase(), "y" | "yes") {
            return Some(Answer::deny());
        }
        let text = match question.asks {
            QuestionKind::Prompt { .. } => {
                self.line("Answer (empty for what it offers): ").await.filter(|text| !text.is_empty())
            }
            _ => None,
        };
        Some(Answer::Approve { by: by.to_owned(), text })
    }
}
