//! Rules about annotations.

mod contradictory_hints;
mod missing_consequential_hint;
mod missing_read_only_hint;
mod missing_untrusted_hint;

pub const GROUP: crate::Group = crate::Group {
    title: "Hints",
    rules: &[
        &contradictory_hints::RULE,
        &missing_consequential_hint::RULE,
        &missing_read_only_hint::RULE,
        &missing_untrusted_hint::RULE,
    ],
};
