//! What differs between the protocol's revisions, beyond what `rmcp` sees to.

use rmcp::model::{CallToolResponse, ContentBlock, Implementation, MetaObject, ProtocolVersion};
use serde_json::json;

use crate::listing::own;
use crate::server::Context;

fn is_at_least(first: &ProtocolVersion, context: &Context) -> bool {
    context.protocol_version().is_some_and(|version| version.as_str() >= first.as_str())
}

/// Whether the request is of a revision that has no `initialize`.
pub(crate) fn is_modern(context: &Context) -> bool {
    is_at_least(&ProtocolVersion::V_2026_07_28, context)
}

pub(crate) fn identity() -> Implementation {
    Implementation::new("toolpage", env!("CARGO_PKG_VERSION"))
}

/// With no handshake, every result says whose it is.
pub(crate) fn sign(meta: &mut Option<MetaObject>, context: &Context) {
    if is_modern(context) {
        meta.get_or_insert_default()
            .insert("io.modelcontextprotocol/serverInfo".to_owned(), json!(identity()));
    }
}

/// A client throws a whole result away for one block of a kind that its revision lacks.
pub(crate) fn adapt(mut response: CallToolResponse, context: &Context) -> CallToolResponse {
    match &mut response {
        CallToolResponse::Complete(result) => {
            sign(&mut result.meta, context);
            for block in &mut result.content {
                *block = ContentBlock::text(match block {
                    ContentBlock::ResourceLink(_)
                        if !is_at_least(&ProtocolVersion::V_2025_06_18, context) =>
                    {
                        json!(block).to_string()
                    }
                    ContentBlock::Audio(_) if !is_at_least(&ProtocolVersion::V_2025_03_26, context) => {
                        own("A sound is left out here: this client's revision of MCP cannot carry one.")
                    }
                    _ => continue,
                });
            }
        }
        CallToolResponse::InputRequired(result) => sign(&mut result.meta, context),
        _ => {}
    }
    response
}
