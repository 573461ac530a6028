//! Rules that hold a site's manifests, and its pages, against each other.

mod alias_drift;
mod broken_manifest;
mod compare;
mod manifest_cors;
mod manifest_default_drift;
mod manifest_description_drift;
mod manifest_extra_tool;
mod manifest_media_type;
mod manifest_missing_tool;
mod manifest_schema_drift;
mod page_drift;
#[cfg(test)]
mod testing;

pub const GROUP: crate::Group = crate::Group {
    title: "Manifests and drift",
    rules: &[
        &alias_drift::RULE,
        &broken_manifest::RULE,
        &manifest_cors::RULE,
        &manifest_default_drift::RULE,
        &manifest_description_drift::RULE,
        &manifest_extra_tool::RULE,
        &manifest_media_type::RULE,
        &manifest_missing_tool::RULE,
        &manifest_schema_drift::RULE,
        &page_drift::RULE,
    ],
};
