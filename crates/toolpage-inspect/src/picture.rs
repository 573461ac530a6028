//! A page's picture, taken only while a request waits for it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use tokio::time::{sleep, timeout};
use toolpage_host::Page;

use crate::board::Board;

/// A page that never stops moving leaves the browser this long between pictures.
const SHORTEST_GAP: Duration = Duration::from_millis(80);
/// One that stays still is looked at less and less, until something happens on the host.
const LONGEST_GAP: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// A picture that was asked for during a navigation may never come.
const LONGEST_EXPOSURE: Duration = Duration::from_secs(5);

/// The first picture whose version is not `known`, with its version.
pub(crate) async fn next(board: &Board, page: &Page, known: Option<&str>) -> Option<(Vec<u8>, String)> {
    let look = async {
        let (mut changes, mut gap) = (board.changes.subscribe(), SHORTEST_GAP);
        while !page.is_closed() {
            if known.is_some() {
                sleep(SHORTEST_GAP).await;
            }
            changes.mark_unchanged();
            if let Ok(Some(picture)) = timeout(LONGEST_EXPOSURE, page.picture()).await {
                let mut hasher = DefaultHasher::new();
                picture.hash(&mut hasher);
                let version = format!("{:x}", hasher.finish());
                if known != Some(&version) {
                    return Some((picture, version));
                }
            }
            let has_changed = timeout(gap, changes.changed()).await.is_ok();
            gap = if has_changed { SHORTEST_GAP } else { LONGEST_GAP.min(gap * 2) };
        }
        None
    };
    timeout(LONGEST_WAIT, look).await.ok().flatten()
}
