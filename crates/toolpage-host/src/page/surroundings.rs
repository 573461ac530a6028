//! What a page takes from its host, and shares with the tabs that it opens.

use std::sync::{Arc, Mutex, Weak};

use toolpage_browser::{Browser, Context};
use toolpage_core::Policy;

use crate::call::Calls;
use crate::serving::folder::Folder;
use crate::{host, lock};

#[derive(Clone)]
pub(crate) struct Surroundings {
    pub host: Weak<host::Shared>,
    pub calls: Weak<Calls>,
    pub policy: Arc<Policy>,
    /// A person can see the tab, and answer its dialogs.
    pub is_watched: bool,
    pub needs: Needs,
}

/// What is kept running until the page ends.
#[derive(Default)]
pub(crate) struct Needs(Mutex<Option<Held>>);

type Held = (Option<Arc<Context>>, Arc<Browser>, Option<Arc<Folder>>);

impl Needs {
    pub fn new(browser: Arc<Browser>, context: Option<Arc<Context>>, folder: Option<Arc<Folder>>) -> Self {
        Self(Mutex::new(Some((context, browser, folder))))
    }

    pub fn release(&self) {
        lock(&self.0).take();
    }
}

impl Clone for Needs {
    fn clone(&self) -> Self {
        Self(Mutex::new(lock(&self.0).clone()))
    }
}
