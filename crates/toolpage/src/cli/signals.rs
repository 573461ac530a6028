//! Ctrl-C and its kin, as a request to finish properly.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

/// One key press can arrive twice: from the terminal, and from a parent such as `npx` that passes it on.
const ECHO: Duration = Duration::from_millis(500);

/// Cancelled at the first signal. A later one ends the process at once.
pub fn interruption() -> CancellationToken {
    let token = CancellationToken::new();
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        for mut signals in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()]
            .into_iter()
            .flat_map(signal)
        {
            let token = token.clone();
            tokio::spawn(async move {
                while signals.recv().await.is_some() {
                    interrupt(&token);
                }
            });
        }
    }
    #[cfg(not(unix))]
    tokio::spawn({
        let token = token.clone();
        async move {
            while tokio::signal::ctrl_c().await.is_ok() {
                interrupt(&token);
            }
        }
    });
    token
}

fn interrupt(token: &CancellationToken) {
    static FIRST: OnceLock<Instant> = OnceLock::new();
    if FIRST.get_or_init(Instant::now).elapsed() > ECHO && token.is_cancelled() {
        std::process::exit(super::failure::UNAVAILABLE.into());
    }
    token.cancel();
}
