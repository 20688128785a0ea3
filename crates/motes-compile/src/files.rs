//! The effect's file, those that it uses, and the standard modules.

use std::sync::LazyLock;

use motes_core::Assets;
use motes_ir::legend::Name;
use motes_syntax::ast::{File, ItemKind, Quoted};
use motes_syntax::{Diagnostic, FileId, Sources, Span, Token, parse, tokens};

use crate::limits::{MAX_FILES, MAX_TOTAL_BYTES};
use crate::report::{Report, Reported, Result, past_limit};

macro_rules! standard_modules {
    ($($name:literal),*) => {
        &[$((concat!("std/", $name, ".motes"), include_str!(concat!("../std/", $name, ".motes")))),*]
    };
}

const STANDARD: &[(&str, &str)] = standard_modules!(
    "shapes",
    "data",
    "color",
    "forces",
    "motion",
    "collision",
    "container",
    "world",
    "contact",
    "heat",
    "growth",
    "cleaners",
    "flocking",
    "balls",
    "liquid",
    "conduction",
    "links",
    "plexus",
    "outline",
    "hge",
    "cocos",
    "gdx"
);

/// The standard modules, parsed once. They take the first file ids of every compilation.
struct Library {
    sources: Sources,
    files: Vec<(FileId, File)>,
}

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let (mut sources, mut diagnostics) = (Sources::new(), Vec::new());
    let read = |&(name, text): &(&str, &str)| {
        let id = sources.add(name, text);
        (id, parse(id, text, &mut diagnostics))
    };
    let files = STANDARD.iter().map(read).collect();
    debug_assert!(diagnostics.is_empty(), "{diagnostics:#?}");
    Library { sources, files }
});

/// A file of the user's.
pub struct UserFile {
    pub id: FileId,
    pub tree: File,
    /// The files that it uses.
    pub uses: Vec<FileId>,
    /// Whether a `use` failed, so that an unknown name may be no further mistake.
    pub is_incomplete: bool,
}

pub struct Files {
    pub sources: Sources,
    /// The effect's own file comes last, and every file after those that it uses.
    pub user: Vec<UserFile>,
}

impl Files {
    pub fn load(name: &str, text: &str, assets: Option<&dyn Assets>, report: &Report) -> Self {
        let mut loader = Loader {
            files: Self {
                sources: LIBRARY.sources.clone(),
                user: Vec::new(),
            },
            open: Vec::new(),
            bytes: text.len(),
            assets,
            report,
        };
        loader.add(name, text);
        loader.files
    }

    /// A digest of the tokens of the user's files that `counts` picks. No comment, line end or `;` counts.
    pub fn digest(&self, counts: impl Fn(&Token) -> bool) -> Name {
        let texts = self.user.iter().map(|file| self.sources.text(file.id));
        let picked = (texts.flat_map(tokens))
            .filter(|token| token.is_code() && token.text != ";" && counts(token));
        Name::of_all(picked.map(|token| token.text))
    }

    pub fn main(&self) -> &UserFile {
        &self.user[self.user.len() - 1]
    }

    pub fn standard() -> impl Iterator<Item = &'static File> {
        LIBRARY.files.iter().map(|(_, file)| file)
    }

    /// Each standard file's text, with its tree.
    pub fn standard_texts() -> impl Iterator<Item = (&'static str, &'static File)> {
        STANDARD.iter().map(|(_, text)| *text).zip(Self::standard())
    }

    pub fn is_standard(file: FileId) -> bool {
        LIBRARY.files.iter().any(|(id, _)| *id == file)
    }

    /// The name that the host knows a file by, given the one written at `span`.
    pub fn resolve(&self, written: &str, span: Span) -> String {
        join(self.sources.name(span.file), written)
    }
}

struct Loader<'a> {
    files: Files,
    /// The files that are being loaded, outermost first.
    open: Vec<String>,
    /// The size of all that has been read.
    bytes: usize,
    assets: Option<&'a dyn Assets>,
    report: &'a Report,
}

