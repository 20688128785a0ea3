//! Worlds.

use std::sync::{Mutex, MutexGuard};

use motes::{BlendSpace, Threads, Triangles, Units, View};
use motes_host::axes_named;
use motes_render::Settings;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyDict;

use crate::arrays::to_array;
use crate::batch::from_batch;
use crate::camera::Camera;
use crate::collider::{Collider, Shape};
use crate::convert::{Any, Point, from_counts, from_value, record, transform};
use crate::effect::Effect;
use crate::failure::{Result, invalid};
use crate::film::renderer;
use crate::instance::{Instance, settings};

const MOST_THREADS: usize = 1024;

/// Running instances of any number of effects. Threads that share one take turns.
#[pyclass(module = "motes", frozen)]
pub struct World(Mutex<motes::World>);

impl World {
    /// Other Python threads run while it waits.
    pub fn lock(&self, py: Python) -> Result<MutexGuard<'_, motes::World>> {
        let broken =
            |_| PyRuntimeError::new_err("an earlier fault in Motes broke this world").into();
        self.0.lock_py_attached(py).map_err(broken)
    }

    /// They run during `work` too.
    pub fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut motes::World) -> Result<T> + Send,
    ) -> Result<T> {
        let world = &mut *self.lock(py)?;
        py.detach(|| work(world))
    }
}

#[pymethods]
impl World {
    /// With `axes`, positions, cameras and what is drawn are converted to those, and to `unit` of yours for each of
    /// an effect's. By default worlds share a thread for each core.
    #[new]
    #[pyo3(signature = (*, axes = None, unit = 1.0, threads = None, jit = true, max_particles = None))]
    fn new(
        axes: Option<&str>,
        unit: f32,
        threads: Option<usize>,
        jit: bool,
        max_particles: Option<usize>,
    ) -> Result<Self> {
        let mut builder = motes::World::builder().jit(jit);
        if axes.is_some() || unit != 1.0 {
            builder = builder.units(Units::new(
                axes_named(axes.unwrap_or("y_up")).map_err(invalid)?,
                unit,
            )?);
        }
        let mut world = match threads {
            None => builder.build(),
            Some(count @ 1..=MOST_THREADS) => builder.jobs(Threads::new(count)).build(),
            Some(_) => {
                return Err(invalid(format!(
                    "`threads` must be from 1 to {MOST_THREADS}"
                )));
            }
        };
        let mut limits = world.limits();
        limits.world_particles = max_particles.unwrap_or(limits.world_particles);
        world.set_limits(limits);
        Ok(Self(world.into()))
    }

