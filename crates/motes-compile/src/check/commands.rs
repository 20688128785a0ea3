//! The built-in functions that give no value: `integrate` and `stop`.

use motes_ir::Type;
use motes_syntax::ast::{Argument, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::run::{INTEGRATED, Stage};
use crate::attributes::slot;
use crate::checked::Symbol;
use crate::report::Result;

impl<'a> Checker<'a> {
    pub(super) fn command(
        &mut self,
        name: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<()> {
        self.arguments(name, &[], 0, arguments, span)?;
        match (&*name.text, self.run.stage) {
            ("integrate", Stage::Update) => self.integrate(),
            ("integrate", _) | (_, Stage::Uncalled) => {}
            (_, Stage::Instance) => {
                let playing = self.playing();
                self.run.variables.set(playing, self.builder.of(false));
            }
            (_, stage) => {
                let error =
                    Diagnostic::error(format!("cannot `stop()` in {}", stage.describe()), span);
                return Err(self
                    .fail(error.help("only the instance's `update` can; a particle has `kill`")));
            }
        }
        Ok(())
    }

    /// Moves the particle, unless it has moved in this step.
    pub(super) fn integrate(&mut self) {
        let done = self.run.variables.get(INTEGRATED);
        let dt = Symbol::Dt.expr(self.builder, Type::Float);
        self.only_if(!done, |this| {
            for (sum, rate) in [
                (slot::VELOCITY, slot::ACCELERATION),
                (slot::POSITION, slot::VELOCITY),
            ] {
                for axis in 0..3 {
                    let [sum, rate] =
                        [sum, rate].map(|first| this.run.own(first + axis, Type::Float));
                    let moved = this.run.variables.get(sum) + this.run.variables.get(rate) * dt;
                    this.run.variables.set(sum, moved);
                }
            }
        });
        self.run.variables.set(INTEGRATED, self.builder.of(true));
    }
}
