//! A call's reply as a model reads it: the page's part first, then Toolpage's own words.

use toolpage_core::envelope::{Envelope, reported_error};
use toolpage_core::text::{OWN_WORDS, clip, defuse, fence, imitates_us, quote};
use toolpage_core::{Json, Outcome, Reply};
use toolpage_host::random_name;

const LONGEST_URL: usize = 1_000;

fn readable(value: &Json) -> String {
    match Envelope::open(value) {
        Some(Envelope { content, structured_content: Some(data), .. }) if content.is_empty() => {
            data.to_string()
        }
        Some(envelope) => envelope.text(),
        None => value.plain(),
    }
}

pub(super) fn told(reply: &Reply, max_result: usize) -> String {
    let is_pages_error = reply.outcome == Outcome::Failed || reply.untrusted;
    let is_in_value = reply.value.as_ref().and_then(reported_error).is_some();
    let pages_error = reply.error.clone().filter(|_| is_pages_error && !is_in_value);
    let whole =
        pages_error.into_iter().chain(reply.value.as_ref().map(readable)).collect::<Vec<_>>().join("\n");
    let shown = clip(&whole, max_result);
    let cut = (shown != whole)
        .then(|| format!("Cut: these are the first {max_result} of {} characters.", whole.chars().count()));
    let is_guarded = !shown.is_empty() && (reply.untrusted || imitates_us(&shown));
    let pages_part = if is_guarded { fence(&shown, &random_name(16)) } else { shown.into_owned() };

    let verdict = match reply.outcome {
        // Some providers refuse an empty result.
        Outcome::Done => whole.trim().is_empty().then(|| "done.".to_owned()),
        Outcome::Pending => Some("pending: the form is filled in. Only the user can submit it.".to_owned()),
        Outcome::Denied => {
            Some("denied: the tool did not run. Only the user can allow it, so tell them.".to_owned())
        }
        outcome if is_pages_error => {
            Some(format!("{}: the tool ran, and gave the error above.", outcome.name()))
        }
        outcome => Some(format!("{}: {}", outcome.name(), reply.error.as_deref().unwrap_or_default())),
    };
    let moved =
        reply.url.as_ref().map(|url| format!("The page is now at {}.", quote(&clip(url, LONGEST_URL))));
    let own = cut.into_iter().chain(verdict).chain(reply.notes.iter().cloned()).chain(moved);
    let own = own.map(|line| format!("{OWN_WORDS} {}", defuse(&line, "(")));
    Some(pages_part).filter(|part| !part.is_empty()).into_iter().chain(own).collect::<Vec<_>>().join("\n")
}
