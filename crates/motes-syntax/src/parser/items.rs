//! The top level of a file.

use super::emitters::MEMBER_KEYWORDS;
use super::lists::Entries;
use super::{Parsed, Parser, Reported};
use crate::ast::{
    Event, Export, Expr, ExprKind, Field, File, Function, Grid, Input, Item, ItemKind, Name, Param,
    Quoted, Setting, Type,
};
use crate::lexer::Kind;
use crate::{Diagnostic, literal};

pub(super) const ITEM_KEYWORDS: &[&str] = &[
    "const", "effect", "emitter", "event", "export", "fn", "format", "grid", "param", "update",
    "use", "var", "view",
];

impl Parser<'_> {
    pub(super) fn file(&mut self) -> File {
        let mut items = Vec::new();
        loop {
            self.skip_separators(Entries::Items);
            if self.halted || self.token().kind == Kind::End {
                return File { items };
            }
            let (docs, start, declared) = (self.docs(), self.token().span, self.declared_name());
            let kind = self.entry(Entries::Items, |parser| parser.item(items.is_empty()));
            items.push(Item {
                docs,
                kind: kind.unwrap_or(ItemKind::Error(declared)),
                span: self.since(start),
            });
        }
    }

    /// The name that the next item declares, in case the rest of it is broken.
    fn declared_name(&self) -> Option<Name> {
        let span = self.ahead(1).span;
        (self.word_follows() && self.spelling() != "export").then(|| self.name_at(span))
    }

    /// Whether the next tokens start an item, and nothing else.
    pub(super) fn at_item_header(&self) -> bool {
        match self.spelling() {
            "const" | "emitter" | "event" | "export" | "fn" | "grid" | "param" => {
                self.word_follows()
            }
            "effect" | "view" => self.ahead(1).kind == Kind::OpenBrace,
            _ => false,
        }
    }

    /// Takes the next word if it is one of `keywords`, in any letter case.
    pub(super) fn keyword_among(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        let keyword = keywords
            .iter()
            .find(|keyword| keyword.eq_ignore_ascii_case(self.spelling()))?;
        self.bump_keyword(keyword);
        Some(keyword)
    }

    fn item(&mut self, is_first: bool) -> Parsed<ItemKind> {
        Ok(match self.keyword_among(ITEM_KEYWORDS) {
            Some("format") => ItemKind::Format(self.format(is_first)?),
            Some("use") => ItemKind::Use(self.file_name()?),
            Some("const") => ItemKind::Const(self.binding()?),
            Some("param") => ItemKind::Param(self.param()?),
            Some("var") => ItemKind::Var(self.binding()?),
            Some("update") => ItemKind::Update(self.block()?),
            Some("fn") => ItemKind::Function(self.function()?),
            Some("emitter") => ItemKind::Emitter(self.emitter()?),
            Some("grid") => ItemKind::Grid(self.grid()?),
            Some("event") => ItemKind::Event(self.event()?),
            Some("export") => ItemKind::Export(self.export()?),
            Some("effect") => ItemKind::Effect(self.settings()?),
            Some("view") => ItemKind::View(self.settings()?),
            _ => return Err(self.no_item()),
        })
    }

    fn no_item(&mut self) -> Reported {
        let (word, span) = (self.spelling(), self.token().span);
        let error = self.expected_error("an item such as `emitter`, `param` or `fn`");
        self.report(match word {
            "}" => Diagnostic::error("this `}` closes nothing", span),
            "let" => error.fix("at the top level, write `const`", span, "const"),
            "def" | "func" | "function" => error.fix("write `fn`", span, "fn"),
            "import" | "include" => error.fix("write `use`", span, "use"),
            _ if MEMBER_KEYWORDS.contains(&word) => {
                Diagnostic::error(format!("`{word}` belongs inside an `emitter`"), span)
                    .help("put it between the braces of `emitter NAME { … }`")
            }
            _ if self.ahead(1).kind == Kind::Equals => error.fix(
                "declare it with `const`, `param` or `var`",
                span.before(),
                "const ",
            ),
            _ => error.suggest(word, span, ITEM_KEYWORDS.iter().copied()),
        })
    }

    fn format(&mut self, is_first: bool) -> Parsed<u64> {
        if !is_first {
            return Err(self.report(Diagnostic::error(
                "`format` must come first in the file",
                self.previous().span,
            )));
        }
        let (Kind::Number, Ok(number)) = (self.peek(), self.spelling().parse()) else {
            return Err(self.unexpected("a whole number"));
        };
        self.bump();
        Ok(number)
    }

    fn file_name(&mut self) -> Parsed<Quoted> {
        let span = self.expect(Kind::String, "a file name in quotes")?;
        let text =
            literal::string(self.text_of(span), span).map_err(|error| self.report(*error))?;
        Ok(Quoted { text, span })
    }

    fn param(&mut self) -> Parsed<Param> {
        let name = self.name("a name for the parameter")?;
        let (ty, value) = self.type_or_default(&name)?;
        let mut range = None;
        if self.eat_keyword("in") {
            let start = self.expression_here("a range such as `0..1`")?;
            range = Some(self.range_from(start)?.into());
        }
        Ok(Param {
            name,
            ty,
            value,
            range,
        })
    }

    /// `: type`, `= value` or both.
    fn type_or_default(&mut self, name: &Name) -> Parsed<(Option<Type>, Option<Expr>)> {
        let ty = self.annotation()?;
        let value = self
            .eat(Kind::Equals)
            .map(|_| self.expression())
            .transpose()?;
        if ty.is_some() || value.is_some() {
            return Ok((ty, value));
        }
        let Name { text, span } = name;
        let error = Diagnostic::error(format!("`{text}` needs a type or a default"), *span);
        Err(self.report(error.help("these follow the name, as in `speed: float` or `speed = 1.0`")))
    }

    fn function(&mut self) -> Parsed<Function> {
        let name = self.name("a name for the function")?;
        if self.peek() != Kind::OpenParen {
            return Err(self.unexpected("`(`"));
        }
        let inputs = self.comma_separated(false, |parser| {
            let docs = parser.docs();
            let name = parser.name("the name of an argument")?;
            let (ty, default) = parser.type_or_default(&name)?;
            Ok(Input {
                docs,
                span: parser.since(name.span),
                name,
                ty,
                default,
            })
        })?;
        if let Some(span) = self.eat(Kind::Colon) {
            let error = Diagnostic::error("the type of a result follows `->`", span);
            return Err(self.report(error.fix("write `->`", span, " ->")));
        }
        let returns = self
            .eat(Kind::Arrow)
            .map(|_| self.type_name())
            .transpose()?;
        Ok(Function {
            name,
            inputs,
            returns,
            body: self.block()?,
        })
    }

    fn grid(&mut self) -> Parsed<Grid> {
        let name = self.name("a name for the grid")?;
        if !self.eat_keyword("of") {
            return Err(self.unexpected("`of` and an emitter"));
        }
        let emitter = self.name("the name of an emitter")?;
        Ok(Grid {
            name,
            emitter,
            settings: self.settings()?,
        })
    }

    fn event(&mut self) -> Parsed<Event> {
        let name = self.name("a name for the event")?;
        let fields = self.fields(|parser| {
            let docs = parser.docs();
            let name = parser.leading_name("the name of a field")?;
            Ok(Field {
                docs,
                binding: parser.binding_of(name)?,
            })
        })?;
        Ok(Event { name, fields })
    }

    fn export(&mut self) -> Parsed<Export> {
        let emitter = self.name("the name of an emitter")?;
        self.expect(Kind::Dot, "`.` and an event, such as `.death`")?;
        let event = self.leading_name("the name of an event")?;
        let attributes = self.fields(|parser| parser.leading_name("the name of an attribute"))?;
        Ok(Export {
            emitter,
            event,
            attributes,
        })
    }

    fn fields<T>(&mut self, field: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.braced(Entries::Fields, field, |_| None)
    }

    fn settings(&mut self) -> Parsed<Vec<Setting>> {
        self.fields(Self::setting)
    }

    pub(super) fn setting(&mut self) -> Parsed<Setting> {
        let name = self.leading_name("the name of a setting")?;
        if self.peek() == Kind::Equals {
            self.equals_for_colon("a setting");
        } else {
            self.expect(Kind::Colon, &format!("`:` and a value for `{}`", name.text))?;
        }
        // The next line is a setting of its own, not this one's value.
        if self.at_line_end() && self.ahead(1).kind == Kind::Colon {
            let span = self.previous().span;
            self.unexpected(&format!("a value for `{}`", name.text));
            return Ok(Setting {
                name,
                value: Expr {
                    kind: ExprKind::Error,
                    span,
                },
            });
        }
        Ok(Setting {
            name,
            value: self.expression()?,
        })
    }
}
