//! The built-in functions that read the host's data and colliders.

use motes_data::collide::{self, Query};
use motes_data::{Flow, surface, texture};
use motes_ir::ValueType::{Float, Int, Vec2, Vec3};
use motes_ir::{DataType, Expr, Table, Type, header_word};
use motes_syntax::Span;
use motes_syntax::ast::{self, Argument, Name};

use super::Checker;
use super::data::DataRef;
use super::object::{Kind, Object, Record};
use super::run::{OVERRUN, Stage, TURNS_LEFT};
use super::value::{Val, all};
use crate::checked::Symbol;
use crate::report::Result;

/// The functions that give a record.
pub const QUERIES: [&str; 3] = ["image_point", "mesh_point", "sweep"];

impl<'a> Checker<'a> {
    /// Calls one of the [`QUERIES`].
    pub(super) fn query(
        &mut self,
        name: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Object> {
        self.require_running(name)?;
        let (input, ty) = match &*name.text {
            "image_point" => ("image", DataType::Texture),
            "mesh_point" => ("mesh", DataType::Mesh),
            _ => return self.sweep(name, arguments, span),
        };
        let given = self.arguments_with(
            name,
            &[input],
            |_| true,
            &[Some(Kind::Data(ty))],
            arguments,
            span,
        )?;
        let (data, (chance, within)) = (given.data(0), self.draws_for_a_point());
        if ty == DataType::Texture {
            let table = self.table(data, Table::Visible);
            return Ok(self.image_point(table, texture::choose(table, chance), within));
        }
        let point = surface::random_point(self.table(data, Table::Surface), chance, within);
        // A mesh stands upright, as `draw mesh` shows it.
        let up = self.up_sign();
        let upright = |[x, y, z]: [Expr<'a>; 3]| Val::new(&[x, y * up, z * up]);
        let members = [
            ("position", upright(point.position)),
            ("normal", upright(point.normal)),
            ("uv", Val::new(&point.uv)),
        ];
        Ok(self.record("point of a mesh", members))
    }

    /// `texture[index]`.
    pub(super) fn texel(&mut self, data: DataRef, index: &'a ast::Expr) -> Result<Object> {
        let (index, middle) = (self.typed(index, Int)?.scalar(), self.builder.of(0.5));
        let table = self.table(data, Table::Visible);
        Ok(self.image_point(table, index, [middle; 2]))
    }

    fn image_point(&mut self, table: Expr<'a>, index: Expr<'a>, within: [Expr<'a>; 2]) -> Object {
        let point = texture::point(table, index, within, self.settings.blend_space);
        let [x, down] = point.position;
        let members = [
            (
                "position",
                Val::new(&[x, down * -self.up_sign(), self.builder.of(0.0)]),
            ),
            ("uv", Val::new(&point.uv)),
            ("color", Val::new(&point.color)),
        ];
        self.record("point of an image", members)
    }

    pub(super) fn sample(
        &mut self,
        name: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Val<'a>> {
        self.require_running(name)?;
        let data = [Some(Kind::Data(DataType::Texture))];
        let given =
            self.arguments_with(name, &["image", "uv"], |_| true, &data, arguments, span)?;
        let uv = self.convert(given.get(1), Vec2)?.array();
        let table = self.table(given.data(0), Table::Texels);
        Ok(Val::new(&texture::sample(
            table,
            uv,
            self.settings.blend_space,
        )))
    }

    fn sweep(&mut self, name: &Name, arguments: &'a [Argument], span: Span) -> Result<Object> {
        let names = ["from", "to", "radius", "mask", "start"];
        let given = self.arguments(name, &names, 2, arguments, span)?;
        let (zero, every) = (self.builder.of(0.0), self.builder.of(-1));
        let [from, to, radius, mask, start] = all([
            self.convert(given.get(0), Vec3),
            self.convert(given.get(1), Vec3),
            self.convert(given.optional(2, zero), Float),
            self.convert(given.optional(3, every), Int),
            self.convert(given.optional(4, zero), Float),
        ])?;
        let (moves_left, seconds) = self.time_of_a_way(start.scalar());
        let query = Query {
            from: from.array(),
            to: to.array(),
            radius: radius.scalar(),
            mask: mask.scalar(),
            moves_left,
            y_down: self.settings.y_down,
        };
        self.sweeps_in_draw |= self.run.stage == Stage::Draw;
        let hit = self.unless_exited(|this| {
            let variables = &mut this.run.variables;
            let (left, overrun) = (variables.get(TURNS_LEFT), variables.get(OVERRUN));
            let mut flow = Flow::new(variables.innermost_loop(), this.run.reached, left);
            let hit = collide::sweep(&mut flow, &query);
            variables.set(TURNS_LEFT, flow.turns_left());
            variables.set(OVERRUN, overrun | flow.overrun());
            hit
        });
        let members = [
            ("hit", hit.hit.into()),
            ("fraction", hit.fraction.into()),
            ("position", Val::new(&hit.position)),
            ("normal", Val::new(&hit.normal)),
            ("velocity", Val::new(&hit.motion.map(|part| part / seconds))),
            ("tag", hit.tag.into()),
            ("_middle", Val::new(&hit.middle)),
            ("_reach", hit.reach.into()),
        ];
        Ok(self.record("sweep's result", members))
    }

    /// The [`Query::moves_left`] of a way that begins a share `start` through the block's time, and
    /// the seconds that it takes. Only a particle's `update` takes any time.
    fn time_of_a_way(&self, start: Expr<'a>) -> ([Expr<'a>; 2], Expr<'a>) {
        let zero = self.builder.of(0.0);
        let [first, last] = self.uniform(Vec2, header_word!(moves_left)).array();
        match self.run.stage {
            Stage::Update => {
                // A newborn has only the end of the step.
                let seconds = Symbol::Dt.expr(self.builder, Type::Float) * (1.0 - start.saturate());
                let share = seconds / self.uniform(Float, header_word!(dt)).scalar();
                ([last + (first - last) * share, last], seconds)
            }
            Stage::Draw => ([zero; 2], zero),
            _ => ([last; 2], zero),
        }
    }

    fn up_sign(&self) -> f32 {
        if self.settings.y_down { -1.0 } else { 1.0 }
    }

    fn record<const N: usize>(
        &mut self,
        noun: &'static str,
        members: [(&'static str, Val<'a>); N],
    ) -> Object {
        let members = members.into();
        self.records.push(Record { noun, members });
        Object::Record(self.records.len() - 1)
    }
}
