//! Tokens to a tree, by recursive descent.
//!
//! A rule that fails reports why and returns [`Reported`]. The nearest list of statements, members,
//! settings or items then skips the rest of that entry and carries on; see [`lists`].

mod emitters;
mod expressions;
mod items;
mod lists;
mod slips;
mod statements;

use unicode_normalization::UnicodeNormalization;

use crate::ast::{Docs, File, Name};
use crate::lexer::{Kind, Token, Tokens, tokenize};
use crate::{Diagnostic, FileId, MAX_DIAGNOSTICS, MAX_FILE_BYTES, MAX_NESTING, Span};
use lists::Brackets;

/// The words that cannot be names. Every other keyword is known by its place.
pub const RESERVED_WORDS: &[&str] = &[
    "break", "continue", "else", "false", "for", "if", "kill", "let", "return", "true",
];

/// Parses `text`, the text of `file`, and appends its errors to `diagnostics` in file order.
///
/// There is always a tree. What could not be parsed is an `Error` node in it, or is left out.
pub fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> File {
    if text.len() > MAX_FILE_BYTES {
        let message = format!("this file is over the size limit of {MAX_FILE_BYTES} bytes");
        let error = Diagnostic::error(message, Span::new(file, 0..0));
        diagnostics.push(error.note(format!("it has {} bytes", text.len())));
        return File::default();
    }
    let mut parser = Parser::new(file, text);
    let tree = parser.file();

    let mut found = parser.diagnostics;
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    if let Some(next) = found.get(MAX_DIAGNOSTICS) {
        let message = format!("stopping at the limit of {MAX_DIAGNOSTICS} errors");
        let last = Diagnostic::error(message, next.span);
        found.truncate(MAX_DIAGNOSTICS);
        found.push(last);
    }
    diagnostics.append(&mut found);
    tree
}

/// Proof that an error has been reported.
struct Reported;

type Parsed<T> = Result<T, Reported>;

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    docs: Vec<(usize, String)>,
    brackets: Brackets,
    /// The index of the next token.
    at: usize,
    /// Whether the innermost bracket is `(` or `[`, so that line ends mean nothing.
    joins_lines: bool,
    /// The indentation of the statement, member or item being parsed.
    entry_indent: u16,
    nesting: usize,
    /// The height of the tallest expression in the one being parsed.
    height: usize,
    diagnostics: Vec<Diagnostic>,
    halted: bool,
}

impl<'a> Parser<'a> {
    fn new(file: FileId, text: &'a str) -> Self {
        let mut diagnostics = Vec::new();
        let Tokens { tokens, docs } = tokenize(file, text, &mut diagnostics);
        Self {
            text,
            brackets: Brackets::new(&tokens),
            tokens,
            docs,
            at: 0,
            joins_lines: false,
            entry_indent: 0,
            nesting: 0,
            height: 0,
            diagnostics,
            halted: false,
        }
    }

    /// The next token, on whichever line.
    fn token(&self) -> Token {
        self.ahead(0)
    }

    fn ahead(&self, count: usize) -> Token {
        self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    fn text_of(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The text of the next token, on whichever line.
    fn spelling(&self) -> &'a str {
        self.text_of(self.token().span)
    }

    /// Whether a line end that counts comes before the next token.
    fn at_line_end(&self) -> bool {
        self.token().starts_line && !self.joins_lines
    }

    /// The kind of the next token of this statement.
    fn peek(&self) -> Kind {
        if self.at_line_end() {
            Kind::LineEnd
        } else {
            self.token().kind
        }
    }

    fn bump(&mut self) -> Span {
        let span = self.token().span;
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    fn eat(&mut self, kind: Kind) -> Option<Span> {
        (self.peek() == kind).then(|| self.bump())
    }

    fn expect(&mut self, kind: Kind, expected: &str) -> Parsed<Span> {
        self.eat(kind).ok_or_else(|| self.unexpected(expected))
    }

    /// Takes a keyword that stands where no name could, so that another letter case is a slip.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.peek() == Kind::Word && self.spelling().eq_ignore_ascii_case(keyword);
        if found {
            self.bump_keyword(keyword);
        }
        found
    }

    fn bump_keyword(&mut self, keyword: &str) {
        let span = self.bump();
        if self.text_of(span) != keyword {
            self.report(slips::letter_case(keyword, span));
        }
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        Span {
            end: self.previous().span.end.max(start.start),
            ..start
        }
    }

    /// A name on this line.
    fn name(&mut self, expected: &str) -> Parsed<Name> {
        if self.at_line_end() {
            return Err(self.unexpected(expected));
        }
        self.leading_name(expected)
    }

    /// A name that may start a line.
    fn leading_name(&mut self, expected: &str) -> Parsed<Name> {
        if self.token().kind != Kind::Word {
            return Err(self.unexpected_token(expected));
        }
        let text = self.spelling();
        let span = self.bump();
        if RESERVED_WORDS.contains(&text) {
            let error = Diagnostic::error(
                format!("`{text}` is a reserved word, and cannot be a name"),
                span,
            );
            return Err(self.report(error.label(format!("expected {expected}"))));
        }
        Ok(self.name_at(span))
    }

    /// An accent means the same whether it is saved with its letter or after it.
    fn name_at(&self, span: Span) -> Name {
        let text = self.text_of(span);
        // The npm package has JavaScript normalise the whole text, and so needs no tables.
        let text = if cfg!(motes_web) {
            text.into()
        } else {
            text.nfc().collect()
        };
        Name { text, span }
    }

    /// The documentation before the next token.
    fn docs(&self) -> Docs {
        let found = self
            .docs
            .binary_search_by_key(&self.at, |&(token, _)| token)
            .ok()?;
        Some(self.docs[found].1.clone())
    }

    /// Runs `rule` one level deeper, just after the token that opens that level.
    fn nested<T>(
        &mut self,
        joins_lines: bool,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            let message = format!("this is past the nesting limit of {MAX_NESTING} levels");
            let error = Diagnostic::error(message, self.previous().span);
            return Err(self.halt(error.help("move the inner parts to a `let` or a `fn`")));
        }
        let outer = std::mem::replace(&mut self.joins_lines, joins_lines);
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        self.joins_lines = outer;
        result
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        // A second error in one place only follows from the first.
        let repeats = self
            .diagnostics
            .iter()
            .any(|other| other.span.start == diagnostic.span.start);
        if self.diagnostics.len() > MAX_DIAGNOSTICS {
            self.halted = true;
        } else if !self.halted && !repeats {
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    /// Reports an error after which the rest of the file is not read.
    fn halt(&mut self, diagnostic: Diagnostic) -> Reported {
        if !std::mem::replace(&mut self.halted, true) {
            self.diagnostics.push(diagnostic);
        }
        Reported
    }
}
