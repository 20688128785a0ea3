//! A file's keys and values. It notes which are read, so that the rest can be named.

use std::cell::Cell;
use std::collections::HashMap;

use super::{Error, cited};

/// Numbers past this would overflow in a step, and no editor writes them.
const LARGEST: f32 = 1e12;

pub enum Value {
    Text(String),
    Bytes(Vec<u8>),
    /// A list, a dictionary, or the like.
    Other,
}

struct Entry {
    /// As the file spells it.
    name: String,
    line: Option<usize>,
    value: Value,
    is_read: Cell<bool>,
}

/// Keys match in any letter case. Of two that are the same, the later counts.
#[derive(Default)]
pub struct Settings {
    entries: Vec<Entry>,
    by_key: HashMap<String, usize>,
}

impl Settings {
    /// `name` is what messages call it. Only its letters and digits count as its key.
    pub fn insert(&mut self, name: &str, line: Option<usize>, value: Value) {
        let entry = Entry {
            name: name.to_owned(),
            line,
            value,
            is_read: Cell::new(false),
        };
        // One that is replaced stays unread, and so is named, unless it says the same.
        if let Some(earlier) = self.by_key.insert(key(name), self.entries.len()) {
            let earlier = &self.entries[earlier];
            let is_same = matches!((&earlier.value, &entry.value), (Value::Text(a), Value::Text(b)) if a == b);
            earlier.is_read.set(is_same);
        }
        self.entries.push(entry);
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        let entry = &self.entries[*self.by_key.get(&key(name))?];
        entry.is_read.set(true);
        Some(entry)
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.entry(name).map(|entry| &entry.value)
    }

    /// Its text, unless that is missing or empty.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.value(name)? {
            Value::Text(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            Value::Bytes(_) | Value::Other => None,
        }
    }

    pub fn number(&self, name: &str) -> Result<Option<f32>, Error> {
        self.parse(name, |text| match text.parse::<f32>() {
            // Adding 0 turns -0 into 0.
            Ok(number) if number.abs() <= LARGEST => Ok(number + 0.0),
            Ok(_) => Err(format!(
                "is not a finite number within the limit of {LARGEST:e}"
            )),
            Err(_) if text.replacen(',', ".", 1).parse::<f32>().is_ok() => {
                Err("has a decimal comma; write a point".into())
            }
            Err(_) => Err("is not a number".into()),
        })
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, Error> {
        self.parse(name, |text| match &*text.to_ascii_lowercase() {
            "true" | "yes" => Ok(true),
            "false" | "no" => Ok(false),
            other => (other.parse::<f32>().map(|number| number != 0.0))
                .map_err(|_| "is neither true nor false".into()),
        })
    }

    /// One of some `words`, in any letter case.
    pub fn word<T: Copy>(&self, name: &str, words: &[(&str, T)]) -> Result<Option<T>, Error> {
        self.parse(name, |text| {
            let found = words.iter().find(|word| word.0.eq_ignore_ascii_case(text));
            let names = || Vec::from_iter(words.iter().map(|word| word.0)).join(", ");
            found
                .map(|word| word.1)
                .ok_or_else(|| format!("is not one of {}", names()))
        })
    }

    /// What `read` makes of a key's text, if it has any. An error says what is wrong with that.
    pub fn parse<T>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Error> {
        let Some(entry) = self.entry(name) else {
            return Ok(None);
        };
        let fail = |cause: String| Error::at(entry.line, format!("{} {cause}", cited(&entry.name)));
        let Value::Text(text) = &entry.value else {
            return Err(fail("holds a list or data, and not one value".into()));
        };
        match text.trim() {
            "" => Ok(None),
            text => (read(text).map(Some))
                .map_err(|cause| fail(format!("is {}, which {cause}", cited(text)))),
        }
    }

    /// The names of those that nothing has read, in the file's order.
    pub fn unread(&self) -> impl Iterator<Item = &str> {
        let unread = self.entries.iter().filter(|entry| !entry.is_read.get());
        unread.map(|entry| &*entry.name)
    }
}

fn key(name: &str) -> String {
    let kept = name.chars().filter(|it| it.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

/// A warning that `player` makes no use of some keys, if there are any.
pub fn ignored<S: AsRef<str>>(player: &str, names: impl Iterator<Item = S>) -> Option<String> {
    const MOST_NAMED: usize = 40;
    let mut names = Vec::from_iter(names.map(|name| cited(name.as_ref())));
    if names.len() > MOST_NAMED {
        let more = format!("{} more", names.len() - MOST_NAMED);
        names.splice(MOST_NAMED.., [more]);
    }
    (!names.is_empty()).then(|| {
        format!(
            "not carried over, since {player} ignores them too: {}",
            names.join(", ")
        )
    })
}
