//! Rules about names, descriptions and hints.

group!("Names, descriptions and hints": long_description);