impl Loader<'_> {
    fn add(&mut self, name: &str, text: &str) -> FileId {
        let id = self.files.sources.add(name, text);
        let mut diagnostics = Vec::new();
        let tree = parse(id, text, &mut diagnostics);
        for diagnostic in diagnostics {
            self.report.add(diagnostic);
        }

        self.open.push(join("", name));
        let (mut uses, mut is_incomplete) = (Vec::new(), false);
        for item in &tree.items {
            match &item.kind {
                ItemKind::Use(path) if !self.report.is_full() => match self.find(path) {
                    Ok(used) if uses.contains(&used) => {}
                    Ok(used) => uses.push(used),
                    Err(Reported) => is_incomplete = true,
                },
                ItemKind::Format(format) if *format != 1 => {
                    let error = Diagnostic::error(format!("unknown format {format}"), item.span);
                    self.report
                        .add(error.note("this release of Motes reads format 1"));
                }
                _ => {}
            }
        }
        self.open.pop();
        self.files.user.push(UserFile {
            id,
            tree,
            uses,
            is_incomplete,
        });
        id
    }

    fn find(&mut self, path: &Quoted) -> Result<FileId> {
        let Files { sources, user } = &self.files;
        let name = self.files.resolve(&path.text, path.span);
        if let Some(known) = user.iter().find(|file| sources.name(file.id) == name) {
            return Ok(known.id);
        }
        if self.bytes > MAX_TOTAL_BYTES {
            return Err(Reported);
        }
        let fail = |cause: String| {
            let error = Diagnostic::error(format!("cannot use `{name}`: {cause}"), path.span);
            self.report.add(error)
        };
        if let Some(first) = self.open.iter().position(|open| *open == name) {
            let cycle = self.open[first..].join(" uses ");
            return Err(fail(format!("{cycle} uses {name}, which is a cycle")));
        }
        if user.len() + self.open.len() > MAX_FILES {
            return Err(self
                .report
                .add(past_limit(MAX_FILES, "used files", path.span)));
        }
        let assets = self
            .assets
            .ok_or_else(|| fail("the effect was compiled with no assets".into()))?;
        let bytes = assets
            .read(&name)
            .map_err(|error| fail(error.to_string()))?;
        self.bytes = self.bytes.saturating_add(bytes.len());
        if self.bytes > MAX_TOTAL_BYTES {
            let what = "bytes in an effect and the files that it uses";
            return Err(self
                .report
                .add(past_limit(MAX_TOTAL_BYTES, what, path.span)));
        }
        let text = motes_syntax::text_of(&bytes).map_err(fail)?;
        Ok(self.add(&name, text))
    }
}

/// `written`, seen from the folder of `file`. A `..` that leaves the root stays, for the host to judge.
fn join(file: &str, written: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let is_absolute = written.starts_with(SEPARATORS);
    let folder = match file.rfind(SEPARATORS) {
        Some(end) if !is_absolute => &file[..=end],
        _ => "",
    };
    let path = [folder, written].concat();
    let mut parts = Vec::new();
    for part in path.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(SEPARATORS) {
        "/"
    } else {
        ""
    };
    [root, &parts.join("/")].concat()
}

#[cfg(test)]
mod tests {
    use super::join;

    #[test]
    fn names_are_relative_to_the_file() {
        assert_eq!(join("fire.motes", "a.png"), "a.png");
        assert_eq!(join("fx/fire.motes", "./art//a.png"), "fx/art/a.png");
        assert_eq!(join("fx/fire.motes", r"..\art\a.png"), "art/a.png");
        assert_eq!(join("fx/fire.motes", "../../a.png"), "../a.png");
        assert_eq!(join("/fx/fire.motes", "a.png"), "/fx/a.png");
        assert_eq!(join("fx/fire.motes", "/a.png"), "/a.png");
    }
}
