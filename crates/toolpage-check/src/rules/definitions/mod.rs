//! Rules about a page's tools, their names and their descriptions.

group!("Names and descriptions":
    ambiguous_name,
    hidden_characters,
    long_description,
    long_name,
    missing_title,
    mixed_name_styles,
    model_instructions,
    negative_description,
    no_tools,
    overlapping_tools,
    overpromising_name,
    snake_case_name,
    third_party_tool,
    too_many_tools,
    vague_description,
);
