//! Events, to and from effects.

use std::mem::MaybeUninit;

use motes::Handle;

use crate::instance::MotesInstance;
use crate::pointers::{Text, array, first_of, give_sized, growing, needed};
use crate::status::{Failure, MotesStatus, Result, guard, listed};
use crate::value::MotesValue;
use crate::world::{MotesWorld, Stage};

/// A named value of an event.
#[repr(C)]
pub struct MotesField {
    pub name: Text,
    pub value: MotesValue,
}

/// An event that an effect exports. What it points to lives until the world's next update.
#[repr(C)]
pub struct MotesEvent {
    pub size: usize,
    /// It may have finished since.
    pub instance: MotesInstance,
    /// Such as "spark.hit".
    pub name: Text,
    pub fields: *const MotesField,
    pub field_count: usize,
    pub reserved: u64,
}

growing!(MotesEvent);

/// The last update's events, once they have been asked for.
#[derive(Default)]
pub struct Inbox(Option<Vec<(Handle, Text, Vec<MotesField>)>>);

// SAFETY: its pointers are to strings that its own world holds, and that never change.
unsafe impl Send for Inbox {}

impl Inbox {
    pub fn forget(&mut self) {
        self.0 = None;
    }
}

/// Sends an event, which happens as the instance's next step begins. Fields that are left out have their defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_instance_send(
    instance: MotesInstance,
    name: Text,
    fields: *const MotesField,
    field_count: usize,
) -> MotesStatus {
    instance.change(|it| {
        let name = name.get("name")?;
        // SAFETY: there are `field_count` of them.
        let (event, fields) = (it.effect().event(name)?, unsafe {
            array("fields", fields, field_count)
        }?);
        let fields = fields.iter().map(|field| {
            let name = field.name.get("name")?;
            Ok((name, field.value.as_type(event.field(name)?.ty())?))
        });
        let fields = fields.collect::<Result<Vec<_>>>()?;
        Ok(it.send(name, &fields)?)
    })
}

/// Gives the event at `index` of those that the last update exported, or MOTES_STATUS_END past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_event(
    world: MotesWorld,
    index: usize,
    out: *mut MotesEvent,
) -> MotesStatus {
    world.read(
        |Stage {
             world: inner,
             inbox,
             strings,
             ..
         }| {
            let events = inbox.0.get_or_insert_with(|| {
                Vec::from_iter(inner.exported().map(|event| {
                    let fields = event.attributes().map(|(name, value)| MotesField {
                        name: strings.keep(name),
                        value: value.into(),
                    });
                    let fields = fields.collect();
                    (event.handle(), strings.keep(event.name()), fields)
                }))
            });
            let event = || {
                let (handle, name, fields) = listed(events.get(index))?;
                Ok(MotesEvent {
                    size: 0,
                    reserved: 0,
                    instance: MotesInstance::new(world, *handle),
                    name: *name,
                    fields: first_of(fields),
                    field_count: fields.len(),
                })
            };
            // SAFETY: `out` is as long as its size says.
            unsafe { give_sized(out, event) }
        },
    )
}

/// Finds a value by its name, among the `fields` of an event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_field_find(
    fields: *const MotesField,
    field_count: usize,
    name: Text,
    out: Option<&mut MaybeUninit<MotesValue>>,
) -> MotesStatus {
    guard(|| {
        let (name, out) = (name.get("name")?, needed("out", out)?);
        // SAFETY: there are `field_count` of them.
        let mut fields = unsafe { array("fields", fields, field_count) }?.iter();
        let field = fields.find(|it| it.name.get("name").is_ok_and(|it| it == name));
        out.write(
            field
                .ok_or_else(|| {
                    Failure(
                        MotesStatus::UnknownName,
                        format!("the event has no field `{name}`"),
                    )
                })?
                .value,
        );
        Ok(())
    })
}
