//! Expressions.

use super::{Parsed, Parser, RESERVED_WORDS, Reported};
use crate::ast::{
    Argument, BinaryOp, Block, Expr, ExprKind, If, Range, Statement, StatementKind, UnaryOp,
};
use crate::lexer::Kind;
use crate::{Diagnostic, MAX_TREE_DEPTH, Span, literal};

const COMPARISON: u8 = 2;

/// Rust's precedence. Higher binds tighter.
fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        Or => 0,
        And => 1,
        Eq | Ne | Lt | Le | Gt | Ge => COMPARISON,
        BitOr => 3,
        BitXor => 4,
        BitAnd => 5,
        Shl | Shr => 6,
        Add | Sub => 7,
        Mul | Div | Rem => 8,
    }
}

/// An operand and the operator after it, which waits for its right side.
struct Waiting {
    left: Expr,
    height: usize,
    op: BinaryOp,
    op_span: Span,
}

impl Parser<'_> {
    /// An expression, which may start on a later line.
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let siblings = std::mem::take(&mut self.height);
        let result = self.operations();
        self.height = self.height.max(siblings);
        result
    }

    /// An expression that starts on this line.
    pub(super) fn expression_here(&mut self, expected: &str) -> Parsed<Expr> {
        if matches!(self.peek(), Kind::LineEnd | Kind::OpenBrace) {
            return Err(self.unexpected(expected));
        }
        self.expression()
    }

    /// The rest of `start..end`.
    pub(super) fn range_from(&mut self, start: Expr) -> Parsed<Range> {
        let dots = self.expect(Kind::DotDot, "`..` and the end of the range")?;
        if let Some(extra) = self.eat(Kind::Equals).or_else(|| self.eat(Kind::Dot)) {
            let span = dots.to(extra);
            let error = Diagnostic::error("a range is written `a..b`", span);
            self.report(
                error
                    .note("a `for` loop stops before `b`, so add 1 to `b` to include it")
                    .fix("write `..`", span, ".."),
            );
        }
        let end = self.expression()?;
        Ok(Range {
            span: start.span.to(end.span),
            start,
            end,
        })
    }

    /// Makes a node over the expressions counted in `self.height`.
    fn node(&mut self, kind: ExprKind, span: Span) -> Parsed<Expr> {
        self.height += 1;
        if self.height > MAX_TREE_DEPTH {
            return Err(self.too_deep());
        }
        Ok(Expr { kind, span })
    }

    fn too_deep(&mut self) -> Reported {
        let message =
            format!("this expression is past the depth limit of {MAX_TREE_DEPTH} operations");
        self.halt(Diagnostic::error(message, self.previous().span).help("break it up with `let`"))
    }

    /// Operands between binary operators. The stack is explicit, so only brackets cause recursion.
    fn operations(&mut self) -> Parsed<Expr> {
        let mut waiting: Vec<Waiting> = Vec::new();
        loop {
            let mut right = self.unary()?;
            let next = match self.peek() {
                Kind::Operator(op) => Some(op),
                _ => None,
            };
            let next_level = next.map(precedence);
            while let Some(Waiting {
                left,
                height,
                op,
                op_span,
            }) = waiting.pop_if(|last| Some(precedence(last.op)) >= next_level)
            {
                if precedence(op) == COMPARISON && next_level == Some(COMPARISON) {
                    return Err(self.chained_comparison(op_span, right.span));
                }
                self.height = self.height.max(height);
                let span = left.span.to(right.span);
                let kind = ExprKind::Binary {
                    op,
                    op_span,
                    left: left.into(),
                    right: right.into(),
                };
                right = self.node(kind, span)?;
            }
            let Some(op) = next else { return Ok(right) };
            if let Some(slip) = self.doubled_operator(op) {
                return Err(self.report(slip));
            }
            let height = std::mem::take(&mut self.height);
            waiting.push(Waiting {
                left: right,
                height,
                op,
                op_span: self.bump(),
            });
        }
    }

    fn chained_comparison(&mut self, first: Span, middle: Span) -> Reported {
        self.report(
            Diagnostic::error("comparisons cannot be chained", self.token().span)
                .secondary(first, "the first comparison")
                .fix(
                    "join them with `&&`",
                    middle.after(),
                    format!(" && {}", self.text_of(middle)),
                ),
        )
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let op = match self.token().kind {
            Kind::Operator(BinaryOp::Sub) => UnaryOp::Neg,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::BitNot,
            _ => return self.postfix(),
        };
        let start = self.bump();
        let operand = self.nested(self.joins_lines, Self::unary)?.into();
        self.node(ExprKind::Unary { op, operand }, self.since(start))
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let mut base = self.primary()?;
        let start = base.span;
        loop {
            let kind = match self.peek() {
                Kind::Dot => self.member_of(base.into())?,
                Kind::OpenBracket => {
                    let index = self
                        .bracketed(false, |parser, _| parser.expression())?
                        .into();
                    ExprKind::Index {
                        base: base.into(),
                        index,
                    }
                }
                Kind::OpenParen if self.previous().kind != Kind::CloseBrace => {
                    return Err(self.not_callable());
                }
                _ => return Ok(base),
            };
            base = self.node(kind, self.since(start))?;
        }
    }

    fn not_callable(&mut self) -> Reported {
        let error = Diagnostic::error("only a name can be called", self.token().span);
        self.report(error.fix("to multiply, write `*`", self.token().span.before(), " * "))
    }

    fn member_of(&mut self, base: Box<Expr>) -> Parsed<ExprKind> {
        self.bump();
        let member = self.leading_name("a name after `.`")?;
        Ok(match self.peek() {
            Kind::OpenParen => ExprKind::MethodCall {
                receiver: base,
                method: member,
                arguments: self.arguments(false)?,
            },
            _ => ExprKind::Member { base, member },
        })
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let start = self.token().span;
        let kind = match (self.token().kind, self.spelling()) {
            (Kind::OpenParen, _) => {
                let inner = self.bracketed(false, |parser, _| parser.expression())?;
                return Ok(Expr {
                    span: self.since(start),
                    ..inner
                });
            }
            (Kind::Word, "if") => return self.if_chain(),
            (Kind::Word, word) if !RESERVED_WORDS.contains(&word) => self.name_or_call()?,
            (Kind::OpenBracket, _) => {
                ExprKind::List(self.comma_separated(false, Self::expression)?)
            }
            _ => self.literal()?,
        };
        self.node(kind, self.since(start))
    }

    fn name_or_call(&mut self) -> Parsed<ExprKind> {
        let name = self.leading_name("a value")?;
        match self.peek() {
            Kind::OpenParen => Ok(ExprKind::Call {
                function: name,
                arguments: self.arguments(false)?,
            }),
            Kind::Word if name.text == "not" && self.spelling() != "in" => {
                let error = Diagnostic::error("there is no `not` operator", name.span);
                Err(self.report(error.fix(
                    "write `!`",
                    name.span.to(self.token().span.before()),
                    "!",
                )))
            }
            _ => Ok(ExprKind::Name(name)),
        }
    }

    fn literal(&mut self) -> Parsed<ExprKind> {
        let (text, span) = (self.spelling(), self.token().span);
        let value = match self.token().kind {
            Kind::Word if matches!(text, "true" | "false") => Ok(ExprKind::Bool(text == "true")),
            Kind::Number => literal::number(text, span),
            Kind::Color if text != "#" => literal::color(text, span),
            Kind::String => literal::string(text, span).map(ExprKind::String),
            _ => return Err(self.no_value()),
        };
        self.bump();
        Ok(value.unwrap_or_else(|error| {
            self.report(*error);
            ExprKind::Error
        }))
    }

    fn no_value(&mut self) -> Reported {
        let (previous, next) = (self.previous(), self.token());
        let dangles = matches!(
            previous.kind,
            Kind::Operator(_) | Kind::OperatorEquals(_) | Kind::Equals | Kind::Colon | Kind::DotDot
        );
        if dangles && next.starts_line {
            let message = format!("expected a value after `{}`", self.text_of(previous.span));
            return self.report(Diagnostic::error(message, previous.span));
        }
        let error = self.expected_error("a value");
        self.report(match next.kind {
            Kind::Operator(BinaryOp::Add) if dangles => {
                error.fix("a number needs no `+`", next.span, "")
            }
            _ => error,
        })
    }

    /// `(a, name: b)`, where the next token is the `(`.
    pub(super) fn arguments(&mut self, or_line_ends: bool) -> Parsed<Vec<Argument>> {
        let is_closed = self.brackets.is_closed(self.at);
        self.comma_separated(or_line_ends, |parser| {
            let first = parser.expression()?;
            if is_closed && first.as_name().is_some() && parser.peek() == Kind::Equals {
                parser.equals_for_colon("a named argument");
            } else if parser.eat(Kind::Colon).is_none() {
                return Ok(Argument {
                    span: first.span,
                    label: None,
                    value: first,
                });
            }
            let value = parser.expression()?;
            Ok(Argument {
                span: first.span.to(value.span),
                label: Some(first),
                value,
            })
        })
    }

    /// `if … else if … else …`. The links are read in a loop, so a long chain takes no stack.
    fn if_chain(&mut self) -> Parsed<Expr> {
        let mut earlier = Vec::new();
        let mut last = self.if_link()?;
        let mut otherwise = None;
        while otherwise.is_none() && self.spelling() == "else" {
            self.bump();
            if self.spelling() != "if" {
                otherwise = Some(self.block()?);
            } else if earlier.len() < MAX_TREE_DEPTH {
                earlier.push(std::mem::replace(&mut last, self.if_link()?));
            } else {
                return Err(self.too_deep());
            }
        }
        loop {
            let (start, mut link) = last;
            link.otherwise = otherwise;
            let span = self.since(start);
            let chain = self.node(ExprKind::If(link), span)?;
            let Some(outer) = earlier.pop() else {
                return Ok(chain);
            };
            let statements = vec![Statement {
                kind: StatementKind::Expr(chain),
                span,
            }];
            (last, otherwise) = (outer, Some(Block { statements, span }));
        }
    }

    /// `if condition { }`, and where its `if` stands.
    fn if_link(&mut self) -> Parsed<(Span, Box<If>)> {
        let start = self.bump();
        let condition = self.nested(self.joins_lines, |parser| {
            parser.expression_here("a condition")
        })?;
        if let Some(span) = self.eat(Kind::Equals) {
            let error = Diagnostic::error("a condition cannot assign", span);
            return Err(self.report(error.fix("to compare, write `==`", span, "==")));
        }
        Ok((
            start,
            Box::new(If {
                condition,
                then: self.block()?,
                otherwise: None,
            }),
        ))
    }
}
