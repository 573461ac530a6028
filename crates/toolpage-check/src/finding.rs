//! What a rule says, and the findings that come of it.

use serde::{Serialize, Serializer};

use crate::evidence::{Place, Registered};
use crate::{Budgets, Rule, Severity};

/// One fault, however many pages have it.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// The rule that found it. In JSON, its name.
    #[serde(serialize_with = "by_name")]
    pub rule: &'static Rule,
    /// As configured.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The tool that it is about.
    pub tool: Option<String>,
    /// The page, script or manifest that has the fault.
    pub url: String,
    /// From 1.
    pub line: Option<u32>,
    /// From 1, in UTF-16 units.
    pub column: Option<u32>,
    /// What to do.
    pub fix: String,
    /// The pages on which it was seen.
    pub pages: Vec<String>,
}

fn by_name<S: Serializer>(rule: &&Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.name)
}

/// Where a check puts what it finds.
#[derive(Debug)]
pub struct Findings<'a> {
    /// The limits to judge by.
    pub budgets: &'a Budgets,
    pub(crate) drafts: Vec<Draft>,
}

/// A finding as a rule makes it. What it leaves out comes from the tool or page being checked.
#[derive(Debug, Default)]
pub struct Draft {
    pub(crate) message: String,
    pub(crate) tool: Option<String>,
    pub(crate) place: Option<Place>,
    pub(crate) page: Option<String>,
    pub(crate) fix: Option<String>,
}

impl Findings<'_> {
    /// Adds a finding. The message is a sentence, with a page's text in [`toolpage_core::text::quote`]. It need not
    /// name the tool, and must not name the page, or the same fault on two pages would be two findings.
    pub fn say(&mut self, message: impl Into<String>) -> &mut Draft {
        self.drafts.push_mut(Draft { message: message.into(), ..Draft::default() })
    }
}

impl Draft {
    /// It is about this tool, at its place.
    pub fn about(&mut self, registered: &Registered) -> &mut Self {
        self.tool(&registered.tool.name).at(&registered.place)
    }

    /// It is about the tool of this name.
    pub fn tool(&mut self, name: &str) -> &mut Self {
        self.tool = Some(name.to_owned());
        self
    }

    /// It is at this place.
    pub fn at(&mut self, place: &Place) -> &mut Self {
        self.place = Some(place.clone());
        self
    }

    /// It is in this file.
    pub fn in_file(&mut self, url: &str) -> &mut Self {
        self.at(&Place { url: url.to_owned(), ..Place::default() })
    }

    /// For a check of the site: it was seen on this page.
    pub fn on_page(&mut self, url: &str) -> &mut Self {
        self.page = Some(url.to_owned());
        self
    }

    /// Gives a more exact fix than the rule's own.
    pub fn fix(&mut self, fix: impl Into<String>) -> &mut Self {
        self.fix = Some(fix.into());
        self
    }
}
