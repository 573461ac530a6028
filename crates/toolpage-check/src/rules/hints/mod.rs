//! Rules about annotations.

group!("Hints":
    contradictory_hints,
    missing_consequential_hint,
    missing_read_only_hint,
    missing_untrusted_hint,
);
