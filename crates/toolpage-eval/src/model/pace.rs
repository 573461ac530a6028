//! One pause for all the requests to a model, since a rate limit is the account's and not a request's.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use toolpage_host::lock;

/// Pauses in a row, with no answer to any request between them.
const MOST_PAUSES: u32 = 8;
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_OWN_PAUSE: Duration = Duration::from_secs(30);
/// A provider that asks for longer has a daily limit in mind.
const LONGEST_PAUSE: Duration = Duration::from_secs(5 * 60);

pub(super) struct Pace(Mutex<State>);

struct State {
    open_from: Instant,
    pauses: u32,
    has_answered: bool,
}

impl Pace {
    pub fn new() -> Self {
        Self(Mutex::new(State { open_from: Instant::now(), pauses: 0, has_answered: false }))
    }

    /// Waits until requests may be sent, and gives that moment.
    pub async fn turn(&self) -> Instant {
        loop {
            let (open_from, now) = (lock(&self.0).open_from, Instant::now());
            if open_from <= now {
                return now;
            }
            sleep_until(open_from).await;
        }
    }

    /// Holds back every request, because the one `sent` then was turned away. `None` says to give up.
    pub fn pause(&self, sent: Instant, asked: Option<Duration>) -> Option<Duration> {
        let mut state = lock(&self.0);
        // Requests that were on their way together are turned away together, which is one refusal.
        state.pauses += u32::from(sent >= state.open_from);
        let doubled = FIRST_PAUSE * (1 << state.pauses.saturating_sub(1).min(MOST_PAUSES));
        let pause = asked.unwrap_or(doubled.min(LONGEST_OWN_PAUSE));
        if state.pauses > MOST_PAUSES || pause > LONGEST_PAUSE {
            return None;
        }
        state.open_from = state.open_from.max(Instant::now() + pause);
        Some(pause)
    }

    pub fn answered(&self) {
        let mut state = lock(&self.0);
        (state.pauses, state.has_answered) = (0, true);
    }

    pub fn has_answered(&self) -> bool {
        lock(&self.0).has_answered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_until_there_have_been_too_many() {
        let pace = Pace::new();
        let after_the_pause = || lock(&pace.0).open_from;
        let pauses = std::iter::from_fn(|| pace.pause(after_the_pause(), None)).map(|pause| pause.as_secs());
        assert_eq!(pauses.collect::<Vec<_>>(), [1, 2, 4, 8, 16, 30, 30, 30]);
    }

    #[test]
    fn requests_that_were_sent_together_count_once() {
        let (pace, sent) = (Pace::new(), Instant::now());
        assert!((0..100).all(|_| pace.pause(sent, None) == Some(FIRST_PAUSE)));
    }
}
