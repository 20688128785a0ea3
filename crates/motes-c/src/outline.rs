//! What an effect declares.

use std::sync::PoisonError;

use motes::{BlendSpace, Effect, Param};

use crate::effect::{EFFECTS, MotesEffect};
use crate::pointers::{Growing, Strings, Text, give_sized, growing};
use crate::status::{MotesStatus, Result, guard, listed};
use crate::value::MotesValue;

/// An effect as a whole. Its strings live as long as the effect.
#[repr(C)]
pub struct MotesEffectInfo {
    pub size: usize,
    pub name: Text,
    /// Its text. That of an imported file is what it was converted to.
    pub source: Text,
    /// All its warnings, with a blank line between them. It is empty if there are none.
    pub warnings: Text,
    /// Whether +y points down, as in a 2D effect that is in pixels.
    pub y_down: bool,
    /// Whether its colours are sRGB, and not linear.
    pub is_srgb: bool,
    pub reserved: u64,
}

/// A parameter, an emitter, an attribute, an event or a field. Its strings live as long as the effect, and are
/// empty where they do not apply.
#[repr(C)]
pub struct MotesItem {
    pub size: usize,
    pub name: Text,
    pub doc: Text,
    /// As the effect language spells it: "float", "vec3", "texture" and so on.
    pub type_name: Text,
    /// That of a parameter or a field. The `count` of an attribute is its components; and otherwise it is 0.
    pub default_value: MotesValue,
    /// The ends of its slider. They are both 0 if it has none.
    pub range: [f32; 2],
    pub reserved: u64,
}

growing!(MotesEffectInfo, MotesItem);

fn item(strings: &mut Strings, name: &str, doc: &str, ty: impl ToString) -> MotesItem {
    MotesItem {
        size: 0,
        reserved: 0,
        name: strings.keep(name),
        doc: strings.keep(doc),
        type_name: strings.keep(&ty.to_string()),
        default_value: MotesValue::default(),
        range: [0.0; 2],
    }
}

fn param_item(strings: &mut Strings, param: &Param) -> MotesItem {
    MotesItem {
        default_value: param.default().into(),
        range: param
            .range()
            .map_or([0.0; 2], |it| [*it.start(), *it.end()]),
        ..item(strings, param.name(), param.doc(), param.ty())
    }
}

/// # Safety
/// `out` is null, or as long as its size says.
unsafe fn describe<T: Growing>(
    effect: MotesEffect,
    out: *mut T,
    make: impl FnOnce(&Effect, &mut Strings) -> Result<T>,
) -> MotesStatus {
    guard(|| {
        let compiled = EFFECTS.get(effect.id)?;
        let mut strings = compiled
            .strings
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        // SAFETY: as the caller says.
        unsafe { give_sized(out, || make(&compiled.effect, &mut strings)) }
    })
}

/// Describes an effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_info(
    effect: MotesEffect,
    out: *mut MotesEffectInfo,
) -> MotesStatus {
    let make = |effect: &Effect, strings: &mut Strings| {
        let warnings = Vec::from_iter(effect.warnings().iter().map(ToString::to_string));
        Ok(MotesEffectInfo {
            size: 0,
            reserved: 0,
            name: strings.keep(effect.name()),
            source: strings.keep(effect.source()),
            warnings: strings.keep(&warnings.join("\n\n")),
            y_down: effect.y_down(),
            is_srgb: effect.blend_space() == BlendSpace::Srgb,
        })
    };
    // SAFETY: `out` is as long as its size says.
    unsafe { describe(effect, out, make) }
}

/// Gives the parameter at `index`, or MOTES_STATUS_END past the last. Those that take data come last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_param(
    effect: MotesEffect,
    index: usize,
    out: *mut MotesItem,
) -> MotesStatus {
    let make =
        |effect: &Effect, strings: &mut Strings| match index.checked_sub(effect.params().len()) {
            None => Ok(param_item(strings, &effect.params()[index])),
            Some(index) => listed(effect.data_params().get(index))
                .map(|it| item(strings, it.name(), it.doc(), it.ty())),
        };
    // SAFETY: `out` is as long as its size says.
    unsafe { describe(effect, out, make) }
}

/// Gives the emitter at `index`, or MOTES_STATUS_END past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_emitter(
    effect: MotesEffect,
    index: usize,
    out: *mut MotesItem,
) -> MotesStatus {
    let make = |effect: &Effect, strings: &mut Strings| {
        listed(effect.emitters().get(index)).map(|it| item(strings, it.name(), "", ""))
    };
    // SAFETY: `out` is as long as its size says.
    unsafe { describe(effect, out, make) }
}

/// Gives an emitter's attribute at `index`, or MOTES_STATUS_END past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_attribute(
    effect: MotesEffect,
    emitter: Text,
    index: usize,
    out: *mut MotesItem,
) -> MotesStatus {
    let make = |effect: &Effect, strings: &mut Strings| {
        let attribute = listed(
            effect
                .emitter(emitter.get("emitter")?)?
                .attributes()
                .get(index),
        )?;
        let mut item = item(strings, attribute.name(), "", attribute.ty());
        item.default_value.count = attribute.ty().components() as u32;
        Ok(item)
    };
    // SAFETY: `out` is as long as its size says.
    unsafe { describe(effect, out, make) }
}

/// Gives the event at `index` of those that can be sent, or MOTES_STATUS_END past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_event(
    effect: MotesEffect,
    index: usize,
    out: *mut MotesItem,
) -> MotesStatus {
    let make = |effect: &Effect, strings: &mut Strings| {
        listed(effect.events().get(index)).map(|it| item(strings, it.name(), it.doc(), ""))
    };
    // SAFETY: `out` is as long as its size says.
    unsafe { describe(effect, out, make) }
}

/// Gives an event's field at `index`, or MOTES_STATUS_END past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_effect_field(
    effect: MotesEffect,
    event: Text,
    index: usize,
    out: *mut MotesItem,
) -> MotesStatus {
    let make = |effect: &Effect, strings: &mut Strings| {
        listed(effect.event(event.get("event")?)?.fields().get(index))
            .map(|it| param_item(strings, it))
    };
    // SAFETY: `out` is as long as its size says.
    unsafe { describe(effect, out, make) }
}
