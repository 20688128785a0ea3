//! What brackets hold, and how parsing carries on after an error there.

use super::{Parsed, Parser, Reported};
use crate::lexer::{Kind, Token};
use crate::{Diagnostic, Span};

/// How the brackets of a file pair up, for skipping past errors.
pub(super) struct Brackets {
    /// For each token, the index of the one that closes it; its own if there is none.
    closers: Vec<usize>,
    /// How many more `{` than `}` are still unexplained.
    unclosed_braces: isize,
}

impl Brackets {
    pub fn new(tokens: &[Token]) -> Self {
        let mut closers: Vec<usize> = (0..tokens.len()).collect();
        let mut unclosed_braces = 0;
        let mut open: Vec<usize> = Vec::new();
        let is_brace = |at: &usize| tokens[*at].kind == Kind::OpenBrace;
        for (at, token) in tokens.iter().enumerate() {
            let opener = match token.kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => {
                    unclosed_braces += isize::from(is_brace(&at));
                    open.push(at);
                    None
                }
                Kind::CloseParen | Kind::CloseBracket => open.pop_if(|at| !is_brace(at)),
                Kind::CloseBrace => {
                    unclosed_braces -= 1;
                    std::iter::from_fn(|| open.pop()).find(is_brace)
                }
                _ => None,
            };
            if let Some(opener) = opener {
                closers[opener] = at;
            }
        }
        Self {
            closers,
            unclosed_braces,
        }
    }

    /// Whether the bracket that is the token `opener` has a partner.
    pub fn is_closed(&self, opener: usize) -> bool {
        self.closers[opener] != opener
    }

    pub fn has_spare_closing_brace(&self) -> bool {
        self.unclosed_braces < 0
    }
}

/// What a list between braces, or a file, is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entries {
    Items,
    Members,
    Statements,
    /// Settings, the fields of an event, or the attributes of an export.
    Fields,
}

