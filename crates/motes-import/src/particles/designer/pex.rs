//! The settings of a `.pex`.

use super::xml;
use crate::particles::settings::{Settings, Value};
use crate::particles::{Error, cited, decode};

/// No element of the format comes near these. Past them, names would multiply in memory.
const MOST_ATTRIBUTES: usize = 64;
const LONGEST_NAME: usize = 256;

/// `<gravity x="1">` is the setting `gravity x`, and so has the key that it has in a `.plist`.
pub fn read(bytes: &[u8]) -> Result<Settings, Error> {
    let mut settings = Settings::default();
    for element in xml::children(&decode(bytes), &["particleEmitterConfig"])? {
        let (name, line) = (element.name, Some(element.line));
        if element.attributes.len() > MOST_ATTRIBUTES || name.len() > LONGEST_NAME {
            let cause = format!(
                "is past the limit of {MOST_ATTRIBUTES} attributes, or of {LONGEST_NAME} bytes in a name"
            );
            return Err(Error::at(line, format!("{} {cause}", cited(&name))));
        }
        if element.has_children {
            settings.insert(&name, line, Value::Other);
        } else if element.attributes.is_empty() {
            settings.insert(&name, line, Value::Text(element.text));
        }
        for (attribute, text) in element.attributes {
            match attribute.eq_ignore_ascii_case("value") {
                true => settings.insert(&name, line, Value::Text(text)),
                false => settings.insert(&format!("{name} {attribute}"), line, Value::Text(text)),
            }
        }
    }
    // An element with no attributes is as good as none.
    settings.value("texture");
    Ok(settings)
}
