//! What the engine tells a block: constants, the clock, the instance's place and the cameras.

use std::f32::consts::{PI, TAU};

use motes_ir::time::FOREVER;
use motes_ir::{Buffer, CAMERA_PLANES, Expr, Extent, Type, ValueType, header_word};
use motes_syntax::ast::{Argument, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::run::{Stage, Word};
use super::value::{Val, all};
use crate::checked::Symbol;
use crate::geometry::{self, Pose, Vec3};
use crate::report::{Result, unknown};

pub const NAMES: [&str; 21] = [
    "PI",
    "TAU",
    "FOREVER",
    "UP",
    "time",
    "dt",
    "seed",
    "playing",
    "started",
    "origin",
    "previous_origin",
    "origin_velocity",
    "index",
    "nth",
    "total",
    "self",
    "source",
    "parent",
    "copy",
    "along",
    "camera",
];

impl<'a> Checker<'a> {
    /// The built-in value called `name`, if there is one.
    pub(super) fn environment(&mut self, name: &Name) -> Option<Result<Val<'a>>> {
        use ValueType::{Bool, Int, Vec3};
        let builder = self.builder;
        let symbol = |symbol: Symbol, ty| Val::from(symbol.expr(builder, ty));
        let stage = self.run.stage;
        let value = match &*name.text {
            "PI" => return Some(Ok(builder.of(PI).into())),
            "TAU" => return Some(Ok(builder.of(TAU).into())),
            "FOREVER" => return Some(Ok(builder.of(FOREVER).into())),
            "UP" => return Some(Ok(Val::new(&geometry::up(builder, self.settings.y_down)))),
            "time" => symbol(Symbol::Time, Type::Float),
            "dt" => symbol(Symbol::Dt, Type::Float),
            "seed" => self.uniform(Int, header_word!(seed)),
            "playing" if matches!(stage, Stage::Instance | Stage::Grid) => {
                let playing = self.playing();
                self.run.variables.get(playing).into()
            }
            "playing" => self.uniform(Bool, header_word!(playing)),
            "started" => self.uniform(Bool, header_word!(started)),
            "origin" => Val::new(&self.pose().position),
            "previous_origin" => self.uniform(Vec3, header_word!(previous_pose.position)),
            "origin_velocity" => self.uniform(Vec3, header_word!(velocity)),
            "id" if stage == Stage::FirstValue => self.own_id().into(),
            "index" => {
                return Some(
                    self.require_particle(name)
                        .map(|_| symbol(Symbol::Index, Type::Int)),
                );
            }
            "nth" | "total"
                if !matches!(stage, Stage::Spawn | Stage::FirstValue | Stage::Uncalled) =>
            {
                let error = Diagnostic::error(
                    format!("`{}` is known only in `spawn`", name.text),
                    name.span,
                );
                return Some(Err(self.fail(error.help("keep it in an attribute there"))));
            }
            "copy" if matches!(stage, Stage::Draw | Stage::Uncalled) => self.run.copy.into(),
            "along" if self.run.is_trail || stage == Stage::Uncalled => {
                symbol(Symbol::Along, Type::Float)
            }
            "copy" | "along" => {
                let block = if name.text == "copy" {
                    "draw"
                } else {
                    "draw trail"
                };
                let message = format!("`{}` is known only in `{block}`", name.text);
                return Some(Err(self.error(message, name.span)));
            }
            "nth" => symbol(Symbol::Nth, Type::Int),
            "total" => symbol(Symbol::Total, Type::Int),
            _ => return None,
        };
        Some(self.require_running(name).map(|()| value))
    }

    /// The variable that `stop()` clears.
    pub(super) fn playing(&mut self) -> usize {
        let word = header_word!(playing);
        self.run.word(
            Word::Row(word),
            self.uniform(ValueType::Bool, word).scalar(),
        )
    }

    pub(super) fn pose(&self) -> Pose<'a> {
        Pose::from_words(|word| Symbol::Pose(word).expr(self.builder, Type::Float))
    }

    /// `camera.member`.
    pub(super) fn member_of_camera(&self, camera: &Name, member: &Name) -> Result<Val<'a>> {
        self.require_running(camera)?;
        Ok(match &*member.text {
            "valid" => self.uniform(ValueType::Bool, header_word!(camera.valid)),
            "position" => self.uniform(ValueType::Vec3, header_word!(camera.position)),
            "forward" => self.uniform(ValueType::Vec3, header_word!(camera.forward)),
            "up" => self.uniform(ValueType::Vec3, header_word!(camera.up)),
            text => {
                return Err(self.fail(unknown(
                    "camera member",
                    text,
                    member.span,
                    ["valid", "position", "forward", "up"],
                )));
            }
        })
    }

    /// `camera.method(arguments)`.
    pub(super) fn method_of_camera(
        &mut self,
        camera: &Name,
        method: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Val<'a>> {
        self.require_running(camera)?;
        if method.text != "sees" {
            return Err(self.fail(unknown(
                "camera method",
                &method.text,
                method.span,
                ["sees"],
            )));
        }
        let given = self.arguments(method, &["p", "margin"], 1, arguments, span)?;
        let margin = given.optional(1, self.builder.of(0.0));
        let [point, margin] = all([
            self.convert(given.get(0), ValueType::Vec3),
            self.convert(margin, ValueType::Float),
        ])?;
        Ok(self.is_seen(point.array(), margin.scalar()).into())
    }

    /// Whether `point` is within `margin` of what any camera sees.
    fn is_seen(&mut self, point: Vec3<'a>, margin: Expr<'a>) -> Expr<'a> {
        const CAMERA_WORDS: i32 = 4 * CAMERA_PLANES as i32;
        let builder = self.builder;
        let end = builder.fetch(Type::Int, Buffer::Cameras, builder.of(0)) * CAMERA_WORDS + 1;
        let id = self.run.variables.begin_loop(end.gt(1));
        builder.set_extent(id, Extent::Short);
        let (first, seen) = (
            builder.carry(id, builder.of(1)),
            builder.carry(id, builder.of(false)),
        );
        let inside = (0..CAMERA_WORDS)
            .step_by(4)
            .fold(builder.of(true), |inside, plane| {
                let [x, y, z, offset] = [0, 1, 2, 3]
                    .map(|k| builder.fetch(Type::Float, Buffer::Cameras, first + (plane + k)));
                inside & (geometry::dot(&[x, y, z], &point) + offset).ge(-margin)
            });
        let next = first + CAMERA_WORDS;
        let [_, seen] = self
            .run
            .variables
            .end_loop(!inside & next.lt(end), [(first, next), (seen, inside)]);
        seen
    }
}
