//! Rules about schemas, and about what MCP clients accept.

mod client_name;
mod client_schema;
mod deep_schema;
mod invalid_default;
mod invalid_schema;
mod long_parameter_description;
mod null_in_schema;
mod sensitive_parameter;
mod undescribed_parameter;
mod unknown_keyword;
mod unknown_required;
mod unportable_keyword;
mod untyped_parameter;

pub const GROUP: crate::Group = crate::Group {
    title: "Schemas and clients",
    rules: &[
        &client_name::RULE,
        &client_schema::RULE,
        &deep_schema::RULE,
        &invalid_default::RULE,
        &invalid_schema::RULE,
        &long_parameter_description::RULE,
        &null_in_schema::RULE,
        &sensitive_parameter::RULE,
        &undescribed_parameter::RULE,
        &unknown_keyword::RULE,
        &unknown_required::RULE,
        &unportable_keyword::RULE,
        &untyped_parameter::RULE,
    ],
};
