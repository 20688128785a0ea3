//! A world. Handles cross as their bits.

use motes::{Collider, ColliderHandle, Handle, Units, View, World};
use motes_host::{axes_named, check_view, set_limit};
use wasm_bindgen::prelude::*;

use crate::batches::Drawn;
use crate::data::RawShape;
use crate::effect::RawEffect;
use crate::failure::{Result, invalid};
use crate::plain::{
    CAMERA_NUMBERS, counts, entries, from_value, list, object, to_camera, to_transform,
};

#[wasm_bindgen]
pub struct RawWorld {
    pub(crate) world: World,
    drawn: Drawn,
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(constructor)]
    pub fn new(axes: Option<String>, unit: Option<f32>) -> Result<Self> {
        let mut builder = World::builder();
        if axes.is_some() || unit.is_some() {
            let axes = axes_named(axes.as_deref().unwrap_or("y_up")).map_err(invalid)?;
            builder = builder.units(Units::new(axes, unit.unwrap_or(1.0))?);
        }
        let mut world = builder.build();
        let mut limits = world.limits();
        // A module has 4 GiB at most, and cannot go on once it has run out.
        (limits.effect_bytes, limits.data_bytes) = (1 << 30, 1 << 29);
        world.set_limits(limits);
        Ok(Self {
            world,
            drawn: Drawn::default(),
        })
    }

    pub fn set_limit(&mut self, name: &str, value: f64) -> Result {
        let mut limits = self.world.limits();
        set_limit(&mut limits, name, value).map_err(invalid)?;
        self.world.set_limits(limits);
        Ok(())
    }

    pub fn spawn(
        &mut self,
        effect: &RawEffect,
        transform: &[f32],
        is_stopped: bool,
    ) -> Result<u64> {
        let spawn = if is_stopped {
            World::spawn_stopped
        } else {
            World::spawn
        };
        Ok(spawn(&mut self.world, &effect.0, to_transform(transform)?)?.to_bits())
    }

    pub fn duplicate(&mut self, id: u64) -> Result<u64> {
        Ok(self.world.duplicate(Handle::from_bits(id))?.to_bits())
    }

    pub fn is_alive(&self, id: u64) -> bool {
        self.world.is_alive(Handle::from_bits(id))
    }

    pub fn kill(&mut self, id: u64) {
        self.world.kill(Handle::from_bits(id));
    }

    pub fn kill_all(&mut self) {
        self.world.kill_all();
    }

    pub fn handles(&self) -> Vec<u64> {
        self.world.handles().map(Handle::to_bits).collect()
    }

    pub fn colliders(&self) -> Vec<u64> {
        self.world.colliders().map(|it| it.to_bits()).collect()
    }

    pub fn reload(&mut self, old: &RawEffect, new: &RawEffect) -> Result {
        Ok(self.world.reload(&old.0, &new.0)?)
    }

    pub fn update(&mut self, dt: f32) -> Result {
        Ok(self.world.update(dt)?)
    }

    pub fn exported(&self) -> JsValue {
        list(self.world.exported().map(|event| {
            let values = Vec::from_iter(event.attributes().map(|(name, value)| (name, from_value(value))));
            object! { "id": event.handle().to_bits(), "name": event.name(), "values": entries(&values) }
        }))
    }

    pub fn world_counts(&self) -> JsValue {
        counts(self.world.counts())
    }

    pub fn overruns(&self) -> f64 {
        self.world.overruns() as f64
    }

    pub fn simulation_bytes(&self) -> usize {
        self.world.simulation_bytes()
    }

    pub fn draw_offset(&self) -> JsValue {
        list(self.world.draw_offset())
    }

    pub fn set_draw_offset(&mut self, x: f32, y: f32, z: f32) -> Result {
        Ok(self.world.set_draw_offset([x, y, z])?)
    }

    pub fn set_cameras(&mut self, numbers: &[f32]) -> Result {
        let cameras = numbers.chunks(CAMERA_NUMBERS).map(to_camera);
        Ok(self
            .world
            .set_cameras(&cameras.collect::<Result<Vec<_>>>()?)?)
    }

    pub fn quality(&self) -> f32 {
        self.world.quality()
    }

    pub fn set_quality(&mut self, quality: f32) -> Result {
        Ok(self.world.set_quality(quality)?)
    }

    pub fn shift(&mut self, x: f32, y: f32, z: f32) -> Result {
        Ok(self.world.shift([x, y, z])?)
    }

    pub fn add_collider(
        &mut self,
        shape: &RawShape,
        transform: &[f32],
        mask: u32,
        tag: i32,
    ) -> Result<u64> {
        let collider = Collider::new(shape.0.clone(), to_transform(transform)?);
        Ok(self
            .world
            .add_collider(collider.with_mask(mask).with_tag(tag))?
            .to_bits())
    }

    pub fn move_collider(&mut self, id: u64, transform: &[f32], jumps: bool) -> Result {
        let (handle, transform) = (ColliderHandle::from_bits(id), to_transform(transform)?);
        Ok(match jumps {
            true => self.world.teleport_collider(handle, transform),
            false => self.world.move_collider(handle, transform),
        }?)
    }

    pub fn remove_collider(&mut self, id: u64) {
        self.world.remove_collider(ColliderHandle::from_bits(id));
    }

    /// `view` is the first and the last layer, the fraction, and the viewport's height.
    pub fn draw(
        &mut self,
        camera: &[f32],
        view: &[f64],
        culls: bool,
        triangles: u32,
    ) -> Result<Vec<u32>> {
        let &[first, last, fraction, height] = view else {
            return Err(invalid("a view has 4 numbers"));
        };
        let camera = to_camera(camera)?;
        check_view(&camera, fraction as f32, height as f32).map_err(invalid)?;
        let view = View::new(&camera)
            .layers(first as i32..=last as i32)
            .fraction(fraction as f32);
        let batches = self
            .world
            .draw(if culls { view } else { view.without_culling() });
        self.drawn.table(batches, &camera, height as f32, triangles)
    }

    /// The style at an index of the last draw's table.
    pub fn style(&self, index: usize) -> JsValue {
        self.drawn.style(index)
    }
}
