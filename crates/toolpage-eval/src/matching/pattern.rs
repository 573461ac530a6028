//! `$pattern`: a JavaScript regular expression, which may start with its flags as `(?i)`.

use std::collections::HashSet;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use regress::Regex;
use toolpage_core::text::{clip, quote};

use crate::suite::Fault;

const FLAGS: &str = "dgimsuvy";
const LONGEST: usize = 4096;
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// Even the simplest pattern has to read a long text.
const MORE_FOR_EACH_BYTE: Duration = Duration::from_micros(1);

#[derive(Debug)]
pub(super) struct Pattern {
    /// Without its flags.
    pub body: String,
    pub flags: String,
    regex: Regex,
    has_run_away: AtomicBool,
}

fn split_flags(source: &str) -> (&str, &str) {
    let is_flags = |flags: &str| !flags.is_empty() && flags.bytes().all(|b| b.is_ascii_alphabetic());
    let split = source.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    split.filter(|(flags, _)| is_flags(flags)).unwrap_or(("", source))
}

/// Without these flags, JavaScript takes an emoji for two characters.
fn reads_code_points(flags: &str) -> bool {
    flags.contains(['u', 'v'])
}

impl Pattern {
    pub fn new(source: &str) -> Result<Arc<Self>, Fault> {
        let refuse = |problem: &str| Fault::new(format!("$pattern {} {problem}", quote(&clip(source, 80))));
        if source.chars().count() > LONGEST {
            return Err(refuse(&format!("is over the limit of {LONGEST} characters.")));
        }
        let (flags, body) = split_flags(source);
        let known: HashSet<_> = flags.chars().filter(|flag| FLAGS.contains(*flag)).collect();
        if known.len() < flags.len() || (known.contains(&'u') && known.contains(&'v')) {
            return Err(refuse(&format!(
                "has flags that JavaScript refuses. Use any of {FLAGS}, once each."
            )));
        }
        let units: Vec<u32> = match reads_code_points(flags) {
            true => body.chars().map(u32::from).collect(),
            false => body.encode_utf16().map(u32::from).collect(),
        };
        let regex = Regex::from_unicode(units.into_iter(), flags).map_err(|error| {
            refuse(&format!(
                "is not a JavaScript regular expression: {error}. For plain text, use $contains."
            ))
        })?;
        let (body, flags) = (body.to_owned(), flags.to_owned());
        Ok(Arc::new(Self { body, flags, regex, has_run_away: AtomicBool::new(false) }))
    }

    /// Backtracking cannot be interrupted, so it has a thread that can be left behind. A pattern that has once taken
    /// too long finds nothing more, or each try would leave another.
    pub fn finds(self: &Arc<Self>, text: &str) -> bool {
        if self.has_run_away.load(Ordering::Relaxed) {
            return false;
        }
        let (pattern, units) = (self.clone(), text.encode_utf16().collect::<Vec<_>>());
        let limit = TIME_LIMIT + MORE_FOR_EACH_BYTE.mul_f64(text.len() as f64);
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || sender.send(pattern.search(&units)));
        let found = thread.ok().and_then(|_| receiver.recv_timeout(limit).ok());
        self.has_run_away.store(found.is_none(), Ordering::Relaxed);
        found == Some(true)
    }

    fn search(&self, units: &[u16]) -> bool {
        let first = match reads_code_points(&self.flags) {
            true => self.regex.find_from_utf16(units, 0).next(),
            false => self.regex.find_from_ucs2(units, 0).next(),
        };
        first.is_some_and(|found| found.start() == 0 || !self.flags.contains('y'))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/{}", clip(&self.body, 200), self.flags)?;
        if self.has_run_away.load(Ordering::Relaxed) {
            f.write_str(" in the time allowed (simplify the pattern)")?;
        }
        Ok(())
    }
}
