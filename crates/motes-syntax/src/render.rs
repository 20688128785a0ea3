//! Diagnostics as text for people.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet};

use crate::{Diagnostic, Severity, Sources, Span};

/// A longer line, in bytes, is only shown around the place that matters.
const LONGEST_LINE: usize = 200;
/// How many bytes of a long line are shown before that place, and at most of it and after it.
const WINDOW: usize = 40;
/// A place within this many lines of the main one shares its excerpt.
const NEAR_LINES: usize = 12;
/// A longer message, in bytes, loses its middle. Only a huge name makes one.
const LONGEST_MESSAGE: usize = 600;

/// How [`Diagnostic::render`] dresses its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Text alone.
    Plain,
    /// With ANSI colours, for a terminal.
    Ansi,
}

impl Diagnostic {
    /// The message with its file, line, column and source lines. It has no final line end.
    pub fn render(&self, sources: &Sources, style: Style) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));

        let others = self
            .secondary
            .iter()
            .map(|(span, label)| (AnnotationKind::Context, *span, Some(label)));
        let (mut near, far): (Vec<_>, Vec<_>) =
            others.partition(|mark| is_near(sources, self.span, mark.1));
        near.insert(0, (AnnotationKind::Primary, self.span, self.label.as_ref()));
        for marks in std::iter::once(&near[..]).chain(far.chunks(1)) {
            let first = marks[0].1;
            let excerpt = Excerpt::new(sources, first, marks.iter().map(|mark| mark.1));
            let annotations = marks.iter().map(|&(kind, span, label)| {
                kind.span(excerpt.range(span))
                    .label(label.map(|label| printable(label)))
            });
            let path = printable(sources.name(first.file));
            let snippet = excerpt.snippet().annotations(annotations);
            group = if excerpt.lacks_line_start {
                // The renderer would count the column from the cut.
                let place = sources.location(first);
                let origin = Origin::path(path)
                    .line(place.line as usize)
                    .char_column(place.column as usize);
                group.element(origin).element(snippet)
            } else {
                group.element(snippet.path(path))
            };
        }

        let notes = self
            .notes
            .iter()
            .map(|note| Level::NOTE.message(printable(note)));
        let helps = self
            .helps
            .iter()
            .map(|help| Level::HELP.message(printable(help)));
        let mut report = vec![group.elements(notes.chain(helps))];
        report.extend(self.fixes.iter().map(|fix| {
            let title = Group::with_title(Level::HELP.secondary_title(printable(&fix.message)));
            let excerpt = Excerpt::new(sources, fix.span, []);
            let range = excerpt.range(fix.span);
            if range.len() < fix.span.range().len() {
                return title;
            }
            title.element(
                excerpt
                    .snippet()
                    .patch(Patch::new(range, printable(&fix.replacement))),
            )
        }));

        match style {
            Style::Plain => Renderer::plain(),
            Style::Ansi => Renderer::styled(),
        }
        .term_width(2 * LONGEST_LINE)
        .render(&report)
    }
}

fn is_near(sources: &Sources, a: Span, b: Span) -> bool {
    let file = sources.file(a.file);
    let [first, last] =
        [a.start.min(b.start), a.start.max(b.start)].map(|at| file.line_of(file.clamp(at)));
    a.file == b.file
        && last - first <= NEAR_LINES
        && (first..=last).all(|line| file.line(line).len() <= LONGEST_LINE)
}

/// A few lines of a file, safe to print and of bounded size.
struct Excerpt {
    text: String,
    first_line: usize,
    lacks_line_start: bool,
    /// For each line, the bytes of the file that it shows, and where they start in `text`.
    lines: Vec<(Range<usize>, usize)>,
}

impl Excerpt {
    /// The lines on which `focus` and `others` start, and those between.
    fn new(sources: &Sources, focus: Span, others: impl IntoIterator<Item = Span>) -> Self {
        let file = sources.file(focus.file);
        let start = file.clamp(focus.start);
        let (mut first_line, mut last_line) = (file.line_of(start), file.line_of(start));
        for line in others
            .into_iter()
            .map(|span| file.line_of(file.clamp(span.start)))
        {
            (first_line, last_line) = (first_line.min(line), last_line.max(line));
        }

        let mut excerpt = Self {
            text: String::new(),
            first_line,
            lacks_line_start: false,
            lines: Vec::new(),
        };
        for whole in (first_line..=last_line).map(|line| file.line(line)) {
            let mut shown = whole.clone();
            if whole.len() > LONGEST_LINE {
                let end = start + focus.range().len().min(WINDOW) + WINDOW;
                shown.start = file
                    .text
                    .floor_char_boundary(start.saturating_sub(WINDOW))
                    .max(whole.start);
                shown.end = file.text.floor_char_boundary(end).min(whole.end);
            }
            let ellipsis = |is_cut| if is_cut { "..." } else { "" };
            excerpt.lacks_line_start = shown.start > whole.start;
            excerpt.text += ellipsis(excerpt.lacks_line_start);
            excerpt.lines.push((shown.clone(), excerpt.text.len()));
            // The renderer makes ASCII controls visible by itself. These stand-ins for the others
            // have the same length in bytes, so that offsets still hold.
            excerpt
                .text
                .extend(file.text[shown.clone()].chars().map(|c| match c {
                    '\u{80}'..='\u{9f}' => '¿',
                    '\u{2028}' | '\u{2029}' => char::REPLACEMENT_CHARACTER,
                    _ => c,
                }));
            excerpt.text += ellipsis(shown.end < whole.end);
            excerpt.text.push('\n');
        }
        excerpt
    }

    /// Where the part of `span` that is on its first line lies in the text.
    fn range(&self, span: Span) -> Range<usize> {
        let span = span.range();
        let line = self
            .lines
            .partition_point(|(shown, _)| shown.start <= span.start);
        let (shown, offset) = &self.lines[line.saturating_sub(1)];
        let place = |at: usize| {
            self.text
                .floor_char_boundary(at.clamp(shown.start, shown.end) - shown.start + offset)
        };
        place(span.start)..place(span.end.max(span.start))
    }

    fn snippet<T: Clone>(&self) -> Snippet<'static, T> {
        Snippet::source(self.text.clone()).line_start(self.first_line + 1)
    }
}

/// Text that may quote the user's, with nothing in it that a terminal would act on.
fn printable(text: &str) -> String {
    let parts = if text.len() > LONGEST_MESSAGE {
        let head = text.floor_char_boundary(LONGEST_MESSAGE / 4);
        let tail = text.ceil_char_boundary(text.len() - LONGEST_MESSAGE / 4);
        [&text[..head], "...", &text[tail..]]
    } else {
        [text, "", ""]
    };
    let is_hidden = |c: char| {
        c.is_control() && c != '\n'
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    parts.concat().replace(is_hidden, "\u{fffd}")
}
