//! One instance of a world.

use motes::{Data, Effect, Handle, Value, ValueType};
use motes_host::{Word, numbers_of};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::to_array;
use crate::convert::{Any, Point, from_counts, from_value, to_value, transform};
use crate::data::to_data;
use crate::failure::Result;
use crate::world::World;

type Triple = (f32, f32, f32);
type Changing<'a> = motes::Instance<&'a mut motes::World>;

/// A parameter's name, and what it is to be.
pub enum Setting {
    Value(String, Value),
    /// `None` is its default.
    Data(String, Option<Data>),
}

impl Setting {
    fn new(effect: &Effect, name: String, given: &Any) -> Result<Self> {
        if let Ok(param) = effect.data_param(&name) {
            let data = (!given.is_none()).then(|| to_data(&name, given, param.ty()));
            return Ok(Self::Data(name, data.transpose()?));
        }
        let value = to_value(&name, given, effect.param(&name)?.ty())?;
        Ok(Self::Value(name, value))
    }

    pub fn apply(&self, instance: &mut Changing) -> motes::Result<()> {
        match self {
            Self::Value(name, value) => instance.set(name, *value),
            Self::Data(name, Some(data)) => instance.set_data(name, data.clone()),
            Self::Data(name, None) => instance.reset_data(name),
        }
    }
}

pub fn settings(effect: &Effect, params: Option<&Bound<PyDict>>) -> Result<Vec<Setting>> {
    let params = params.into_iter().flatten();
    params
        .map(|(name, given)| Setting::new(effect, name.extract()?, &given))
        .collect()
}

/// One playing copy of an effect. `instance[name]` is a parameter.
#[pyclass(module = "motes", frozen)]
pub struct Instance {
    pub world: Py<World>,
    pub handle: Handle,
}

impl Instance {
    /// `body` runs no Python code, which could call back into the world and wait for ever.
    fn with<T>(&self, py: Python, body: impl FnOnce(&mut Changing) -> T) -> Result<T> {
        Ok(body(&mut self.world.get().lock(py)?.get_mut(self.handle)?))
    }
}

#[pymethods]
impl Instance {
    /// Plays it afresh up to `seconds` after its start, in updates of `dt`, with its present seed, parameters and
    /// transform.
    #[pyo3(signature = (seconds, dt = 1.0 / 60.0))]
    fn seek(&self, py: Python, seconds: f32, dt: f32) -> Result {
        let seek = |world: &mut motes::World| Ok(world.get_mut(self.handle)?.seek(seconds, dt)?);
        self.world.get().detached(py, seek)
    }

    /// Advances it alone by `dt` seconds.
    fn update(&self, py: Python, dt: f32) -> Result {
        let update = |world: &mut motes::World| Ok(world.get_mut(self.handle)?.update(dt)?);
        self.world.get().detached(py, update)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> Result<Any<'py>> {
        Ok(from_value(py, self.with(py, |it| it.get(name))??)?)
    }

    fn __setitem__(&self, py: Python, name: String, value: &Any) -> Result {
        let setting = Setting::new(&self.with(py, |it| it.effect().clone())?, name, value)?;
        Ok(self.with(py, |it| setting.apply(it))??)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.world.is(&other.world) && self.handle == other.handle
    }

    fn __hash__(&self) -> u64 {
        self.handle.to_bits()
    }

    /// Sends an event, which happens as its next step begins. Fields that are left out have their defaults.
    #[pyo3(signature = (event, /, **fields))]
    fn send(&self, py: Python, event: &str, fields: Option<&Bound<PyDict>>) -> Result {
        let (effect, mut values) = (self.with(py, |it| it.effect().clone())?, Vec::new());
        for (name, given) in fields.into_iter().flatten() {
            let field = effect.event(event)?.field(&name.extract::<String>()?)?;
            values.push((field.name(), to_value(field.name(), &given, field.ty())?));
        }
        Ok(self.with(py, |it| it.send(event, &values))??)
    }

