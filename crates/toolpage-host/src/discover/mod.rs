//! Finding what sites say that they offer, with no browser.

mod command;
mod manners;
mod report;
mod survey;
mod visitor;

use std::time::Duration;

use futures_util::future::join_all;

pub use report::{Breakage, Discovery, FoundBy, FoundManifest, Location};

use crate::{Host, Target};
use survey::Survey;
use visitor::Visitor;

impl Host {
    /// Reports each target's manifests and form tools, in the same order. The targets are visited side by side,
    /// and each has `timeout` from when its turn comes.
    pub async fn discover(&self, targets: &[Target], timeout: Duration) -> Vec<Discovery> {
        let visitor = &Visitor::new();
        let discover = |target| async move {
            let (fetcher, url) = self.fetcher(target);
            let survey = async { Box::pin(Survey::new(visitor, fetcher, timeout).run(&url)).await };
            visitor.manners.in_turn(&url, survey).await
        };
        join_all(targets.iter().map(discover)).await
    }
}
