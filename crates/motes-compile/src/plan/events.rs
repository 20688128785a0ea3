//! Sources: the records that one emitter's particles send to another's generators.
//!
//! The kernel that raises an event also evaluates the generator's arguments, so a back end only has
//! to queue records and to expand each by its count. `spawn … on rocket` is an event too, which
//! every particle raises in each step in which it has births due.

use motes_ir::time::TICKS_PER_SECOND;
use motes_ir::{Emit, Expr, Input, Place, Type};

use super::age::nearest_ticks;
use super::birth::Occasion;
use super::links::event_places;
use super::rewind::PACE_SLOTS;
use super::scene::{Circumstances, Listener, Particle, Scene, vector};
use crate::attributes::slot;
use crate::checked::{Event, Generator, GeneratorKind, Sender, Source};
use crate::geometry::{Vec3, length};

/// The words of a record. Those that nothing reads are dropped later.
pub mod word {
    pub const COUNT: usize = 0;
    /// The moment of the event, or the end of the source's part of the step.
    pub const END: usize = 1;
    /// The length of that part.
    pub const TICKS: usize = 2;
    /// The births in one firing of a burst.
    pub const EACH: usize = 3;
    /// The nth birth or firing comes (FIRST + n · STRIDE) / DIVISOR ticks into that part.
    pub const FIRST: usize = 4;
    pub const STRIDE: usize = 5;
    pub const DIVISOR: usize = 6;
    /// The source's slots, and then its pace if the effect interpolates.
    pub const SOURCE: usize = 7;
}

/// The word of a record that holds its source's id, before any are dropped.
pub const SOURCE_ID: usize = word::SOURCE + slot::ID;

/// A particle's progress towards its next child is counted in this many parts, so that a whole
/// rate times a whole number of ticks adds up exactly.
const PARTS: f32 = TICKS_PER_SECOND as f32;

/// A wait of this many ticks, about 25 minutes, never ends.
const NEVER: i32 = 1 << 30;

/// A particle's part of a step.
pub struct Lived<'a, 'b> {
    /// The particle at the end of it, as others see it.
    pub last: &'a [Expr<'b>],
    pub end: Expr<'b>,
    pub ticks: Expr<'b>,
    pub dies: Expr<'b>,
    /// Whether it was alive at all.
    pub counts: Expr<'b>,
}

/// When a living source's children come in one step: the words from `COUNT` and `EACH` on.
struct Due<'b> {
    count: Expr<'b>,
    each: Expr<'b>,
    spacing: [Expr<'b>; 3],
}

/// The records that one kernel sends.
pub struct Outbox<'s, 'b> {
    scene: &'s Scene<'b>,
    pub emitter: usize,
    /// The moment of the particle's birth, if that is in this step.
    pub born: Option<Expr<'b>>,
    /// [`Scene::whole_pace`] of the particle.
    pub pace: Vec<Expr<'b>>,
    pub emits: Vec<Emit>,
    pub overrun: Expr<'b>,
}

impl<'s, 'b> Outbox<'s, 'b> {
    pub fn new(scene: &'s Scene<'b>, emitter: usize) -> Self {
        let axes = 3 * usize::from(scene.checked.settings.interpolates);
        Self {
            scene,
            emitter,
            born: None,
            pace: vec![scene.builder.of(0.0); axes],
            emits: Vec::new(),
            overrun: scene.builder.of(false),
        }
    }

    fn listeners(&self, event: &Event) -> Vec<&'s Listener<'b>> {
        let all = self.scene.listeners[self.emitter].iter();
        all.filter(|listener| listener.event == event && !self.scene.is_too_large())
            .collect()
    }

    /// A generator's arguments for this source.
    fn arguments(
        &mut self,
        listener: &Listener<'b>,
        when: Expr<'b>,
        source: &[Expr<'b>],
    ) -> Vec<Expr<'b>> {
        let at = Circumstances {
            source: source.to_vec(),
            ..self.scene.now()
        };
        let ran = self.scene.run(&listener.generator.arguments, &[], &at);
        self.overrun = self.overrun | (when & ran.overrun);
        ran.results
    }

