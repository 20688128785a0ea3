//! Names in the language, from the free text that a file calls its emitters.

use std::collections::HashSet;

const LONGEST: usize = 40;

/// Words that an emitter cannot be called, since `NAME.count` would mean something else.
const TAKEN: &[&str] = &[
    "break", "continue", "else", "false", "for", "if", "kill", "let", "return", "true", "var",
    "attr", "private", "signal", "self", "camera", "source", "parent",
];

/// A different one for each of `titles`. Letter case does not show in them.
pub fn identifiers<'a>(titles: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut used: HashSet<String> = TAKEN.iter().map(|&word| word.into()).collect();
    let unique = |title| {
        let base = identifier(title);
        let mut numbered = (2..).map(|number| format!("{base}_{number}"));
        let mut name = base.clone();
        while !used.insert(name.clone()) {
            name = numbered.next().expect("numbers do not run out");
        }
        name
    };
    titles.map(unique).collect()
}

fn identifier(title: &str) -> String {
    let title = String::from_iter(title.chars().take(LONGEST)).to_lowercase();
    let is_letter = |it: char| it.is_alphanumeric() && unicode_ident::is_xid_continue(it);
    let words = Vec::from_iter(
        title
            .split(|it| !is_letter(it))
            .filter(|word| !word.is_empty()),
    )
    .join("_");
    match words.chars().next() {
        None => "particles".into(),
        Some(first) if unicode_ident::is_xid_start(first) => words,
        Some(_) => format!("particles_{words}"),
    }
}
