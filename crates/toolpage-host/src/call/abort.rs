//! Taking a call back from the page, by force if the page is stuck.

use std::time::Duration;

use tokio::time::timeout;
use toolpage_browser::{Realm, Sent};

use super::run::Run;
use super::seat::Seat;
use crate::Page;
use crate::page::Found;

/// A page that cannot take an abort within this time is in a loop.
const ABORT_LIMIT: Duration = Duration::from_millis(500);
/// It gets this much longer where stopping it would cost another call, or the page itself.
const STUCK_LIMIT: Duration = Duration::from_secs(5);

impl Run {
    /// Aborts the tool's signal, and frees the page if the tool has it stuck.
    pub(super) async fn abort(&self, seat: &Seat, found: &Found) {
        let (page, tab) = (self.page(), self.page().tab());
        if page.state().is_navigating_for(seat, found) && page.state().top().is_navigating() {
            tab.stop_loading();
        }
        let mut aborted = tab.invoke(&found.realm, "abort", vec![seat.number.into()]);
        if timeout(ABORT_LIMIT, &mut aborted).await.is_ok() {
            return;
        }
        // The script that runs may be another call's, and merely slow.
        let has_company = page.state().running.values().any(|call| call.attending);
        let freeing = free(
            page.clone(),
            found.realm.clone(),
            aborted,
            if has_company { STUCK_LIMIT } else { Duration::ZERO },
        );
        if has_company { drop(tokio::spawn(freeing)) } else { freeing.await }
    }
}

/// Stops the page's running script, unless `aborted` shows within `patience` that it has ended.
async fn free(page: Page, realm: Realm, mut aborted: Sent<String>, patience: Duration) {
    let is_held_up = || page.state().dialog.is_some() || page.state().top().is_navigating();
    if timeout(patience, &mut aborted).await.is_ok() || is_held_up() {
        return;
    }
    match page.tab().interrupt(&realm) {
        Some(interrupted) => {
            let _ = timeout(ABORT_LIMIT, async { tokio::join!(interrupted, aborted) }).await;
            drop(page.tab().invoke(&realm, "recover", Vec::new()));
        }
        None if timeout(STUCK_LIMIT, aborted).await.is_err() => {
            page.end("the page was stuck in a script that this browser cannot stop, and was closed");
        }
        None => {}
    }
}
