//! What a block asks of a grid: its settings, its cells, and who is near.

use std::array;

use motes_ir::ValueType::{Float, Int, Vec3};
use motes_ir::{Buffer, Expr, Input, LoopId, Request, Type};
use motes_syntax::ast::{Argument, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::grid::Grid;
use super::object::Object;
use super::run::{OVERRUN, TURNS_LEFT};
use super::value::{Val, all};
use crate::attributes::slot;
use crate::geometry::{self, dot};
use crate::lattice::{Boxed, Lattice, greatest_square, is_finite};
use crate::limits::{MAX_QUERIES, MAX_QUERY_DEPTH};
use crate::report::{Result, called_member, past_limit, uncalled_method, unknown};

pub const GRID_MEMBERS: [&str; 5] = ["cell_size", "cells", "center", "max_per_cell", "size"];

const METHODS: [&str; 11] = [
    "within", "in_cell", "nearest", "unit", "point", "coords", "linear", "cell", "count", "slot",
    "holds",
];

/// A query that has yet to run.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub grid: Grid<'a>,
    /// Whether it can find anything.
    is_sound: Expr<'a>,
    cells: [geometry::Vec3<'a>; 2],
    point: geometry::Vec3<'a>,
    reach: Expr<'a>,
}

/// The loop of a query that is being checked.
#[derive(Clone, Copy)]
pub struct OpenSearch<'a> {
    pub id: LoopId,
    wanted: Expr<'a>,
}

