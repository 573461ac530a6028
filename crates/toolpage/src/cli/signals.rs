//! Ctrl-C and its kin, as a request to finish properly.

use tokio_util::sync::CancellationToken;

/// Cancelled at the first signal. A second one ends the process at once.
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
    if token.is_cancelled() {
        std::process::exit(super::failure::UNAVAILABLE.into());
    }
    token.cancel();
}
