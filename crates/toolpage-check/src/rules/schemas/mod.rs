//! Rules about schemas, and about what MCP clients accept.

group!("Schemas and clients":
    client_name,
    client_schema,
    deep_schema,
    invalid_default,
    invalid_schema,
    long_parameter_description,
    null_in_schema,
    sensitive_parameter,
    undescribed_parameter,
    unknown_keyword,
    unknown_required,
    unportable_keyword,
    untyped_parameter,
);
