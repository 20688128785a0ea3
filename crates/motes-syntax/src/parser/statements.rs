//! Blocks and statements, and the `name: type = value` that they share with items.

use super::lists::Entries;
use super::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{Binding, Block, Iterable, Name, Statement, StatementKind, Type};
use crate::lexer::Kind;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let start = self.token().span;
        let broken = |span| {
            Some(Statement {
                kind: StatementKind::Error,
                span,
            })
        };
        let statements = self.braced(Entries::Statements, Self::statement, broken)?;
        Ok(Block {
            statements,
            span: self.since(start),
        })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.token().span;
        let kind = match self.spelling() {
            "let" => self.declaration(),
            "var" | "attr" | "private" if self.word_follows() => self.declaration(),
            "signal" if self.word_follows() => {
                self.bump();
                self.name("the name of an event").map(StatementKind::Signal)
            }
            "for" => self.for_loop(),
            "break" => self.lone_word(StatementKind::Break),
            "continue" => self.lone_word(StatementKind::Continue),
            "kill" => self.lone_word(StatementKind::Kill),
            "return" => self.return_statement(),
            "else" => Err(self.report(Diagnostic::error("this `else` follows no `if`", start))),
            _ => self.assignment_or_expression(),
        }?;
        Ok(Statement {
            kind,
            span: self.since(start),
        })
    }

    /// Whether the next word has another after it on its line, which makes it a keyword.
    pub(super) fn word_follows(&self) -> bool {
        let after = self.ahead(1);
        after.kind == Kind::Word && !after.starts_line
    }

    fn lone_word(&mut self, kind: StatementKind) -> Parsed<StatementKind> {
        let word = self.spelling();
        self.bump();
        if self.peek() == Kind::OpenParen && self.ahead(1).kind == Kind::CloseParen {
            let span = self.bump().to(self.bump());
            let error = Diagnostic::error(format!("`{word}` is a statement, not a function"), span);
            return Err(self.report(error.fix("remove the parentheses", span, "")));
        }
        Ok(kind)
    }

    fn return_statement(&mut self) -> Parsed<StatementKind> {
        self.bump();
        let has_value = !self.at_entry_end(Entries::Statements);
        Ok(StatementKind::Return(
            has_value.then(|| self.expression()).transpose()?,
        ))
    }

    fn declaration(&mut self) -> Parsed<StatementKind> {
        let docs = self.docs();
        let private = self.spelling() == "private";
        if private {
            self.bump();
            if !matches!(self.spelling(), "var" | "attr") {
                return Err(self.unexpected("`attr` or `var` after `private`"));
            }
        }
        let keyword = self.spelling();
        let keyword_span = self.bump();
        if keyword == "let" && self.spelling() == "mut" && self.word_follows() {
            let span = keyword_span.to(self.bump());
            let error = Diagnostic::error("a variable that changes is declared with `var`", span);
            self.report(error.fix("write `var`", span, "var"));
        }
        let binding = self.binding()?;
        Ok(match keyword {
            "let" => StatementKind::Let(binding),
            "var" if private => StatementKind::PrivateVar(binding),
            "var" => StatementKind::Var(binding),
            _ => StatementKind::Attr {
                docs,
                private,
                binding,
            },
        })
    }

    fn for_loop(&mut self) -> Parsed<StatementKind> {
        let keyword = self.bump();
        if self.peek() == Kind::OpenParen {
            let error = Diagnostic::error(
                "a loop is written `for i in 0..n { … }`",
                keyword.to(self.token().span),
            );
            return Err(self.report(error));
        }
        let variable = self.name("a name for the loop variable")?;
        if !self.eat_keyword("in") {
            return Err(self.unexpected("`in`"));
        }
        let first = self.expression_here("a range or a query")?;
        let over = Box::new(match self.peek() {
            Kind::DotDot => Iterable::Range(self.range_from(first)?),
            _ => Iterable::Query(first),
        });
        Ok(StatementKind::For {
            variable,
            over,
            body: self.block()?,
        })
    }

    fn assignment_or_expression(&mut self) -> Parsed<StatementKind> {
        if self.token().kind == Kind::Color && self.token().starts_line && self.word_follows() {
            return Err(self.unexpected_token("a statement"));
        }
        let target = self.expression()?;
        let op = match self.peek() {
            Kind::Equals => None,
            Kind::OperatorEquals(op) => Some(op),
            Kind::Colon => return Err(self.colon_for_equals("an assignment")),
            _ => return Ok(StatementKind::Expr(target)),
        };
        let op_span = self.bump();
        Ok(StatementKind::Assign {
            target,
            op,
            op_span,
            value: self.expression()?,
        })
    }

    pub(super) fn binding(&mut self) -> Parsed<Binding> {
        let name = self.name("a name")?;
        self.binding_of(name)
    }

    /// `[: type] = value`
    pub(super) fn binding_of(&mut self, name: Name) -> Parsed<Binding> {
        let ty = self.annotation()?;
        self.expect(
            Kind::Equals,
            &format!("`=` and a value for `{}`", name.text),
        )?;
        Ok(Binding {
            name,
            ty,
            value: self.expression()?,
        })
    }

    /// `[: type]`
    pub(super) fn annotation(&mut self) -> Parsed<Option<Type>> {
        if self.peek() != Kind::Colon {
            return Ok(None);
        }
        let (first, second) = (self.ahead(1), self.ahead(2));
        let is_value = match first.kind {
            Kind::Word => {
                matches!(self.text_of(first.span), "true" | "false")
                    || !second.starts_line
                        && matches!(second.kind, Kind::OpenParen | Kind::Operator(_))
            }
            kind => matches!(
                kind,
                Kind::Number | Kind::Color | Kind::String | Kind::Operator(_) | Kind::Equals
            ),
        };
        if is_value {
            return Err(self.colon_for_equals("a first value"));
        }
        self.bump();
        self.type_name().map(Some)
    }

    pub(super) fn type_name(&mut self) -> Parsed<Type> {
        let name = self.leading_name("a type")?;
        let is_array = self.eat(Kind::OpenBracket).is_some();
        if is_array {
            self.expect(Kind::CloseBracket, "`]`")?;
        }
        Ok(Type {
            span: self.since(name.span),
            name,
            is_array,
        })
    }
}
