//! Budgets for everything that a page or a caller can send. `docs/limits.md` states each one.

use std::time::Duration;

const MIB: usize = 1 << 20;

/// A result, as JSON text.
pub const RESULT_BYTES: usize = 64 * MIB;
/// A call's input, as JSON text.
pub const INPUT_BYTES: usize = 8 * MIB;
/// How deeply an input or a schema may nest.
pub const DEPTH: usize = 64;
/// The tools of one page, all frames together.
pub const TOOLS_PER_PAGE: usize = 5_000;
/// A tool's description, and likewise its title.
pub const DESCRIPTION_BYTES: usize = 64 << 10;
/// One schema, as JSON text.
pub const SCHEMA_BYTES: usize = MIB;
/// The definitions of one page, all frames together.
pub const DEFINITION_BYTES_PER_PAGE: usize = 16 * MIB;
/// The subschemas that a schema stands for once its references are followed.
pub const SCHEMA_EXPANSION: usize = 200_000;
/// A manifest, and the part of a page that is searched for one.
pub const MANIFEST_BYTES: usize = 4 * MIB;
/// One of a site's data files, compressed and inflated alike.
pub const DATA_FILE_BYTES: usize = 16 * MIB;
/// The data files that one call fetches.
pub const DATA_FILES_PER_CALL: usize = 2_048;
/// Those files together, inflated.
pub const DATA_BYTES_PER_CALL: usize = 128 * MIB;
/// How often one call may find that it needs more files.
pub const DATA_ROUNDS_PER_CALL: usize = 32;
/// The data files that a page keeps between calls, inflated.
pub const DATA_CACHE_BYTES: usize = 32 * MIB;
/// What one frame tells `check` of itself.
pub const AUDIT_BYTES: usize = 8 * MIB;
/// The frames of one page that `check` asks.
pub const AUDITED_FRAMES: usize = 50;
/// The pages that one host keeps open.
pub const OPEN_PAGES: usize = 100;
/// The tabs that one page may have opened without a call asking for them.
pub const POPUPS_PER_PAGE: usize = 8;
/// The calls that one host runs at once, pending ones included.
pub const CALLS_IN_FLIGHT: usize = 1_024;
/// The ended calls whose results can still be read.
pub const KEPT_RESULTS: usize = 256;
/// The size of those results together.
pub const KEPT_RESULT_BYTES: usize = 128 * MIB;
/// The calls in an inspector's timeline.
pub const INSPECTED_CALLS: usize = 10_000;
/// Their long inputs and results together. Past it, the oldest keep only their start.
pub const INSPECTED_BYTES: usize = 128 * MIB;
/// One request to an inspector, which may hold the largest input as a string.
pub const INSPECTOR_REQUEST_BYTES: usize = 4 * INPUT_BYTES;
/// How long a call waits for a person.
pub const APPROVAL_WAIT: Duration = Duration::from_secs(10 * 60);
/// How long the background host keeps a page that nobody uses.
pub const UNUSED_PAGE: Duration = Duration::from_secs(24 * 60 * 60);
/// How long an HTTP server keeps a session, or a page without one, that nobody uses.
pub const UNUSED_OVER_HTTP: Duration = Duration::from_secs(60 * 60);

/// A size as the docs and messages state it, such as `64 MiB`.
pub fn size(bytes: usize) -> String {
    if bytes >= MIB { format!("{} MiB", bytes / MIB) } else { format!("{} KiB", bytes >> 10) }
}
