//! Rules that hold a site's manifests, and its pages, against each other.

mod compare;
#[cfg(test)]
mod testing;

group!("Manifests and drift":
    alias_drift,
    broken_manifest,
    manifest_cors,
    manifest_default_drift,
    manifest_description_drift,
    manifest_extra_tool,
    manifest_media_type,
    manifest_missing_tool,
    manifest_schema_drift,
    page_drift,
);
