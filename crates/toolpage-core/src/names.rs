//! Names derived from a page's own, which must be stable and must never collide.

use sha2::{Digest, Sha256};

/// Lower-case letters and digits that carry five bits of each byte.
pub fn base32(bytes: &[u8]) -> String {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

/// A stable digest of `text` in `length` characters, 32 at most.
pub fn digest(text: &str, length: usize) -> String {
    base32(&Sha256::digest(text)[..length])
}

/// Whether WebMCP allows `name`. No allowed name has a `~`, so none can pass for a frame's tool.
pub fn is_tool_name(name: &str) -> bool {
    (1..=128).contains(&name.len()) && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.-".contains(&b))
}

/// The name of a subframe's tool. `twin` counts earlier frames of that origin that have the same tool.
pub fn in_frame(name: &str, origin: &str, twin: usize) -> String {
    // Sixty bits keep a site from picking a subdomain whose digest is another origin's.
    let suffix = digest(origin, 12);
    if twin == 0 { format!("{name}~{suffix}") } else { format!("{name}~{suffix}-{}", twin + 1) }
}

/// The name that the first of a tool's twins has.
pub fn first_twin(name: &str) -> &str {
    let count = name.find('~').and_then(|suffix| Some(suffix + name[suffix..].find('-')?));
    &name[..count.unwrap_or(name.len())]
}

/// The name that the page gave, without a frame's suffix.
pub fn own_name(name: &str) -> &str {
    name.split_once('~').map_or(name, |(own, _)| own)
}

/// The words of a name such as `checkIn_date`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if c.is_uppercase() && !previous.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
