//! Finding the elements that the author's CSS selectors mean.

use std::borrow::Cow;
use std::cell::RefCell;

use lol_html::html_content::Element as Matched;
use lol_html::{ElementContentHandlers, HtmlRewriter, Selector, Settings};

use super::Element;

/// The elements that one selector matches.
#[derive(Default)]
pub struct Matches(pub(super) Vec<usize>);

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, element: Element<'_>) -> bool {
        self.0.binary_search(&element.source_start()).is_ok()
    }
}

/// The matches of each selector. It costs nothing where there is none.
pub fn select(source: &str, selectors: &[Option<Selector>]) -> Vec<Matches> {
    let found: Vec<RefCell<Matches>> = selectors.iter().map(|_| RefCell::default()).collect();
    if selectors.iter().any(Option::is_some) {
        let mut settings = Settings::new().with_strict(false);
        for (selector, matches) in selectors.iter().zip(&found) {
            let Some(selector) = selector else { continue };
            let handlers = ElementContentHandlers::default().element(move |element: &mut Matched<'_, '_>| {
                matches.borrow_mut().0.push(element.source_location().bytes().start);
                Ok(())
            });
            settings = settings.append_element_content_handler((Cow::Borrowed(selector), handlers));
        }
        let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
        // It fails only when strict, over a memory limit or in a handler, and none of those is so here.
        let _ = rewriter.write(source.as_bytes()).and_then(|()| rewriter.end());
    }
    found.into_iter().map(RefCell::into_inner).collect()
}
