//! The text of a site's pages and scripts, fetched when it is first needed.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::OnceCell;
use toolpage_host::{Tour, lock};
use url::Url;

use super::source::Source;

const LARGEST_SOURCE: usize = 16 << 20;
/// Past this, a file is fetched each time that it is needed.
const KEPT_BYTES: usize = 256 << 20;
/// A source only makes a finding's place more exact, so it is not waited for long.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

type Slot = Arc<OnceCell<Option<Arc<Source>>>>;

/// Reads the files of one origin, and of no other.
pub struct Library<'a> {
    tour: &'a Tour,
    origin: url::Origin,
    files: Mutex<HashMap<Url, Slot>>,
    bytes: AtomicUsize,
}

impl<'a> Library<'a> {
    /// For the site that `page` is on.
    pub fn new(tour: &'a Tour, page: &Url) -> Self {
        Self { tour, origin: page.origin(), files: Mutex::default(), bytes: AtomicUsize::new(0) }
    }

    pub(super) async fn read(&self, address: &str) -> Option<Arc<Source>> {
        let mut url = Url::parse(address).ok().filter(|url| url.origin() == self.origin)?;
        url.set_fragment(None);
        let fetch = async || {
            let bytes = self.tour.read(&url, LARGEST_SOURCE, LONGEST_WAIT).await.ok()?;
            self.bytes.fetch_add(bytes.len(), Ordering::Relaxed);
            Some(Arc::new(Source::new(url.as_str(), &bytes)))
        };
        let slot = {
            let mut files = lock(&self.files);
            let has_room = self.bytes.load(Ordering::Relaxed) < KEPT_BYTES;
            if has_room {
                files.entry(url.clone()).or_default().clone()
            } else {
                files.get(&url).cloned().unwrap_or_default()
            }
        };
        slot.get_or_init(fetch).await.clone()
    }
}
