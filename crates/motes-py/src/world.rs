//! Worlds.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use motes::{BlendSpace, Threads, Triangles, Units, View};
use motes_host::{Word, axes_named, check_camera, check_view, set_limit};
use motes_render::Settings;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyDict;

use crate::arrays::to_array;
use crate::batch::Copied;
use crate::camera::Camera;
use crate::collider::{Collider, Shape};
use crate::convert::{Any, Point, from_counts, from_value, record, transform};
use crate::effect::Effect;
use crate::failure::{Result, invalid};
use crate::film::renderer;
use crate::instance::{Instance, settings};
use crate::snapshot::Snapshot;

const MOST_THREADS: usize = 1024;

/// Running instances of any number of effects. Threads that share one take turns.
#[pyclass(module = "motes", frozen)]
pub struct World(Mutex<motes::World>);

impl World {
    /// Other Python threads run while it waits. Make no Python object while it is held: that can run a finaliser,
    /// which may call back into the world.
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

fn change_limits(world: &mut motes::World, changes: HashMap<String, f64>) -> Result {
    let mut limits = world.limits();
    for (name, value) in changes {
        set_limit(&mut limits, &name, value).map_err(invalid)?;
    }
    world.set_limits(limits);
    Ok(())
}

#[pymethods]
impl World {
    /// With `axes`, positions, cameras and what is drawn are converted to those, and to `unit` of yours for each of
    /// an effect's. By default worlds share a thread for each core. `limits` are those of the library, such as
    /// `world_particles`.
    #[new]
    #[pyo3(signature = (*, axes = None, unit = 1.0, threads = None, jit = true, limits = HashMap::new()))]
    fn new(
        axes: Option<&str>,
        unit: f32,
        threads: Option<usize>,
        jit: bool,
        limits: HashMap<String, f64>,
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
        change_limits(&mut world, limits)?;
        Ok(Self(world.into()))
    }