    /// An attribute that the effect keeps, with a row for each of an emitter's particles, in order of id. If `drawn`,
    /// it is as the first `draw` block leaves it.
    #[pyo3(signature = (emitter, name, *, drawn = false))]
    fn attribute<'py>(
        &self,
        py: Python<'py>,
        emitter: &str,
        name: &str,
        drawn: bool,
    ) -> Result<Any<'py>> {
        let (ty, values) = self.world.get().detached(py, |world| {
            let it = world.get(self.handle)?;
            let values: Vec<Value> = if drawn {
                it.drawn_attribute(emitter, name)
            } else {
                it.attribute(emitter, name)
            }?;
            Ok((it.effect().emitter(emitter)?.attribute(name)?.ty(), values))
        })?;
        let shape = [values.len(), ty.components()];
        let shape = &shape[..ty.components().min(2)];
        let numbers = values.into_iter().flat_map(numbers_of);
        Ok(match ty {
            ValueType::Int => to_array(
                py,
                &Vec::from_iter(numbers.map(|it| it as i32)),
                "int32",
                shape,
            ),
            ValueType::Bool => to_array(
                py,
                &Vec::from_iter(numbers.map(|it| it as u8)),
                "bool",
                shape,
            ),
            _ => to_array(
                py,
                &Vec::from_iter(numbers.map(|it| it as f32)),
                "float32",
                shape,
            ),
        }?)
    }

    /// Its particles, or those of one emitter.
    #[pyo3(signature = (emitter = None))]
    fn counts<'py>(&self, py: Python<'py>, emitter: Option<&str>) -> Result<Any<'py>> {
        let counts = self.with(py, |it| {
            emitter.map_or(Ok(it.counts()), |name| it.emitter_counts(name))
        })??;
        Ok(from_counts(py, counts)?)
    }

    /// The least and the greatest corner of a box around all that it draws, if it draws anything.
    fn bounds(&self, py: Python) -> Result<Option<(Triple, Triple)>> {
        let bounds = self
            .world
            .get()
            .detached(py, |world| Ok(world.get(self.handle)?.bounds()))?;
        Ok(bounds.map(|it| (it.min.into(), it.max.into())))
    }

    /// A digest of its counts and of all that it would draw, as `motes sim` gives. It is the same on every machine.
    fn hash(&self, py: Python) -> Result<String> {
        self.world.get().detached(py, |world| {
            Ok(format!("{:016x}", world.get(self.handle)?.hash()))
        })
    }

    /// Copies it as it runs, with its particles.
    fn duplicate(&self, py: Python) -> Result<Self> {
        let handle = self
            .world
            .get()
            .detached(py, |world| Ok(world.duplicate(self.handle)?))?;
        Ok(Self {
            world: self.world.clone_ref(py),
            handle,
        })
    }

    /// Removes it and its particles at once, if it is alive.
    fn kill(&self, py: Python) -> Result {
        self.world.get().lock(py)?.kill(self.handle);
        Ok(())
    }

    /// Whether it can still be used: it has not been killed, nor finished and been removed.
    #[getter]
    fn alive(&self, py: Python) -> Result<bool> {
        Ok(self.world.get().lock(py)?.is_alive(self.handle))
    }

    /// Has it travel there during the next update, with births spread along the way. What is left out stays.
    #[pyo3(signature = (position, *, rotation = None, scale = None))]
    fn move_to(
        &self,
        py: Python,
        position: Point,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    ) -> Result {
        let now = self.with(py, |it| it.transform())?;
        let to = transform(
            position,
            rotation.or(Some(now.rotation)),
            scale.or(Some(now.scale)),
        );
        Ok(self.with(py, |it| it.set_transform(to))??)
    }

    /// Has it jump there, with no births on the way.
    fn teleport(&self, py: Python, position: Point) -> Result {
        Ok(self.with(py, |it| it.teleport(position.0))??)
    }

    /// Has it jump there, and take its particles along.
    fn carry_to(&self, py: Python, position: Point) -> Result {
        Ok(self.with(py, |it| it.carry_to(position.0))??)
    }

    /// Plays it from time 0, and keeps its particles.
    fn start(&self, py: Python) -> Result {
        self.with(py, |it| it.start())
    }

    /// Halts its timed births. Its particles live on.
    fn stop(&self, py: Python) -> Result {
        self.with(py, |it| it.stop())
    }

    /// Removes its particles.
    fn clear(&self, py: Python) -> Result {
        self.with(py, |it| it.clear())
    }

    /// "playing", "stopped" or "finished".
    #[getter]
    fn state(&self, py: Python) -> Result<String> {
        self.with(py, |it| it.state().word())
    }

    /// Seconds since its last start.
    #[getter]
    fn age(&self, py: Python) -> Result<f64> {
        self.with(py, |it| it.age())
    }

    /// Where it is.
    #[getter]
    fn position(&self, py: Python) -> Result<Triple> {
        self.with(py, |it| it.position().into())
    }

    /// How it is turned, as a quaternion.
    #[getter]
    fn rotation(&self, py: Python) -> Result<(f32, f32, f32, f32)> {
        self.with(py, |it| it.transform().rotation.into())
    }

    /// How it is scaled.
    #[getter]
    fn scale(&self, py: Python) -> Result<Triple> {
        self.with(py, |it| it.transform().scale.into())
    }

    /// How often a limit has cut its work short.
    #[getter]
    fn overruns(&self, py: Python) -> Result<u64> {
        self.with(py, |it| it.overruns())
    }

    /// The share of its births that distance and quality leave it.
    #[getter]
    fn detail(&self, py: Python) -> Result<f32> {
        self.with(py, |it| it.detail())
    }

    /// Whether it sleeps out of view.
    #[getter]
    fn asleep(&self, py: Python) -> Result<bool> {
        self.with(py, |it| it.is_asleep())
    }

    /// The seed of its random numbers.
    #[getter]
    fn seed(&self, py: Python) -> Result<u32> {
        self.with(py, |it| it.seed())
    }

    #[setter]
    fn set_seed(&self, py: Python, seed: u32) -> Result {
        self.with(py, |it| it.set_seed(seed))
    }

    /// The factor on its time. At 0 it is paused, and still drawn.
    #[getter]
    fn speed(&self, py: Python) -> Result<f32> {
        self.with(py, |it| it.speed())
    }

    #[setter]
    fn set_speed(&self, py: Python, speed: f32) -> Result {
        Ok(self.with(py, |it| it.set_speed(speed))??)
    }

    /// Whether it stays when it has finished, to be started again.
    #[getter]
    fn kept(&self, py: Python) -> Result<bool> {
        self.with(py, |it| it.is_kept())
    }

    #[setter]
    fn set_kept(&self, py: Python, kept: bool) -> Result {
        self.with(py, |it| it.set_kept(kept))
    }

    /// Whether it is drawn.
    #[getter]
    fn visible(&self, py: Python) -> Result<bool> {
        self.with(py, |it| it.is_visible())
    }

    #[setter]
    fn set_visible(&self, py: Python, visible: bool) -> Result {
        self.with(py, |it| it.set_visible(visible))
    }

    /// The factors on its colours and alpha.
    #[getter]
    fn tint(&self, py: Python) -> Result<(f32, f32, f32, f32)> {
        self.with(py, |it| it.tint().into())
    }

    #[setter]
    fn set_tint(&self, py: Python, tint: [f32; 4]) -> Result {
        Ok(self.with(py, |it| it.set_tint(tint))??)
    }

    /// Lower layers are drawn first.
    #[getter]
    fn layer(&self, py: Python) -> Result<i32> {
        self.with(py, |it| it.layer())
    }

    #[setter]
    fn set_layer(&self, py: Python, layer: i32) -> Result {
        self.with(py, |it| it.set_layer(layer))
    }

    /// Within a layer, lower orders are drawn first.
    #[getter]
    fn order(&self, py: Python) -> Result<i32> {
        self.with(py, |it| it.order())
    }

    #[setter]
    fn set_order(&self, py: Python, order: i32) -> Result {
        self.with(py, |it| it.set_order(order))
    }

    /// It is drawn scaled by this about the world's origin. The effect does not see that.
    #[getter]
    fn draw_scale(&self, py: Python) -> Result<f32> {
        self.with(py, |it| it.draw_scale())
    }

    #[setter]
    fn set_draw_scale(&self, py: Python, scale: f32) -> Result {
        Ok(self.with(py, |it| it.set_draw_scale(scale))??)
    }

    /// It is then drawn this far from where it is.
    #[getter]
    fn draw_offset(&self, py: Python) -> Result<Triple> {
        self.with(py, |it| it.draw_offset().into())
    }

    #[setter]
    fn set_draw_offset(&self, py: Python, offset: Point) -> Result {
        Ok(self.with(py, |it| it.set_draw_offset(offset.0))??)
    }

    /// Its claim on the particles of a full world.
    #[getter]
    fn priority(&self, py: Python) -> Result<i32> {
        self.with(py, |it| it.priority())
    }

    #[setter]
    fn set_priority(&self, py: Python, priority: i32) -> Result {
        self.with(py, |it| it.set_priority(priority))
    }

    /// It sleeps while a ball of this radius is out of view of the world's cameras.
    #[getter]
    fn sleep_radius(&self, py: Python) -> Result<Option<f32>> {
        self.with(py, |it| it.sleep_radius())
    }

    #[setter]
    fn set_sleep_radius(&self, py: Python, sleep_radius: Option<f32>) -> Result {
        Ok(self.with(py, |it| it.set_sleep_radius(sleep_radius))??)
    }

    /// The distances from the nearest camera between which its births fall from all to nothing.
    #[getter]
    fn detail_range(&self, py: Python) -> Result<Option<(f32, f32)>> {
        self.with(py, |it| it.detail_range().map(Into::into))
    }

    #[setter]
    fn set_detail_range(&self, py: Python, detail_range: Option<[f32; 2]>) -> Result {
        Ok(self.with(py, |it| it.set_detail_range(detail_range))??)
    }

    /// The least share of its births that distance and quality leave it.
    #[getter]
    fn min_detail(&self, py: Python) -> Result<f32> {
        self.with(py, |it| it.min_detail())
    }

    #[setter]
    fn set_min_detail(&self, py: Python, min_detail: f32) -> Result {
        Ok(self.with(py, |it| it.set_min_detail(min_detail))??)
    }
}
