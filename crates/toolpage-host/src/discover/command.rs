//! The command that uses a manifest with no browser. A person will paste it, and the site chose its address.

use url::Url;

use crate::target::is_json;

pub(super) fn listing_command(manifest: &Url) -> String {
    let path = manifest.to_file_path().ok().filter(|_| manifest.scheme() == "file");
    let page = path.map_or_else(|| manifest.to_string(), |path| path.display().to_string());
    let flag = if is_json(manifest.path()) { "" } else { " --no-browser" };
    format!("toolpage tools {}{flag}", shell_word(&page))
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "/:._-%".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_stays_one_word_in_a_shell() {
        for (url, expected) in [
            ("https://a.example/m.json", "https://a.example/m.json"),
            ("https://a.example/';$(id)/m?a&b", r"'https://a.example/'\'';$(id)/m?a&b' --no-browser"),
        ] {
            assert_eq!(listing_command(&Url::parse(url).unwrap()), format!("toolpage tools {expected}"));
        }
    }
}
