//! The calls on one instance of a world.

use js_sys::{Array, Float64Array};
use motes::{Handle, Instance, Value, ValueType, World};
use motes_host::{Word, numbers_of};
use wasm_bindgen::prelude::*;

use crate::data::RawData;
use crate::failure::{Failure, Result, invalid};
use crate::plain::{counts, fixed, from_value, list, object, to_transform, to_value};
use crate::world::RawWorld;

impl RawWorld {
    fn get(&self, id: u64) -> Result<Instance<&World>> {
        Ok(self.world.get(Handle::from_bits(id))?)
    }

    fn get_mut(&mut self, id: u64) -> Result<Instance<&mut World>> {
        Ok(self.world.get_mut(Handle::from_bits(id))?)
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn seek(&mut self, id: u64, seconds: f32, dt: f32) -> Result {
        Ok((self.world.get_mut(Handle::from_bits(id))?).seek(seconds, dt)?)
    }

    pub fn update_instance(&mut self, id: u64, dt: f32) -> Result {
        Ok(self.get_mut(id)?.update(dt)?)
    }

    pub fn start(&mut self, id: u64) -> Result {
        self.get_mut(id).map(|mut it| it.start())
    }

    pub fn stop(&mut self, id: u64) -> Result {
        self.get_mut(id).map(|mut it| it.stop())
    }

    pub fn clear(&mut self, id: u64) -> Result {
        self.get_mut(id).map(|mut it| it.clear())
    }

    pub fn move_to(&mut self, id: u64, x: f32, y: f32, z: f32) -> Result {
        Ok(self.get_mut(id)?.move_to([x, y, z])?)
    }

    pub fn teleport(&mut self, id: u64, x: f32, y: f32, z: f32) -> Result {
        Ok(self.get_mut(id)?.teleport([x, y, z])?)
    }

    pub fn carry_to(&mut self, id: u64, x: f32, y: f32, z: f32) -> Result {
        Ok(self.get_mut(id)?.carry_to([x, y, z])?)
    }

    pub fn set_transform(&mut self, id: u64, transform: &[f32]) -> Result {
        Ok(self.get_mut(id)?.set_transform(to_transform(transform)?)?)
    }

    pub fn param(&self, id: u64, name: &str) -> Result<JsValue> {
        Ok(from_value(self.get(id)?.get(name)?))
    }

    pub fn set_param(&mut self, id: u64, name: &str, numbers: &[f64]) -> Result {
        let mut instance = self.get_mut(id)?;
        let value = to_value(name, numbers, instance.effect().param(name)?.ty())?;
        Ok(instance.set(name, value)?)
    }

    pub fn set_data(&mut self, id: u64, name: &str, data: &RawData) -> Result {
        Ok(self.get_mut(id)?.set_data(name, data.0.clone())?)
    }

    pub fn reset_data(&mut self, id: u64, name: &str) -> Result {
        Ok(self.get_mut(id)?.reset_data(name)?)
    }

    /// `values` has an array of numbers for each of the `fields`.
    pub fn send(&mut self, id: u64, name: &str, fields: Vec<String>, values: &Array) -> Result {
        let mut instance = self.get_mut(id)?;
        let event = instance.effect().event(name)?;
        let fields = fields.iter().zip(values.iter()).map(|(field, numbers)| {
            let numbers = Float64Array::new(&numbers).to_vec();
            Ok((
                &**field,
                to_value(field, &numbers, event.field(field)?.ty())?,
            ))
        });
        let fields = fields.collect::<Result<Vec<_>>>()?;
        Ok(instance.send(name, &fields)?)
    }

    pub fn attribute(&self, id: u64, emitter: &str, name: &str, is_drawn: bool) -> Result<JsValue> {
        let read = if is_drawn {
            Instance::drawn_attribute::<Value>
        } else {
            Instance::attribute
        };
        let instance = self.get(id)?;
        let numbers = read(&instance, emitter, name)?
            .into_iter()
            .flat_map(numbers_of);
        Ok(
            match instance.effect().emitter(emitter)?.attribute(name)?.ty() {
                ValueType::Int | ValueType::Bool => {
                    Box::from_iter(numbers.map(|it| it as i32)).into()
                }
                _ => Box::from_iter(numbers.map(|it| it as f32)).into(),
            },
        )
    }

    pub fn counts(&self, id: u64, emitter: Option<String>) -> Result<JsValue> {
        let instance = self.get(id)?;
        Ok(counts(emitter.map_or(Ok(instance.counts()), |name| {
            instance.emitter_counts(&name)
        })?))
    }

    pub fn bounds(&self, id: u64) -> Result<JsValue> {
        let bounds = self.get(id)?.bounds();
        Ok(bounds
            .map(|it| object! { "min": list(it.min), "max": list(it.max) })
            .into())
    }

    pub fn hash(&self, id: u64) -> Result<String> {
        Ok(format!("{:016x}", self.get(id)?.hash()))
    }

    pub fn setting(&self, id: u64, name: &str) -> Result<JsValue> {
        let it = self.get(id)?;
        Ok(match name {
            "state" => it.state().word().into(),
            "age" => it.age().into(),
            "position" => list(it.position()),
            "rotation" => list(it.transform().rotation),
            "scale" => list(it.transform().scale),
            "overruns" => (it.overruns() as f64).into(),
            "detail" => it.detail().into(),
            "asleep" => it.is_asleep().into(),
            "seed" => it.seed().into(),
            "speed" => it.speed().into(),
            "kept" => it.is_kept().into(),
            "visible" => it.is_visible().into(),
            "tint" => list(it.tint()),
            "layer" => it.layer().into(),
            "order" => it.order().into(),
            "priority" => it.priority().into(),
            "sleepRadius" => it.sleep_radius().into(),
            "detailRange" => it.detail_range().map(list).into(),
            "drawScale" => it.draw_scale().into(),
            "drawOffset" => list(it.draw_offset()),
            "minDetail" => it.min_detail().into(),
            _ => return Err(no_setting(name)),
        })
    }

    /// Changes a [`setting`](Self::setting). No numbers stand for `undefined`.
    pub fn configure(&mut self, id: u64, name: &str, numbers: &[f64]) -> Result {
        let mut it = self.get_mut(id)?;
        let floats = Vec::from_iter(numbers.iter().map(|&number| number as f32));
        let float = || fixed(name, &floats).map(|[only]| only);
        let whole = || float().map(|_| numbers[0] as i64);
        match name {
            "seed" => it.set_seed(whole()? as u32),
            "speed" => it.set_speed(float()?)?,
            "kept" => it.set_kept(whole()? != 0),
            "visible" => it.set_visible(whole()? != 0),
            "tint" => it.set_tint(fixed(name, &floats)?)?,
            "layer" => it.set_layer(whole()? as i32),
            "order" => it.set_order(whole()? as i32),
            "priority" => it.set_priority(whole()? as i32),
            "sleepRadius" => it.set_sleep_radius(floats.first().copied())?,
            "detailRange" if floats.is_empty() => it.set_detail_range(None)?,
            "detailRange" => it.set_detail_range(Some(fixed(name, &floats)?))?,
            "drawScale" => it.set_draw_scale(float()?)?,
            "drawOffset" => it.set_draw_offset(fixed(name, &floats)?)?,
            "minDetail" => it.set_min_detail(float()?)?,
            _ => {
                return Err(no_setting(name));
            }
        }
        Ok(())
    }
}

fn no_setting(name: &str) -> Failure {
    invalid(format!("an instance has no setting `{name}`"))
}
