//! The settings of a `.plist`.

use std::io::Cursor;

use plist::stream::{BinaryReader, Event};

use super::xml;
use crate::particles::settings::{Settings, Value};
use crate::particles::{Error, cited, decode};

/// A binary list can name one value many times, and so be far larger than its file.
const MOST_VALUES: usize = 1 << 20;
const MOST_MEBIBYTES: usize = 64;

pub fn read(bytes: &[u8]) -> Result<Settings, Error> {
    match bytes.starts_with(b"bplist") {
        true => read_binary(bytes),
        false => read_xml(&decode(bytes)),
    }
}

/// The `plist` crate reads XML too, but not as people leave it, and it gives no lines.
fn read_xml(text: &str) -> Result<Settings, Error> {
    let mut settings = Settings::default();
    let mut elements = xml::children(text, &["plist", "dict"])?.into_iter();
    let is_key = |element: &xml::Element| element.name.eq_ignore_ascii_case("key");
    while let Some(key) = elements.next() {
        if !is_key(&key) {
            return Err(Error::at(key.line, "this value has no `<key>`"));
        }
        let Some(element) = elements.next().filter(|element| !is_key(element)) else {
            return Err(Error::at(
                key.line,
                format!("{} has no value", cited(&key.text)),
            ));
        };
        let value = match &*element.name.to_ascii_lowercase() {
            flag @ ("true" | "false") => Value::Text(flag.into()),
            "array" | "dict" => Value::Other,
            _ => Value::Text(element.text),
        };
        settings.insert(key.text.trim(), Some(element.line), value);
    }
    Ok(settings)
}

fn read_binary(bytes: &[u8]) -> Result<Settings, Error> {
    let mut reader = BinaryReader::new(Cursor::new(bytes));
    let (mut values, mut size) = (0, 0);
    let mut next = || {
        let event = reader
            .next()
            .ok_or_else(|| Error::new("the file is cut short"))?;
        let event = event.map_err(|cause| {
            Error::new(format!("the binary list is damaged or cut short: {cause}"))
        })?;
        values += 1;
        size += match &event {
            Event::String(text) => text.len(),
            Event::Data(data) => data.len(),
            _ => 0,
        };
        if values > MOST_VALUES || size > MOST_MEBIBYTES << 20 {
            return Err(Error::new(format!(
                "it unfolds past the limit of {MOST_VALUES} values, or of {MOST_MEBIBYTES} MiB"
            )));
        }
        Ok(event)
    };
    let Event::StartDictionary(_) = next()? else {
        return Err(Error::other_kind("it is not a dictionary"));
    };
    let mut settings = Settings::default();
    loop {
        let key = match next()? {
            Event::String(key) => key,
            Event::EndCollection => return Ok(settings),
            _ => return Err(Error::new("a key of the binary list is not text")),
        };
        let value = match next()? {
            Event::Boolean(flag) => Value::Text(flag.to_string()),
            Event::Integer(number) => Value::Text(number.to_string()),
            Event::Real(number) => Value::Text(number.to_string()),
            Event::String(text) => Value::Text(text.into_owned()),
            Event::Data(data) => Value::Bytes(data.into_owned()),
            first => {
                let mut depth = depth_change(&first);
                while depth > 0 {
                    depth += depth_change(&next()?);
                }
                Value::Other
            }
        };
        settings.insert(&key, None, value);
    }
}

fn depth_change(event: &Event) -> i32 {
    match event {
        Event::StartArray(_) | Event::StartDictionary(_) => 1,
        Event::EndCollection => -1,
        _ => 0,
    }
}