impl Parser<'_> {
    /// Entries between braces. The `{` may start a line, since no entry can start with one.
    pub(super) fn braced<T>(
        &mut self,
        entries: Entries,
        mut entry: impl FnMut(&mut Self) -> Parsed<T>,
        broken: impl Fn(Span) -> Option<T>,
    ) -> Parsed<Vec<T>> {
        let open = self.opening_brace()?;
        let indent = self.entry_indent;
        let list = self.nested(false, |parser| {
            let mut list = Vec::new();
            loop {
                parser.skip_separators(entries);
                if parser.halted {
                    return Err(Reported);
                } else if parser.lacks_closing_brace(entries, indent) {
                    parser.unclosed_brace(open);
                    return Ok(list);
                } else if parser.token().kind == Kind::CloseBrace {
                    parser.bump();
                    return Ok(list);
                }
                list.extend(parser.entry(entries, &mut entry).map_or_else(&broken, Some));
            }
        });
        self.entry_indent = indent;
        list
    }

    fn opening_brace(&mut self) -> Parsed<Span> {
        if self.token().kind == Kind::OpenBrace {
            return Ok(self.bump());
        }
        let reported = self.unexpected("`{`");
        if !self.brackets.has_spare_closing_brace() {
            return Err(reported);
        }
        // Its `}` is there, so carry on as if it were too.
        self.brackets.unclosed_braces += 1;
        Ok(self.previous().span)
    }

    pub(super) fn skip_separators(&mut self, entries: Entries) {
        while is_separator(self.token().kind, entries) {
            self.bump();
        }
    }

    /// One entry. If it is broken, it is skipped, and its span is the error.
    pub(super) fn entry<T>(
        &mut self,
        entries: Entries,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Result<T, Span> {
        let (start, first) = (self.at, self.token());
        self.entry_indent = first.indent;
        let reported = self.diagnostics.len();
        match rule(self) {
            Ok(entry) if self.at_entry_end(entries) => return Ok(entry),
            Ok(_) if self.diagnostics.len() == reported => self.runs_on(entries, start),
            _ => {}
        }
        self.skip_entry(entries, start);
        Err(self.since(first.span))
    }

    pub(super) fn at_entry_end(&self, entries: Entries) -> bool {
        let next = self.peek();
        matches!(next, Kind::LineEnd | Kind::CloseBrace)
            || is_separator(next, entries)
            || self.previous().kind == Kind::CloseBrace
    }

    /// Moves past the broken entry that starts at the token `start`.
    fn skip_entry(&mut self, entries: Entries, start: usize) {
        let failed_at = self.at.max(start + 1);
        let first = self.tokens[start];
        self.at = start;
        while !self.halted && self.token().kind != Kind::End {
            let token = self.token();
            // It lost its `{`, and this is the `}` that goes with it.
            let is_own_brace = token.kind == Kind::CloseBrace
                && self.brackets.has_spare_closing_brace()
                && first.starts_line
                && token.indent == first.indent;
            if self.at >= failed_at && !is_own_brace && self.resumes_here(entries, first) {
                return;
            }
            self.brackets.unclosed_braces += isize::from(is_own_brace);
            self.at = self.brackets.closers[self.at] + 1;
        }
    }

    /// Whether the next token is clear of the broken entry that starts with `first`.
    fn resumes_here(&self, entries: Entries, first: Token) -> bool {
        let token = self.token();
        let starts_entry = token.starts_line
            && token.kind == Kind::Word
            && token.indent <= first.indent
            && self.spelling() != "else";
        match entries {
            Entries::Items => starts_entry && (token.indent == 0 || self.at_item_header()),
            // Any other comma may be one between arguments that have lost their `(`.
            _ if token.kind == Kind::Comma => {
                is_separator(token.kind, entries)
                    && matches!(self.ahead(2).kind, Kind::Colon | Kind::Equals)
            }
            _ => starts_entry || matches!(token.kind, Kind::CloseBrace | Kind::Semicolon),
        }
    }

    /// Whether a list whose header is indented by `indent` ought to have ended by now. Layout is
    /// only consulted in a file that is short of a `}`.
    fn lacks_closing_brace(&self, entries: Entries, indent: u16) -> bool {
        let token = self.token();
        let belongs_outside = || match token.kind {
            Kind::CloseBrace => token.indent < indent,
            _ => self.at_item_header() || entries != Entries::Members && self.at_member_header(),
        };
        token.kind == Kind::End
            || self.brackets.unclosed_braces > 0 && token.starts_line && belongs_outside()
    }

    fn unclosed_brace(&mut self, open: Span) {
        self.brackets.unclosed_braces -= 1;
        let next = self.token();
        let error = Diagnostic::error("this `{` is never closed", open);
        if next.kind == Kind::End {
            self.halt(error.secondary(next.span, "the file ends here"));
        } else {
            self.report(error.secondary(next.span, "expected a `}` before this"));
        }
    }

    /// Elements separated by commas, from the next token, `(` or `[`, to its partner. With
    /// `or_line_ends`, a name that starts a line needs no comma before it.
    pub(super) fn comma_separated<T>(
        &mut self,
        or_line_ends: bool,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.bracketed(true, |parser, close| {
            let mut list = Vec::new();
            while ![close, Kind::CloseBrace, Kind::End].contains(&parser.peek()) {
                list.push(element(parser)?);
                let next = parser.token();
                let new_line = or_line_ends && next.starts_line && next.kind == Kind::Word;
                if parser.eat(Kind::Comma).is_none() && !new_line {
                    break;
                }
            }
            Ok(list)
        })
    }

    /// Runs `rule` between the next token, `(` or `[`, and its partner, whose kind it is given.
    pub(super) fn bracketed<T>(
        &mut self,
        is_list: bool,
        rule: impl FnOnce(&mut Self, Kind) -> Parsed<T>,
    ) -> Parsed<T> {
        let opener = self.at;
        let close = if self.token().kind == Kind::OpenParen {
            Kind::CloseParen
        } else {
            Kind::CloseBracket
        };
        self.bump();
        self.nested(true, |parser| {
            let inside = rule(parser, close)?;
            match parser.eat(close) {
                Some(_) => Ok(inside),
                None => Err(parser.unclosed_bracket(opener, is_list)),
            }
        })
    }

    fn unclosed_bracket(&mut self, opener: usize, is_list: bool) -> Reported {
        let open = self.tokens[opener].span;
        let (opening, closing) = if self.text_of(open) == "[" {
            ("[", "]")
        } else {
            ("(", ")")
        };
        let gap = self.previous().span.after();
        let next = self.token();
        let expected = if is_list {
            format!("`,` or `{closing}`")
        } else {
            format!("`{closing}`")
        };
        let error = if !self.brackets.is_closed(opener) {
            Diagnostic::error(format!("this `{opening}` is never closed"), open)
                .secondary(gap, format!("expected {expected} here"))
        } else if let Some(slip) = self.foreign_operator() {
            slip
        } else {
            let error = self.expected_error(&expected);
            match next.kind {
                Kind::Word | Kind::Number | Kind::Color | Kind::String if is_list => {
                    error.fix("add a comma", gap, ",")
                }
                Kind::Comma if opening == "(" => {
                    error.help("a vector is written as in `vec3(1, 2, 3)`")
                }
                _ => error.secondary(open, "opened here"),
            }
        };
        self.report(error)
    }
}

fn is_separator(kind: Kind, entries: Entries) -> bool {
    kind == Kind::Semicolon
        || kind == Kind::Comma && matches!(entries, Entries::Members | Entries::Fields)
}