    /// Starts an instance. Unless it is `kept`, it is removed when it finishes. One that is `stopped` waits to be
    /// started, and is kept. `rotation` is a quaternion.
    #[pyo3(signature = (effect, position = Point::default(), *, rotation = None, scale = None, seed = None, params = None, kept = false, stopped = false))]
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
        stopped: bool,
    ) -> Result<Instance> {
        let settings = settings(&effect.effect, params)?;
        let mut world = this.get().lock(py)?;
        let spawn = if stopped {
            motes::World::spawn_stopped
        } else {
            motes::World::spawn
        };
        let handle = spawn(
            &mut world,
            &effect.effect,
            transform(position, rotation, scale),
        )?;
        let mut instance = world.get_mut(handle)?;
        instance.set_kept(kept || stopped);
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

    /// All that it is now: its instances, colliders and cameras.
    fn snapshot(&self, py: Python) -> Result<Snapshot> {
        self.detached(py, |world| Ok(Snapshot(world.snapshot()?)))
    }

    /// Makes it what a snapshot of this or another world holds. Forget the instances and colliders that were added
    /// since, as each would stand for the next to be added.
    fn restore(&self, py: Python, snapshot: &Snapshot) -> Result {
        self.detached(py, |world| Ok(world.restore(&snapshot.0)?))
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

    /// Those that it has.
    #[getter]
    fn colliders(this: Py<Self>, py: Python) -> Result<Vec<Collider>> {
        let collider = |handle| Collider {
            world: this.clone_ref(py),
            handle,
        };
        Ok(this.get().lock(py)?.colliders().map(collider).collect())
    }

    /// Those that the last update exported.
    #[getter]
    fn events<'py>(this: Py<Self>, py: Python<'py>) -> Result<Vec<Any<'py>>> {
        let exported = Vec::from_iter(this.get().lock(py)?.exported().map(|event| {
            let values = Vec::from_iter(
                event
                    .attributes()
                    .map(|(name, value)| (name.to_owned(), value)),
            );
            (event.handle(), event.name().to_owned(), values)
        }));
        let mut events = Vec::new();
        for (handle, name, attributes) in exported {
            let values = PyDict::new(py);
            for (name, value) in attributes {
                values.set_item(name, from_value(py, value)?)?;
            }
            let instance = Instance {
                world: this.clone_ref(py),
                handle,
            };
            events.push(record(py, "Event", (name, instance, values))?);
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

    /// Changes the limits that are named, and leaves the others.
    fn set_limits(&self, py: Python, limits: HashMap<String, f64>) -> Result {
        change_limits(&mut *self.lock(py)?, limits)
    }

    /// The memory that it holds for particles and their events.
    #[getter]
    fn simulation_bytes(&self, py: Python) -> Result<usize> {
        Ok(self.lock(py)?.simulation_bytes())
    }

    /// Every instance is drawn this far from where it is.
    #[getter]
    fn draw_offset(&self, py: Python) -> Result<(f32, f32, f32)> {
        Ok(self.lock(py)?.draw_offset().into())
    }

    #[setter]
    fn set_draw_offset(&self, py: Python, offset: Point) -> Result {
        Ok(self.lock(py)?.set_draw_offset(offset.0)?)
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
        let cameras = Vec::from_iter(cameras.iter().map(|it| it.0));
        cameras.iter().try_for_each(check_camera).map_err(invalid)?;
        Ok(self.lock(py)?.set_cameras(&cameras)?)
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

    /// Copies of its draw calls, in order. With `triangles`, each has vertices too, and points are sized for a viewport
    /// of `pixel_height`. `layers` are the first and the last to draw, and `fraction` is how far through the last update.
    #[pyo3(signature = (camera, *, triangles = false, pixel_height = 1080.0, layers = None, fraction = 1.0, cull = true))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn draw<'py>(
        &self,
        py: Python<'py>,
        camera: Camera,
        triangles: bool,
        pixel_height: f32,
        layers: Option<[i32; 2]>,
        fraction: f32,
        cull: bool,
    ) -> Result<Vec<Any<'py>>> {
        check_view(&camera.0, fraction, pixel_height).map_err(invalid)?;
        let [first, last] = layers.unwrap_or([i32::MIN, i32::MAX]);
        let view = View::new(&camera.0).layers(first..=last).fraction(fraction);
        let copies = self.detached(py, |world| {
            let copy = |batch| {
                let mut own = Triangles::default();
                if triangles {
                    own.fill(&batch, &camera.0, pixel_height)?;
                }
                Ok(Copied::new(&batch, own))
            };
            world
                .draw(if cull { view } else { view.without_culling() })
                .map(copy)
                .collect::<Result<Vec<_>>>()
        })?;
        Ok(copies
            .iter()
            .map(|it| it.to_python(py))
            .collect::<PyResult<_>>()?)
    }

    /// A picture of it, as (row, column, channel): sRGB bytes with straight alpha, or with `hdr`, linear premultiplied
    /// floats. The camera's aspect follows `size`. `background` is in the `blend_space`, which by default is that of the
    /// first thing to be drawn.
    #[pyo3(signature = (camera, size = [1280, 720], *, background = [0.0, 0.0, 0.0, 1.0], bloom = None, blend_space = None, hdr = false))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn render<'py>(
        &self,
        py: Python<'py>,
        camera: Camera,
        size: [u32; 2],
        background: [f32; 4],
        bloom: Option<f32>,
        blend_space: Option<&str>,
        hdr: bool,
    ) -> Result<Any<'py>> {
        let mut settings = Settings::new(size[0], size[1]);
        (settings.background, settings.bloom) = (background, bloom.unwrap_or(settings.bloom));
        settings.check()?;
        let camera = camera.fitted(size)?;
        let named = |name| {
            [BlendSpace::Linear, BlendSpace::Srgb]
                .into_iter()
                .find(|it| it.word() == name)
        };
        let space = blend_space.map(|name| {
            named(name).ok_or_else(|| invalid("`blend_space` must be `linear` or `srgb`"))
        });
        let space = space.transpose()?;
        let (floats, bytes) = self.detached(py, |world| {
            let (batches, mut renderer) = (Vec::from_iter(world.draw(&camera)), renderer());
            let first = batches.first().map(|it| it.style.blend_space);
            settings.blend_space = space.or(first).unwrap_or(BlendSpace::Linear);
            let frame = renderer.render(batches, &camera, &settings)?;
            Ok(if hdr {
                (frame.to_linear_rgba(), Vec::new())
            } else {
                (Vec::new(), frame.to_rgba8())
            })
        })?;
        let shape = [size[1] as usize, size[0] as usize, 4];
        Ok(if hdr {
            to_array(py, &floats, "float32", &shape)
        } else {
            to_array(py, &bytes, "uint8", &shape)
        }?)
    }
}
