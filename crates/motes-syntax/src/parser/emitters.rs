//! Emitters and their members.

use super::items::ITEM_KEYWORDS;
use super::lists::Entries;
use super::{Parsed, Parser, Reported};
use crate::ast::{
    Argument, Block, Draw, Emitter, Member, MemberKind, Repeat, Source, Spawn, Stage,
};
use crate::lexer::Kind;
use crate::{Diagnostic, did_you_mean};

pub(super) const MEMBER_KEYWORDS: &[&str] = &["attr", "draw", "repeat", "spawn", "stage", "update"];

impl Parser<'_> {
    pub(super) fn emitter(&mut self) -> Parsed<Emitter> {
        let name = self.name("a name for the emitter")?;
        let parent = self
            .eat_keyword("of")
            .then(|| self.name("the name of an emitter"))
            .transpose()?;
        Ok(Emitter {
            name,
            parent,
            members: self.members(Self::member)?,
        })
    }

    /// Whether the next tokens start a member of an emitter, and not a statement.
    pub(super) fn at_member_header(&self) -> bool {
        match self.spelling() {
            "draw" | "spawn" | "stage" => self.word_follows(),
            "repeat" => self.word_follows() || self.ahead(1).kind == Kind::Number,
            "update" => self.ahead(1).kind == Kind::OpenBrace,
            _ => false,
        }
    }

    fn members(&mut self, rule: fn(&mut Self) -> Parsed<MemberKind>) -> Parsed<Vec<Member>> {
        let member = |parser: &mut Self| {
            let (docs, start) = (parser.docs(), parser.token().span);
            let kind = rule(parser)?;
            Ok(Member {
                docs,
                kind,
                span: parser.since(start),
            })
        };
        self.braced(Entries::Members, member, |span| {
            Some(Member {
                docs: None,
                kind: MemberKind::Error,
                span,
            })
        })
    }

    fn member(&mut self) -> Parsed<MemberKind> {
        if self.token().kind == Kind::Word
            && matches!(self.ahead(1).kind, Kind::Colon | Kind::Equals)
        {
            return self.setting().map(MemberKind::Setting);
        }
        Ok(match self.keyword_among(MEMBER_KEYWORDS) {
            Some("attr") => MemberKind::Attr(self.binding()?),
            Some("spawn") => MemberKind::Spawn(self.spawn()?),
            Some("update") => MemberKind::Update(self.block()?),
            Some("stage") => MemberKind::Stage(Stage {
                name: self.name("a name for the stage")?,
                body: self.block()?,
            }),
            Some("repeat") => MemberKind::Repeat(Repeat {
                count: self.expression_here("how often to repeat")?,
                members: self.members(Self::repeated_member)?,
            }),
            Some("draw") => MemberKind::Draw(Draw {
                kind: self.name("what to draw, such as `sprite`")?,
                settings: self.optional_settings()?,
                body: self.optional_block()?,
            }),
            _ => return Err(self.no_member()),
        })
    }

    fn repeated_member(&mut self) -> Parsed<MemberKind> {
        let is = |keyword: &str| keyword.eq_ignore_ascii_case(self.spelling());
        if !(is("stage") || is("repeat"))
            || matches!(self.ahead(1).kind, Kind::Colon | Kind::Equals)
        {
            return Err(self.unexpected_token("a `stage` inside `repeat`"));
        }
        self.member()
    }

    fn no_member(&mut self) -> Reported {
        let (word, span) = (self.spelling(), self.token().span);
        let error = self.expected_error("`spawn`, `update`, `draw`, `stage`, `attr` or a setting");
        let is_keyword_slip = did_you_mean(word, MEMBER_KEYWORDS.iter().copied()).is_some();
        self.report(match (word, self.ahead(1).kind) {
            _ if self.token().kind != Kind::Word => error,
            ("let" | "var", _) => error.fix(
                "for a value that each particle keeps, write `attr`",
                span,
                "attr",
            ),
            _ if ITEM_KEYWORDS.contains(&word) => {
                Diagnostic::error(format!("`{word}` cannot be inside an emitter"), span)
                    .help("it belongs at the top level of the file")
            }
            _ if is_keyword_slip => error.suggest(word, span, MEMBER_KEYWORDS.iter().copied()),
            ("if" | "for", _) | (_, Kind::OpenParen | Kind::Dot | Kind::OperatorEquals(_)) => {
                error.help("statements belong in a block, such as `update { … }`")
            }
            (_, Kind::Number) => error.fix("a setting needs a colon", span.after(), ":"),
            _ => error,
        })
    }

    fn spawn(&mut self) -> Parsed<Spawn> {
        let generator = self.name("a generator, such as `rate(100)` or `burst(10)`")?;
        if self.peek() != Kind::OpenParen {
            return Err(self.unexpected(&format!("`(` and the arguments of `{}`", generator.text)));
        }
        let arguments = self.arguments(false)?;
        let source = self.eat_keyword("on").then(|| self.source()).transpose()?;
        Ok(Spawn {
            generator,
            arguments,
            source,
            body: self.optional_block()?,
        })
    }

    fn source(&mut self) -> Parsed<Source> {
        let name = self.name("an emitter or an event")?;
        let event = self
            .eat(Kind::Dot)
            .map(|_| self.leading_name("the name of an event"))
            .transpose()?;
        Ok(Source {
            span: self.since(name.span),
            name,
            event,
        })
    }

    fn optional_settings(&mut self) -> Parsed<Vec<Argument>> {
        match self.peek() {
            Kind::OpenParen => self.arguments(true),
            _ => Ok(Vec::new()),
        }
    }

    fn optional_block(&mut self) -> Parsed<Block> {
        // Lines indented under the header are a body that has lost its `{`.
        let next = self.token();
        let has_body = next.kind == Kind::OpenBrace
            || !self.at_entry_end(Entries::Members)
            || next.indent > self.entry_indent && self.brackets.has_spare_closing_brace();
        if has_body {
            return self.block();
        }
        Ok(Block {
            statements: Vec::new(),
            span: self.previous().span.after(),
        })
    }
}