impl<'a> Checker<'a> {
    /// The grid at this index, which `name` asks for.
    pub(super) fn grid_at(&self, index: usize, name: &Name) -> Result<Grid<'a>> {
        self.require_running(name)?;
        match &self.grids {
            Some(grids) => grids[index],
            None => {
                let error = Diagnostic::error("a grid cannot be read here", name.span);
                Err(self.fail(error.note("grids are set up after the instance's `update`")))
            }
        }
    }

    /// `grid.member`.
    pub(super) fn member_of_grid(&self, grid: Grid<'a>, member: &Name) -> Result<Val<'a>> {
        Ok(match &*member.text {
            "cell_size" => Val::new(&grid.lattice.cell_size()),
            "cells" => Val::new(&self.box_of(grid, member)?.cells),
            "center" => self.point_from(
                grid.emitter,
                Val::new(&self.box_of(grid, member)?.pose.position),
            ),
            "max_per_cell" => self.uniform(Int, grid.cap),
            "size" => Val::new(&self.box_of(grid, member)?.size),
            text if METHODS.contains(&text) => return Err(self.fail(uncalled_method(member))),
            text => return Err(self.fail(unknown("member", text, member.span, GRID_MEMBERS))),
        })
    }

    fn box_of(&self, grid: Grid<'a>, member: &Name) -> Result<Boxed<'a>> {
        let Lattice::Boxed(boxed) = grid.lattice else {
            let message = format!(
                "`{}` needs a box, and `{}` has no bounds",
                member.text, grid.name.text
            );
            let error = Diagnostic::error(message, member.span);
            return Err(self.fail(
                error.help("give the grid a `size` and `cells` in place of its `cell_size`"),
            ));
        };
        Ok(boxed)
    }

    /// `grid.method(arguments)`, as a value.
    pub(super) fn method_of_grid(
        &mut self,
        grid: Grid<'a>,
        method: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Val<'a>> {
        let text = &*method.text;
        let mut vector = |name| {
            let given = self.arguments(method, &[name], 1, arguments, span)?;
            self.convert(given.get(0), Vec3)
        };
        Ok(match text {
            "unit" | "coords" | "cell" => {
                let p = vector("p")?;
                let p = self.point_for(grid.emitter, p);
                match text {
                    "unit" => Val::new(&self.box_of(grid, method)?.unit(p)),
                    "coords" => Val::new(&grid.lattice.coords(p)),
                    _ => self
                        .box_of(grid, method)?
                        .linear(grid.lattice.coords(p))
                        .into(),
                }
            }
            "point" => {
                let unit = vector("unit")?.array();
                self.point_from(
                    grid.emitter,
                    Val::new(&self.box_of(grid, method)?.point(unit)),
                )
            }
            "linear" => {
                let coords = vector("coords")?.array();
                self.box_of(grid, method)?.linear(coords).into()
            }
            "count" | "slot" | "holds" => self.read_roll(grid, method, arguments, span)?.into(),
            "within" | "in_cell" => {
                let error =
                    Diagnostic::error(format!("`{text}` gives particles, and no value"), span);
                let help = format!("loop over them: `for other in {} {{ … }}`", self.text(span));
                return Err(self.fail(error.help(help)));
            }
            _ if GRID_MEMBERS.contains(&text) => return Err(self.fail(called_member(method, span))),
            _ => return Err(self.fail(unknown("method", text, method.span, METHODS))),
        })
    }

    /// `count`, `slot` or `holds`.
    fn read_roll(
        &mut self,
        grid: Grid<'a>,
        method: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Expr<'a>> {
        self.require_others(span)?;
        let names: &[_] = match &*method.text {
            "holds" => &["index"],
            "count" => &["cell"],
            _ => &["cell", "i"],
        };
        let given = self.arguments(method, names, names.len(), arguments, span)?;
        let [first, i] =
            all([given.get(0), given.get(names.len() - 1)].map(|x| self.convert(x, Int)))?
                .map(|x| x.scalar());

        let (builder, count) = (self.builder, self.living(grid.emitter));
        let roll = builder.input(Type::Int, Input::Roll(grid.index));
        let read = |ty, column: i32, place| {
            builder.fetch(ty, Buffer::Others, roll + count * column + place)
        };
        if method.text == "holds" {
            return Ok(first.ge(0) & first.lt(count) & read(Type::Bool, 2, first));
        }
        self.box_of(grid, method)?;
        let (cell, cell_at) = (first.min(i32::MAX - 1), |place| read(Type::Int, 0, place));
        let start = self.first_not(builder.of(0), count, |place| cell_at(place).lt(cell));
        if method.text == "count" {
            return Ok(self.first_not(start, count, |place| cell_at(place).le(cell)) - start);
        }
        let room = self.uniform(Int, grid.cap).scalar().min(count - start);
        let is_kept = i.ge(0) & i.lt(room) & cell_at(start + i).equals(cell);
        Ok(is_kept.select(read(Type::Int, 1, start + i), -1))
    }

    /// `grid.in_cell(p)`, or any other `grid.method(p, radius)`.
    pub(super) fn search(
        &mut self,
        grid: Grid<'a>,
        method: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Search<'a>> {
        self.require_others(span)?;
        self.spent.queries += 1;
        if self.spent.queries > MAX_QUERIES {
            return Err(self.give_up(past_limit(
                MAX_QUERIES,
                "queries of grids, once calls are inlined",
                span,
            )));
        }
        if self.run.open_queries == MAX_QUERY_DEPTH {
            return Err(self.give_up(past_limit(
                MAX_QUERY_DEPTH,
                "queries inside each other",
                span,
            )));
        }
        let names: &[_] = if method.text == "in_cell" {
            &["p"]
        } else {
            &["p", "radius"]
        };
        let given = self.arguments(method, names, names.len(), arguments, span)?;
        // A number would spread over the vector, and ask somewhere else in silence.
        let (point, at) = given.get(0);
        if method.text == "in_cell" && point.ty == Int {
            let error = Diagnostic::error("`in_cell` takes a point, and not a cell's number", at);
            return Err(self.fail(error.help("give it a place in the cell, such as `position`")));
        }
        let point = self.point_for(grid.emitter, self.convert((point, at), Vec3)?);
        if method.text == "in_cell" {
            let coords = grid.lattice.coords(point);
            let is_inside = match grid.lattice {
                Lattice::Unbounded(_) => self.builder.of(true),
                Lattice::Boxed(boxed) => boxed.linear(coords).ge(0),
            };
            return Ok(Search {
                grid,
                is_sound: is_finite(point) & is_inside,
                cells: [coords; 2],
                point: [self.builder.of(0.0); 3],
                reach: self.builder.of(f32::INFINITY),
            });
        }
        let radius = self.distance_for(grid.emitter, self.convert(given.get(1), Float)?.scalar());
        Ok(Search {
            grid,
            is_sound: is_finite(point) & radius.ge(0.0),
            cells: grid.lattice.around(point, radius),
            point,
            reach: greatest_square(radius),
        })
    }

    /// Opens a loop that takes a turn for each particle that `search` finds.
    pub(super) fn begin_search(&mut self, search: &Search<'a>) -> OpenSearch<'a> {
        let wanted = self.run.reached & search.is_sound;
        let allowance = wanted.select(self.run.variables.get(TURNS_LEFT), Request::REFUSED);
        let cells = search.cells.map(|coords| coords.map(Expr::to_int));
        let words = [
            &[allowance],
            cells.as_flattened(),
            &search.point,
            &[search.reach],
        ]
        .concat();
        let id = self.run.variables.begin_loop(self.builder.of(true));
        (self.builder).query(id, search.grid.index, array::from_fn(|word| words[word]));
        self.run.open_queries += 1;
        OpenSearch { id, wanted }
    }

    /// Pays for a search whose loop has been closed.
    pub(super) fn end_search(&mut self, open: OpenSearch<'a>) {
        self.run.open_queries -= 1;
        let (spent, variables) = (self.builder.spent(open.id), &mut self.run.variables);
        let (left, overrun) = (variables.get(TURNS_LEFT), variables.get(OVERRUN));
        // To find out that it costs too much may have taken all that was left.
        let refused = open.wanted & spent.equals(Request::REFUSED);
        variables.set(TURNS_LEFT, refused.select(0, (left - spent.max(0)).max(0)));
        variables.set(OVERRUN, overrun | refused);
    }

    /// `grid.nearest(p, radius)`.
    pub(super) fn nearest(
        &mut self,
        grid: Grid<'a>,
        method: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Object> {
        let search = self.search(grid, method, arguments, span)?;
        let index = self.unless_exited(|this| {
            let (builder, open) = (this.builder, this.begin_search(&search));
            let found = builder.found(open.id);
            let way: geometry::Vec3 = array::from_fn(|k| {
                this.slot_of(grid.emitter, found, slot::POSITION + k, Type::Float) - search.point[k]
            });
            // The bits of a square order as it does, and need no infinity, which a GPU may not allow for.
            let square = dot(&way, &way).bits();
            let least = builder.carry(open.id, builder.of(i32::MAX));
            let best = builder.carry(open.id, builder.of(i32::MAX));
            let mut wins = square.lt(least) | (square.equals(least) & found.lt(best));
            if this.run.emitter == Some(grid.emitter) {
                wins = wins
                    & !this
                        .slot_of(grid.emitter, found, slot::ID, Type::Int)
                        .equals(this.own_id());
            }
            let turns = [
                (least, wins.select(square, least)),
                (best, wins.select(found, best)),
            ];
            let [_, best] = this.run.variables.end_loop(builder.of(true), turns);
            this.end_search(open);
            best
        });
        Ok(self.particle(grid.emitter, index, index.lt(i32::MAX)))
    }
}
