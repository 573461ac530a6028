//! Which client an HTTP request comes from.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use toolpage_host::{Callers, Host, lock};

use crate::ServeOptions;
use crate::client::Client;
use crate::server::Clients;

pub(super) struct KnownCallers {
    host: Host,
    options: Arc<ServeOptions>,
    is_shared: bool,
    /// Everyone if all is shared, or else those without a session, who cannot be told apart.
    common: OnceLock<Arc<Client>>,
    all: Mutex<Vec<Weak<Client>>>,
}

/// A session's own client. Its pages close with the session.
struct Session(Arc<Client>);

impl Drop for Session {
    fn drop(&mut self) {
        let host = self.0.host.clone();
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move { host.shutdown().await });
        }
    }
}

impl KnownCallers {
    pub fn new(host: Host, options: ServeOptions, is_shared: bool) -> Self {
        Self { host, options: Arc::new(options), is_shared, common: OnceLock::new(), all: Mutex::default() }
    }

    pub fn hosts(&self) -> Vec<Host> {
        lock(&self.all).iter().filter_map(Weak::upgrade).map(|client| client.host.clone()).collect()
    }

    fn add(&self, callers: Callers) -> Arc<Client> {
        let host = if self.is_shared { self.host.clone() } else { self.host.apart(callers) };
        let client = Arc::new(Client::new(host, self.options.clone()));
        let mut all = lock(&self.all);
        all.retain(|client| client.strong_count() > 0);
        all.push(Arc::downgrade(&client));
        client
    }

    /// For one session, or for one request that has none.
    pub fn for_connection(self: Arc<Self>) -> Clients {
        let session = OnceLock::new();
        Box::new(move |is_modern| {
            if is_modern || self.is_shared {
                self.common.get_or_init(|| self.add(Callers::Strangers)).clone()
            } else {
                session.get_or_init(|| Session(self.add(Callers::One))).0.clone()
            }
        })
    }
}
