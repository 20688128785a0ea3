//! Messages for tokens that do not fit, and guesses at what their author meant.

use super::emitters::MEMBER_KEYWORDS;
use super::items::ITEM_KEYWORDS;
use super::lists::Entries;
use super::{Parser, Reported};
use crate::ast::BinaryOp;
use crate::lexer::Kind;
use crate::{Diagnostic, Span, did_you_mean};

const STATEMENT_KEYWORDS: &[&str] = &[
    "attr", "else", "for", "if", "let", "private", "return", "signal", "var",
];

pub(super) fn letter_case(keyword: &str, span: Span) -> Diagnostic {
    Diagnostic::error(
        format!("the keyword `{keyword}` is written in lower case"),
        span,
    )
    .fix(format!("write `{keyword}`"), span, keyword)
}

impl Parser<'_> {
    /// Reports that the statement does not go on with what is `expected`.
    pub(super) fn unexpected(&mut self, expected: &str) -> Reported {
        if self.at_line_end() && self.token().kind != Kind::End {
            let message = format!("expected {expected}, found the end of the line");
            return self.report(Diagnostic::error(message, self.previous().span.after()));
        }
        let error = self
            .foreign_operator()
            .unwrap_or_else(|| self.expected_error(expected));
        self.report(error)
    }

    /// Reports that the next token, on whichever line, is not what is `expected`.
    pub(super) fn unexpected_token(&mut self, expected: &str) -> Reported {
        self.report(self.expected_error(expected))
    }

    pub(super) fn expected_error(&self, expected: &str) -> Diagnostic {
        let token = self.token();
        let found = match token.kind {
            Kind::End => "the end of the file".to_owned(),
            Kind::String => "a string".to_owned(),
            _ => format!("`{}`", self.spelling()),
        };
        let error = Diagnostic::error(format!("expected {expected}, found {found}"), token.span);
        match token.kind {
            Kind::Color if token.starts_line || self.spelling() == "#" => {
                error.fix("a comment starts with `//`", Span { end: token.span.start + 1, ..token.span }, "//")
            }
            Kind::Operator(_) | Kind::Dot if self.at_line_end() && self.continues_a_value() => error
                .note("the statement before it ended with its line")
                .help(format!("put {found} at the end of that line, or parentheses around the whole expression")),
            Kind::Word if self.at_line_end() && matches!(self.spelling(), "on" | "in" | "of") => {
                error.help(format!("{found} must be on the same line as what comes before it"))
            }
            _ => error,
        }
    }

    fn continues_a_value(&self) -> bool {
        use Kind::{CloseBracket, CloseParen, Color, Number, Word};
        self.at > 0
            && matches!(
                self.previous().kind,
                Word | Number | Color | CloseParen | CloseBracket
            )
    }

    /// The message for the next token, which follows a value, if it is another language's operator.
    pub(super) fn foreign_operator(&self) -> Option<Diagnostic> {
        let (word, span) = (self.spelling(), self.token().span);
        let error = Diagnostic::error(format!("there is no `{word}` operator"), span);
        Some(match word {
            _ if !self.continues_a_value() => return None,
            "and" => error.fix("write `&&`", span, "&&"),
            "or" => error.fix("write `||`", span, "||"),
            "?" => error.help("write `if condition { a } else { b }`"),
            "as" => error.help("convert with `int(x)` or `float(x)`"),
            _ => return None,
        })
    }

    /// The message for `++`, `--` or `**`, if the next two tokens are one of those.
    pub(super) fn doubled_operator(&self, op: BinaryOp) -> Option<Diagnostic> {
        let (first, second, after) = (self.token(), self.ahead(1), self.ahead(2));
        if second.kind != first.kind || first.span.end != second.span.start {
            return None;
        }
        let ends = after.starts_line
            || matches!(
                after.kind,
                Kind::Semicolon | Kind::CloseBrace | Kind::CloseParen
            );
        let (span, symbol) = (first.span.to(second.span), op.symbol());
        let error = Diagnostic::error(format!("there is no `{symbol}{symbol}` operator"), span);
        match op {
            BinaryOp::Mul => Some(error.help("write `pow(base, exponent)`")),
            BinaryOp::Add | BinaryOp::Sub if ends => Some(error.fix(
                format!("write `{symbol}= 1`"),
                span,
                format!(" {symbol}= 1"),
            )),
            _ => None,
        }
    }

    /// Takes the next token, `=`, as the `:` that it should be.
    pub(super) fn equals_for_colon(&mut self, what: &str) {
        let gap = self.previous().span.after();
        let span = self.bump();
        let error = Diagnostic::error(format!("{what} is written with `:`, not `=`"), span);
        self.report(error.fix("write `:`", gap.to(span), ":"));
    }

    /// Reports that the next token, `:` or `:=`, should be `=`.
    pub(super) fn colon_for_equals(&mut self, what: &str) -> Reported {
        let gap = self.previous().span.after();
        let colon = self.bump();
        let span = self
            .eat(Kind::Equals)
            .map_or(colon, |equals| colon.to(equals));
        let message = format!("{what} is written with `=`, not `{}`", self.text_of(span));
        self.report(Diagnostic::error(message, span).fix("write `=`", gap.to(span), " ="))
    }

    /// Reports that the entry which starts at the token `start` goes on where it should end.
    pub(super) fn runs_on(&mut self, entries: Entries, start: usize) {
        let first = self.tokens[start];
        let slip = (entries == Entries::Statements && first.kind == Kind::Word)
            .then(|| self.foreign_statement(start))
            .flatten();
        let error = slip.or_else(|| self.foreign_operator()).unwrap_or_else(|| {
            let error = self.expected_error(match entries {
                Entries::Items | Entries::Statements => "a line end or `;`",
                Entries::Members | Entries::Fields => "a line end or `,`",
            });
            let last_break = self.tokens[start..self.at]
                .iter()
                .rposition(|token| token.starts_line);
            match (self.token().kind, last_break) {
                (Kind::CloseParen | Kind::CloseBracket, _) => error.label("this closes nothing"),
                (Kind::Comma, _) => error.fix("separate them with `;`", self.token().span, ";"),
                (_, Some(line @ 1..)) if self.tokens[start + line - 1].kind != Kind::Comma => error
                    .secondary(
                        self.tokens[start + line - 1].span,
                        "the next line carries on from here",
                    ),
                _ => error,
            }
        });
        self.report(error);
    }

    /// The message for a broken statement, if its first word, the token `start`, explains it.
    fn foreign_statement(&self, start: usize) -> Option<Diagnostic> {
        let span = self.tokens[start].span;
        let word = self.text_of(span);
        let error = |message: String| Diagnostic::error(message, span);
        // Otherwise it is an ordinary name, and the trouble lies further on.
        let stands_alone = self.at == start + 1;
        if !stands_alone && self.token().kind != Kind::OpenBrace {
            return None;
        }
        Some(match word {
            "while" | "loop" | "do" => error(format!("there is no `{word}` loop"))
                .help("write `for i in 0..limit { … }`, and leave it with `break`"),
            "switch" | "match" => {
                error(format!("there is no `{word}`")).help("write `if … { } else if … { }`")
            }
            "elif" | "elsif" | "elseif" => {
                error(format!("there is no `{word}`")).fix("write `else if`", span, "else if")
            }
            "float" | "int" | "bool" | "vec2" | "vec3" | "vec4"
                if stands_alone && self.peek() == Kind::Word =>
            {
                error("a variable is declared with `let` or `var`".into()).fix(
                    "write `var`",
                    span,
                    "var",
                )
            }
            "const" => error("`const` belongs at the top level of the file".into()).fix(
                "inside a block, write `let`",
                span,
                "let",
            ),
            _ if MEMBER_KEYWORDS.contains(&word) => {
                error(format!("`{word}` cannot be inside a block"))
                    .help("it belongs directly inside an `emitter`")
            }
            _ if ITEM_KEYWORDS.contains(&word) => {
                error(format!("`{word}` cannot be inside a block"))
                    .help("it belongs at the top level of the file")
            }
            _ => match did_you_mean(word, STATEMENT_KEYWORDS.iter().copied())? {
                keyword if keyword.eq_ignore_ascii_case(word) => letter_case(keyword, span),
                keyword => error(format!("unknown keyword `{word}`")).fix(
                    format!("did you mean `{keyword}`?"),
                    span,
                    keyword,
                ),
            },
        })
    }
}
