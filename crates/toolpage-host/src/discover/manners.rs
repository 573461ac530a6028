//! Being a good visitor: few requests at once, and none while a server has asked for a pause.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::header::RETRY_AFTER;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};
use toolpage_browser::http::retry_after;
use toolpage_core::address::origin_of;
use url::Url;

use crate::fetch::{FetchFailure, Fetched, Hop};
use crate::lock;

const SITES: usize = 16;
const SITES_PER_SERVER: usize = 2;
const REQUESTS: usize = 64;
const REQUESTS_PER_SERVER: usize = 4;
/// For a 429 that does not say how long.
const USUAL_PAUSE: Duration = Duration::from_secs(1);
/// A server that asks for longer, or asks twice running, is left alone.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub(super) struct Manners {
    sites: Semaphore,
    requests: Semaphore,
    servers: Mutex<HashMap<String, Arc<Server>>>,
}

struct Server {
    sites: Semaphore,
    requests: Semaphore,
    /// `None` once it is to be left alone.
    welcome_from: Mutex<Option<Instant>>,
}

fn pause_asked(fetched: &Fetched) -> Option<Duration> {
    let stated = fetched.header(&RETRY_AFTER).and_then(retry_after);
    match fetched.status {
        429 => stated.or(Some(USUAL_PAUSE)),
        503 => stated,
        _ => None,
    }
}

impl Manners {
    pub fn new() -> Self {
        Self { sites: Semaphore::new(SITES), requests: Semaphore::new(REQUESTS), servers: Mutex::default() }
    }

    fn server(&self, url: &Url) -> Arc<Server> {
        let new = || Server {
            sites: Semaphore::new(SITES_PER_SERVER),
            requests: Semaphore::new(REQUESTS_PER_SERVER),
            welcome_from: Mutex::new(Some(Instant::now())),
        };
        lock(&self.servers).entry(origin_of(url)).or_insert_with(|| Arc::new(new())).clone()
    }

    /// Starts on a site when its turn comes, so that waiting in line does not use up its time.
    pub async fn in_turn<T>(&self, url: &Url, visit: impl Future<Output = T>) -> T {
        let server = self.server(url);
        // The server's turn comes first, so that a slow one does not hold places that others could use.
        let _turn = (server.sites.acquire().await, self.sites.acquire().await);
        visit.await
    }

    /// Makes a request, and once more if the server asks for a short pause.
    pub async fn request<F: Future<Output = Result<Hop<Fetched>, FetchFailure>>>(
        &self,
        url: &Url,
        send: impl Fn() -> F,
    ) -> Result<Hop<Fetched>, FetchFailure> {
        let server = self.server(url);
        let _servers_turn = server.requests.acquire().await;
        let mut may_retry = true;
        loop {
            let welcome_from = lock(&server.welcome_from).ok_or(FetchFailure::Busy)?;
            if Instant::now() < welcome_from {
                sleep_until(welcome_from).await;
                continue;
            }
            let _turn = self.requests.acquire().await;
            let hop = send().await?;
            let Hop::Arrived(fetched) = &hop else { return Ok(hop) };
            let Some(pause) = pause_asked(fetched) else { return Ok(hop) };
            let will_wait = std::mem::take(&mut may_retry) && pause <= LONGEST_PAUSE;
            let mut welcome_from = lock(&server.welcome_from);
            *welcome_from = welcome_from.filter(|_| will_wait).map(|from| from.max(Instant::now() + pause));
        }
    }
}
