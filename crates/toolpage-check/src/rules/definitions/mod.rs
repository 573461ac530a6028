//! Rules about a page's tools, their names and their descriptions.

mod ambiguous_name;
mod hidden_characters;
mod long_description;
mod long_name;
mod missing_title;
mod mixed_name_styles;
mod model_instructions;
mod negative_description;
mod no_tools;
mod overlapping_tools;
mod overpromising_name;
mod snake_case_name;
mod third_party_tool;
mod too_many_tools;
mod vague_description;

pub const GROUP: crate::Group = crate::Group {
    title: "Names and descriptions",
    rules: &[
        &ambiguous_name::RULE,
        &hidden_characters::RULE,
        &long_description::RULE,
        &long_name::RULE,
        &missing_title::RULE,
        &mixed_name_styles::RULE,
        &model_instructions::RULE,
        &negative_description::RULE,
        &no_tools::RULE,
        &overlapping_tools::RULE,
        &overpromising_name::RULE,
        &snake_case_name::RULE,
        &third_party_tool::RULE,
        &too_many_tools::RULE,
        &vague_description::RULE,
    ],
};