    fn send(
        &mut self,
        listener: &Listener,
        when: Expr<'b>,
        head: [Expr<'b>; word::SOURCE],
        source: &[Expr<'b>],
    ) {
        let when = when & head[word::COUNT].gt(0);
        if !when.is_never() && !self.scene.is_too_large() {
            self.scene.charge(head.len() + source.len());
            let record = head
                .iter()
                .chain(&source[..self.scene.age_slot(self.emitter)])
                .chain(&self.pace);
            self.emits.push(Emit {
                queue: listener.index,
                when: when.value(),
                record: record.map(|word| word.value()).collect(),
            });
        }
    }

    pub fn raise(&mut self, event: &Event, when: Expr<'b>, moment: Expr<'b>, source: &[Expr<'b>]) {
        let source = &(self.scene).as_others_saw(self.emitter, source, self.born, moment);
        for listener in self.listeners(event) {
            let mut head = [moment; word::SOURCE];
            head[word::COUNT] = self.arguments(listener, when, source)[0];
            self.send(listener, when, head, source);
        }
        (self.emits).extend(self.scene.export(self.emitter, event, when, moment, source));
    }

    /// Raises a block's signals, at the end of the step.
    pub fn signal(&mut self, signals: &[(&str, Expr<'b>)], when: Expr<'b>, source: &[Expr<'b>]) {
        for &(name, raised) in signals {
            self.raise(
                &Event::Signal(name.into()),
                when & raised,
                self.scene.clock(),
                source,
            );
        }
    }

    /// Adds a newborn's slots after its age, and sets those of each generator that will follow it.
    pub fn wind_clocks(&mut self, particle: &mut Particle<'b>) {
        let builder = self.scene.builder;
        let slots = self.scene.own_slot_types(self.emitter).skip(2);
        let (first, source) = (
            particle.len(),
            self.scene.as_others_see(self.emitter, particle),
        );
        particle.extend(slots.map(|ty| builder.constant(ty, 0)));
        for (k, listener) in self.listeners(&Event::Living).into_iter().enumerate() {
            if listener.generator.kind == GeneratorKind::Burst {
                particle[first + 2 * k] =
                    wait(self.arguments(listener, builder.of(true), &source)[1], 0);
            }
        }
    }

    /// Where a source began and ended its part of the step: in the world, unless both it and its
    /// children move with the instance.
    fn path(&self, listener: &Listener, lived: &Lived<'_, 'b>) -> [Vec3<'b>; 2] {
        let is_carried = self.scene.checked.emitters[self.emitter].local && !listener.local;
        let after_end = self.scene.clock() - lived.end;
        [
            (slot::PREVIOUS_POSITION, after_end + lived.ticks),
            (slot::POSITION, after_end),
        ]
        .map(|(first, ticks)| {
            let point = vector(lived.last, first);
            if is_carried {
                self.scene.pose_before(ticks).point_to_world(point)
            } else {
                point
            }
        })
    }

    /// Sends the births that are due from a living source, and moves its clocks on in `stored`.
    pub fn follow(&mut self, lived: &Lived<'_, 'b>, stored: &mut [Expr<'b>]) {
        let clocks = stored[self.scene.age_slot(self.emitter) + 2..].chunks_exact_mut(2);
        for (listener, clock) in self.listeners(&Event::Living).into_iter().zip(clocks) {
            let arguments = self.arguments(listener, lived.counts, lived.last);
            let ticks = lived.ticks.to_float();
            let due = match listener.generator.kind {
                GeneratorKind::Rate => {
                    accumulate(&mut clock[0], arguments[0], arguments[0] * ticks)
                }
                GeneratorKind::Distance => {
                    let [from, to] = self.path(listener, lived);
                    let parts =
                        length(&[0, 1, 2].map(|k| to[k] - from[k])) * (arguments[0] * PARTS);
                    accumulate(&mut clock[0], parts / ticks, parts)
                }
                GeneratorKind::EachStep => {
                    let [zero, one] = [0.0, 1.0].map(|x: f32| self.scene.builder.of(x));
                    Due {
                        count: lived.dies.select(0, arguments[0]),
                        each: arguments[0],
                        spacing: [ticks, zero, one],
                    }
                }
                GeneratorKind::Burst => count_down(clock, &arguments, lived),
            };
            let [first, stride, divisor] = due.spacing;
            self.send(
                listener,
                lived.counts,
                [
                    due.count,
                    lived.end,
                    lived.ticks,
                    due.each,
                    first,
                    stride,
                    divisor,
                ],
                lived.last,
            );
        }
    }
}

/// `seconds` as a wait of at least `least` ticks.
fn wait(seconds: Expr, least: i32) -> Expr {
    nearest_ticks(seconds).to_int().clamp(least, NEVER)
}

/// Adds `parts` to a source's progress, at `per_tick`.
fn accumulate<'b>(progress: &mut Expr<'b>, per_tick: Expr<'b>, parts: Expr<'b>) -> Due<'b> {
    let sum = *progress + parts.max(0.0);
    let whole = (sum / PARTS).floor();
    let spacing = [PARTS - *progress, parts.builder().of(PARTS), per_tick];
    *progress = (sum - whole * PARTS).clamp(0.0, PARTS.next_down());
    Due {
        count: whole.to_int(),
        each: whole.to_int(),
        spacing,
    }
}

/// Runs a burst on a source's own clock: the ticks to its next firing, and the firings so far.
fn count_down<'b>(
    clock: &mut [Expr<'b>],
    arguments: &[Expr<'b>],
    lived: &Lived<'_, 'b>,
) -> Due<'b> {
    let (next, fired) = (clock[0], clock[1]);
    let (each, every, times) = (arguments[0], wait(arguments[2], 1), arguments[3].to_int());
    // At the moment of its death, a source is no longer there to fire.
    let reach = lived.dies.select(lived.ticks - 1, lived.ticks);
    let is_due = next.le(reach) & next.lt(NEVER);
    let moments = is_due.select((reach - next) / every + 1, 0);
    let firings = moments.min(times.max(0) - fired).max(0);
    let is_over = next.ge(NEVER) | (is_due & every.ge(NEVER));
    clock[0] = is_over.select(NEVER, next + moments * every - lived.ticks);
    clock[1] = fired + firings;
    let overflows = (firings.to_float() * each.to_float()).ge(NEVER as f32);
    let spacing = [next.to_float(), every.to_float(), each.builder().of(1.0)];
    Due {
        count: overflows.select(NEVER, firings * each),
        each,
        spacing,
    }
}

impl<'b> Scene<'b> {
    /// The types of the slots after an emitter's attributes: its age, then two for each generator
    /// that follows its living particles, then any [`PACE_SLOTS`].
    pub fn own_slot_types(&self, emitter: usize) -> impl Iterator<Item = Type> {
        let followers = self.listeners[emitter]
            .iter()
            .filter(|listener| *listener.event == Event::Living);
        let clocks = followers.map(|listener| match listener.generator.kind {
            GeneratorKind::Burst => [Type::Int; 2],
            _ => [Type::Float; 2],
        });
        let pace = self.checked.settings.interpolates.then_some(PACE_SLOTS);
        let clocks = [[Type::Int; 2]].into_iter().chain(clocks).flatten();
        clocks.chain(pace.into_iter().flatten())
    }

    /// Reads a source's record.
    pub fn occasion(&self, generator: &Generator, source: &Source) -> Occasion<'b> {
        let slots = self.checked.emitters[source.emitter]
            .attributes
            .slots
            .iter()
            .enumerate();
        let particle: Vec<_> = slots
            .map(|(k, slot)| self.field(slot.ty, word::SOURCE + k))
            .collect();
        let [count, end, ticks, each] =
            [word::COUNT, word::END, word::TICKS, word::EACH].map(|at| self.field(Type::Int, at));
        let (nth, position) = (
            self.builder.input(Type::Int, Input::Nth),
            vector(&particle, slot::POSITION),
        );
        if source.event != Event::Living || generator.kind == GeneratorKind::EachStep {
            return Occasion {
                moment: end,
                nth,
                total: count,
                source: particle,
                start: Some(position),
            };
        }

        let (ordinal, nth) = if generator.kind == GeneratorKind::Burst {
            (nth / each, nth % each)
        } else {
            (nth, nth)
        };
        let [first, stride, divisor] =
            [word::FIRST, word::STRIDE, word::DIVISOR].map(|at| self.field(Type::Float, at));
        let into = ((ordinal.to_float() * stride + first) / divisor).clamp(0.0, ticks.to_float());
        let along = into / ticks.to_float();
        let start = [0, 1, 2]
            .map(|k| particle[slot::PREVIOUS_POSITION + k] * (1.0 - along) + position[k] * along);
        let moment = end - ticks + into.ceil().to_int().min(ticks);
        Occasion {
            moment,
            nth,
            total: each,
            source: particle,
            start: Some(start),
        }
    }

    /// The words of a generator's records that hold places in the world, before any are dropped.
    pub fn record_places(&self, generator: &Generator) -> Vec<Place> {
        if let Some(Sender::Host(event)) = generator.sender {
            return event_places(&self.checked.events[event]);
        }
        let sources = generator
            .source()
            .into_iter()
            .map(|source| &self.checked.emitters[source.emitter]);
        let places = sources.flat_map(|source| source.attributes.places(source.local));
        places
            .map(|(slot, axis)| Place {
                word: word::SOURCE + slot,
                axis,
            })
            .collect()
    }
}
