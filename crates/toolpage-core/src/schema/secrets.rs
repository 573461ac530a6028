//! Hiding passwords in an input that is to be written down.

use serde_json::Value;

use super::Schema;
use super::place::Place;

const MASK: &str = "***";
/// Script tools have no password fields, so often a name is the only sign.
const SECRET_NAMES: [&str; 5] = ["password", "passwd", "passphrase", "passcode", "secret"];

impl Schema {
    /// Masks the fields named in `passwords`, and those that the schema or their names show to be secret.
    pub fn mask_secrets(&self, input: &mut Value, passwords: &[String]) {
        Place::new(self.value(), [self.value()]).mask(input, passwords);
    }
}

impl Place<'_> {
    fn is_secret(&self, key: &str, passwords: &[String]) -> bool {
        let (member, lower) = (self.member(key), key.to_lowercase());
        passwords.iter().any(|name| name == key)
            || SECRET_NAMES.iter().any(|name| lower.contains(name))
            || member.is_marked_secret()
    }

    fn is_marked_secret(&self) -> bool {
        self.keyword("format").any(|format| format == "password")
            || self.keyword("writeOnly").any(|flag| flag == true)
    }

    fn mask(&self, value: &mut Value, passwords: &[String]) {
        if let Value::Array(items) = value {
            let place = self.item();
            match place.is_marked_secret() {
                true => items.fill(MASK.into()),
                false => items.iter_mut().for_each(|item| place.mask(item, &[])),
            }
        }
        let Value::Object(members) = value else { return };
        let mut declared =
            self.keyword("properties").filter_map(Value::as_object).flat_map(|known| known.keys());
        // Where there is a secret, a field that the schema lacks may be that one misspelt.
        let has_secret = declared.any(|key| self.is_secret(key, passwords));
        for (key, member) in members {
            if self.is_secret(key, passwords) || (has_secret && !self.declares(key)) {
                *member = MASK.into();
            } else {
                self.member(key).mask(member, &[]);
            }
        }
    }
}
