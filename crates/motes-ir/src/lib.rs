//! The typed program of a Motes effect, and the evaluator that defines it. Internal to Motes.
//!
//! - A [`Graph`] is pure SSA over scalars. No [`Op`] traps, so a branch is a
//!   [`Select`](Op::Select), and only loops need structure.
//! - A [`Builder`] folds constants and shares common subexpressions as it makes a graph.
//!   [`Builder::import`] copies the live part of one graph into another with some nodes replaced:
//!   that is inlining, dead-code removal and, with [`Rate`], hoisting.
//! - [`math`] writes each transcendental function once, over those operations.
//! - A [`Program`] holds an effect's [`Kernel`]s and the plan of a step.
//! - [`schedule`] recovers branches from a kernel, so that a back end can skip untaken sides.
//! - A back end implements [`Pool`]. [`ReferencePool`] does so with the [`Evaluator`], as plainly
//!   as it can, and every other is held to it.

mod builder;
mod data;
mod drawing;
mod eval;
mod expr;
mod figures;
mod fold;
mod graph;
mod import;
mod inventory;
mod joining;
mod kernel;
pub mod legend;
mod links;
pub mod math;
mod migration;
mod op;
mod others;
mod pool;
mod program;
mod range;
mod reference;
mod rest;
mod rows;
mod saved;
pub mod schedule;
mod survivors;
pub mod time;
mod workload;

pub use builder::Builder;
pub use data::{Data, DataParam, DataType, Role, Table};
pub use drawing::*;
pub use eval::{Answer, Evaluator};
pub use expr::{Expr, IntoExpr};
pub use figures::Figures;
pub use graph::{Buffer, Buffers, Carried, Extent, Graph, Input, Loop, LoopId, Node, Rate, Value};
pub use inventory::{Inventory, Purpose};
pub use joining::Joining;
pub use kernel::{Emit, Kernel, Store};
pub use links::{Export, HostEvent};
pub use migration::Migration;
pub use op::{FALSE, Op, TRUE, Type, hash};
pub use others::{Entrant, Grid, GridLayout, Query, Region, Request, Survey};
pub use pool::{Budget, Context, Pool, Sight, Tally};
pub use program::*;
pub use reference::ReferencePool;
pub use rest::rests;
pub use rows::{Header, Look, Pose, Rows, Viewpoint};
pub use saved::{Saved, SavedParticles};
pub use workload::Workload;
