//! Running a data tool: the engine names the files that it lacks, and runs again once they are here.

use std::collections::HashMap;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use flate2::read::ZlibDecoder;
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::sync::{OnceCell, Semaphore};
use toolpage_core::{Json, limits};
use toolpage_query::{Files, Request, Stop, language};
use url::Url;

use super::deploy::DataTool;
use super::{Deploy, Site};
use crate::fetch::{FetchError, FetchFailure, Wanted, shown};
use crate::lock;

/// As many connections as a browser opens to one host.
const SIDE_BY_SIDE: usize = 6;

/// Why a data tool has no value.
#[derive(Debug, thiserror::Error)]
pub(crate) enum DataError {
    #[error(transparent)]
    Fetch(#[from] FetchError),
    #[error(
        "the site lacks {}, which its manifest names. It may be in the middle of a deploy, so call again. If that fails, its owner has to publish all that `toolpage build` wrote.",
        shown(.0)
    )]
    Missing(Box<Url>),
    #[error(
        "the call needs more of the site's data than the limit of {} files, {} and {} rounds. Ask for less, with a narrower input or a lower limit.",
        limits::DATA_FILES_PER_CALL,
        limits::size(limits::DATA_BYTES_PER_CALL),
        limits::DATA_ROUNDS_PER_CALL
    )]
    TooMuch,
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl DataError {
    /// The value that a page returns in this case, if it returns one.
    pub fn as_value(&self) -> Option<Json> {
        let Self::Stopped(stop) = self else { return None };
        Some(Json::from(&json!({"isError": true, "content": [{"type": "text", "text": stop.to_string()}]})))
    }
}

/// A deploy's files. A full store is replaced and not emptied, since running calls still need what is in it.
pub(super) struct Cache {
    store: Mutex<Arc<Store>>,
    connections: Semaphore,
}

#[derive(Default)]
struct Store {
    files: Mutex<Files>,
    /// Calls that need one file at once share its fetch.
    fetches: Mutex<HashMap<String, Arc<OnceCell<()>>>>,
}

impl Default for Cache {
    fn default() -> Self {
        Self { store: Mutex::default(), connections: Semaphore::new(SIDE_BY_SIDE) }
    }
}

impl Cache {
    fn drop_if_full(&self) {
        let mut store = lock(&self.store);
        let is_full = lock(&store.files).bytes() > limits::DATA_CACHE_BYTES
            || lock(&store.fetches).len() > 4 * limits::DATA_FILES_PER_CALL;
        if is_full {
            *store = Arc::default();
        }
    }
}

impl Site {
    pub async fn run(&self, deploy: &Deploy, tool: &DataTool, input: &Json) -> Result<Json, DataError> {
        let input: Value = input.parse().map_err(|error| Stop::Input(error.to_string()))?;
        let root = self.fetcher.served_path(&deploy.root);
        let request = Request {
            tool: &tool.entry,
            input: &input,
            page_language: &self.language,
            origin: &tool.tool.origin,
            root: &root,
        };
        let text = self.run_to_end(deploy, request).await;
        let value = text.and_then(|text| Ok(Json::from_text(text).map_err(|_| Stop::Damaged)?));
        // The owner may put a damaged file right without changing its name.
        if matches!(value, Err(DataError::Stopped(Stop::Damaged))) {
            *lock(&deploy.cache.store) = Arc::default();
        }
        value
    }

    async fn run_to_end(&self, deploy: &Deploy, request: Request<'_>) -> Result<String, DataError> {
        let store = lock(&deploy.cache.store).clone();
        let (mut count, bytes) = (0, AtomicUsize::new(0));
        for _ in 0..limits::DATA_ROUNDS_PER_CALL {
            let names = match toolpage_query::run(request, &lock(&store.files), &language::Linked) {
                Err(Stop::Need(names)) => names,
                ended => return Ok(ended?),
            };
            count += names.len();
            if count > limits::DATA_FILES_PER_CALL {
                break;
            }
            try_join_all(names.into_iter().map(|name| self.load(deploy, &store, name, &bytes))).await?;
        }
        Err(DataError::TooMuch)
    }

    async fn load(
        &self,
        deploy: &Deploy,
        store: &Store,
        name: String,
        spent: &AtomicUsize,
    ) -> Result<(), DataError> {
        let fetch = lock(&store.fetches).entry(name.clone()).or_default().clone();
        let fill = || async {
            let content = self.fetch_file(deploy, &name).await?;
            if spent.fetch_add(content.len(), Ordering::Relaxed) + content.len() > limits::DATA_BYTES_PER_CALL
            {
                return Err(DataError::TooMuch);
            }
            lock(&store.files).insert(name.clone(), content);
            deploy.cache.drop_if_full();
            Ok(())
        };
        fetch.get_or_try_init(fill).await.copied()
    }

    async fn fetch_file(&self, deploy: &Deploy, name: &str) -> Result<Vec<u8>, DataError> {
        let (url, limit) = (deploy.root.join(name).map_err(|_| Stop::Damaged)?, limits::DATA_FILE_BYTES);
        let _connection = deploy.cache.connections.acquire().await;
        let (url, fetched) = self.fetcher.get(&url, Wanted::up_to(limit)).await?;
        if fetched.is_missing() {
            return Err(DataError::Missing(url.into()));
        }
        let (packed, mut content) = (fetched.whole(limit).map_err(|why| why.at(&url))?, Vec::new());
        match ZlibDecoder::new(&packed[..]).take(limit as u64 + 1).read_to_end(&mut content) {
            Ok(length) if length > limit => Err(FetchFailure::TooLarge(limit).at(&url).into()),
            Ok(_) => Ok(content),
            Err(_) => Err(Stop::Damaged.into()),
        }
    }
}