    /// Starts an instance. Unless it is `kept`, it is removed when it finishes. `rotation` is a quaternion.
    #[pyo3(signature = (effect, position = Point::default(), *, rotation = None, scale = None, seed = None, params = None, kept = false))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn spawn(
        this: Py<Self>,
        py: Python,
        effect: &Effect,
        position: Point,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        seed: Option<u32>,
        params: Option<&Bound<PyDict>>,
        kept: bool,
    ) -> Result<Instance> {
        let settings = settings(&effect.effect, params)?;
        let mut world = this.get().lock(py)?;
        let handle = world.spawn(&effect.effect, transform(position, rotation, scale))?;
        let mut instance = world.get_mut(handle)?;
        instance.set_kept(kept);
        instance.set_seed(seed.unwrap_or(instance.seed()));
        if let Err(error) = settings.iter().try_for_each(|it| it.apply(&mut instance)) {
            world.kill(handle);
            return Err(error.into());
        }
        Ok(Instance {
            world: this.clone_ref(py),
            handle,
        })
    }

    /// Advances every instance by `dt` seconds.
    fn update(&self, py: Python, dt: f32) -> Result {
        self.detached(py, |world| Ok(world.update(dt)?))
    }

    /// Those that are alive.
    #[getter]
    fn instances(this: Py<Self>, py: Python) -> Result<Vec<Instance>> {
        let world = this.get().lock(py)?;
        Ok(world
            .handles()
            .map(|handle| Instance {
                world: this.clone_ref(py),
                handle,
            })
            .collect())
    }

    /// Those that the last update exported.
    #[getter]
    fn events<'py>(this: Py<Self>, py: Python<'py>) -> Result<Vec<Any<'py>>> {
        let (world, mut events) = (this.get().lock(py)?, Vec::new());
        for event in world.exported() {
            let values = PyDict::new(py);
            for (name, value) in event.attributes() {
                values.set_item(name, from_value(py, value)?)?;
            }
            let instance = Instance {
                world: this.clone_ref(py),
                handle: event.handle(),
            };
            events.push(record(py, "Event", (event.name(), instance, values))?);
        }
        Ok(events)
    }

    /// The particles of all its instances.
    fn counts<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let counts = self.lock(py)?.counts();
        Ok(from_counts(py, counts)?)
    }

    /// How often a limit has cut work short.
    #[getter]
    fn overruns(&self, py: Python) -> Result<u64> {
        Ok(self.lock(py)?.overruns())
    }

    /// The factor on the births of all instances, from 0 to 1.
    #[getter]
    fn quality(&self, py: Python) -> Result<f32> {
        Ok(self.lock(py)?.quality())
    }

    #[setter]
    fn set_quality(&self, py: Python, quality: f32) -> Result {
        Ok(self.lock(py)?.set_quality(quality)?)
    }

    /// Sets those by which instances sleep and lose detail, and that effects read as they update.
    fn set_cameras(&self, py: Python, cameras: Vec<Camera>) -> Result {
        Ok(self
            .lock(py)?
            .set_cameras(&Vec::from_iter(cameras.iter().map(|it| it.0)))?)
    }

    /// Makes every instance of `old` one of `new`. Its particles survive if they can.
    fn reload(&self, py: Python, old: &Effect, new: &Effect) -> Result {
        self.detached(py, |world| Ok(world.reload(&old.effect, &new.effect)?))
    }

    /// Moves every instance, particle and camera.
    fn shift(&self, py: Python, offset: Point) -> Result {
        self.detached(py, |world| Ok(world.shift(offset.0)?))
    }

    /// Removes every instance at once.
    fn kill_all(&self, py: Python) -> Result {
        self.lock(py)?.kill_all();
        Ok(())
    }

    /// Places a collider, which `collide_world` and `sweep` meet if their mask shares a bit with its own.
    #[pyo3(signature = (shape, position = Point::default(), *, rotation = None, scale = None, mask = 1, tag = 0))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn add_collider(
        this: Py<Self>,
        py: Python,
        shape: &Shape,
        position: Point,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mask: u32,
        tag: i32,
    ) -> Result<Collider> {
        let collider = motes::Collider::new(shape.0.clone(), transform(position, rotation, scale));
        let handle = this
            .get()
            .lock(py)?
            .add_collider(collider.with_mask(mask).with_tag(tag))?;
        Ok(Collider {
            world: this,
            handle,
        })
    }

    /// Copies of its draw calls, in order. With `triangles`, which is the viewport's height in pixels, each has
    /// vertices too. `layers` are the first and the last to draw, and `fraction` is how far through the last update.
    #[pyo3(signature = (camera, *, triangles = None, layers = None, fraction = 1.0, cull = true))]
    fn draw<'py>(
        &self,
        py: Python<'py>,
        camera: Camera,
        triangles: Option<f32>,
        layers: Option<[i32; 2]>,
        fraction: f32,
        cull: bool,
    ) -> Result<Vec<Any<'py>>> {
        let [first, last] = layers.unwrap_or([i32::MIN, i32::MAX]);
        let view = View::new(&camera.0).layers(first..=last).fraction(fraction);
        let world = &mut *self.lock(py)?;
        let batches = py.detach(|| {
            Vec::from_iter(
                world
                    .draw(if cull { view } else { view.without_culling() })
                    .map(|batch| {
                        let mut own = Triangles::default();
                        triangles.inspect(|&height| own.fill(&batch, &camera.0, height));
                        (batch, own)
                    }),
            )
        });
        Ok(batches
            .iter()
            .map(|(batch, own)| from_batch(py, batch, own))
            .collect::<PyResult<_>>()?)
    }

    /// A picture of it, as (row, column, channel): sRGB bytes with straight alpha, or with `linear`, premultiplied
    /// floats. `background` is in the blend space, which is sRGB if `srgb` is set.
    #[pyo3(signature = (camera, size = [1280, 720], *, background = [0.0, 0.0, 0.0, 1.0], bloom = None, srgb = false, linear = false))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn render<'py>(
        &self,
        py: Python<'py>,
        camera: Camera,
        size: [u32; 2],
        background: [f32; 4],
        bloom: Option<f32>,
        srgb: bool,
        linear: bool,
    ) -> Result<Any<'py>> {
        let mut settings = Settings::new(size[0], size[1]);
        (settings.background, settings.bloom) = (background, bloom.unwrap_or(settings.bloom));
        settings.blend_space = if srgb {
            BlendSpace::Srgb
        } else {
            BlendSpace::Linear
        };
        let (floats, bytes) = self.detached(py, |world| {
            let mut renderer = renderer();
            let frame = renderer.render(world.draw(&camera.0), &camera.0, &settings)?;
            Ok(if linear {
                (frame.to_linear_rgba(), Vec::new())
            } else {
                (Vec::new(), frame.to_rgba8())
            })
        })?;
        let shape = [size[1] as usize, size[0] as usize, 4];
        Ok(if linear {
            to_array(py, &floats, "float32", &shape)
        } else {
            to_array(py, &bytes, "uint8", &shape)
        }?)
    }
}
