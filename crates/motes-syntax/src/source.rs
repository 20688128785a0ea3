//! Source files, and places in them.

use std::ops::Range;
use std::sync::Arc;

/// The text of an effect's file, or why it is none.
pub fn text_of(bytes: &[u8]) -> Result<&str, String> {
    str::from_utf8(bytes).map_err(|cause| {
        let line = bytes[..cause.valid_up_to()]
            .split(|&byte| byte == b'\n')
            .count();
        format!("it is not UTF-8 text, from line {line}; save it as UTF-8")
    })
}

/// Identifies a file among [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The span of `range` in `file`.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self {
            file,
            start: narrow(range.start),
            end: narrow(range.end),
        }
    }

    /// The byte offsets, for slicing the file's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both, or `self` if they are in different files.
    pub fn to(self, other: Self) -> Self {
        if self.file != other.file {
            return self;
        }
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
            ..self
        }
    }

    /// The empty span at its start: where to insert text before it.
    pub fn before(self) -> Self {
        Self {
            end: self.start,
            ..self
        }
    }

    /// The empty span at its end: where to insert text after it.
    pub fn after(self) -> Self {
        Self {
            start: self.end,
            ..self
        }
    }
}

/// A place in a file, as an editor counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The line, from 1. LF, CRLF and CR each end one.
    pub line: u32,
    /// The column in characters, from 1. A byte-order mark does not count.
    pub column: u32,
}

/// The files of one compilation. Its methods panic on a [`FileId`] from other `Sources`.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Shared, since every compilation starts from a clone that has the standard modules.
    files: Vec<Arc<SourceFile>>,
}

impl Sources {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file. `name` is what messages call it.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        let id = FileId(self.files.len() as u32);
        self.files
            .push(Arc::new(SourceFile::new(name.into(), text.into())));
        id
    }

    /// What messages call the file.
    pub fn name(&self, file: FileId) -> &str {
        &self.file(file).name
    }

    /// The file's text, exactly as it was added.
    pub fn text(&self, file: FileId) -> &str {
        &self.file(file).text
    }

    /// The text that the span covers.
    pub fn snippet(&self, span: Span) -> &str {
        self.text(span.file).get(span.range()).unwrap_or_default()
    }

    /// Where the span starts.
    pub fn location(&self, span: Span) -> Location {
        let file = self.file(span.file);
        let offset = file.clamp(span.start);
        let line = file.line_of(offset);
        let column = file.text[file.line_starts[line]..offset].chars().count();
        Location {
            line: line as u32 + 1,
            column: column as u32 + 1,
        }
    }

    pub(crate) fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file.0 as usize]
    }
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    fn new(name: String, text: String) -> Self {
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(&text).len();
        let line_ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let rest = line_ends
            .filter(|&at| !text[at..].starts_with("\r\n"))
            .map(|at| at + 1);
        let line_starts = std::iter::once(first).chain(rest).collect();
        Self {
            name,
            text,
            line_starts,
        }
    }

    /// The nearest offset that is a character boundary on some line.
    pub fn clamp(&self, offset: u32) -> usize {
        self.text
            .floor_char_boundary(offset as usize)
            .max(self.line_starts[0])
    }

    /// The line of a clamped offset, from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its line end.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.line_starts[line];
        let end = self
            .line_starts
            .get(line + 1)
            .copied()
            .unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }
}
