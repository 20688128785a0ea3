//! Drawing a world.

use motes::{Batches, Camera, Triangles, View};

use crate::batch::{MaterialLists, MotesBatch};
use crate::instance::MotesInstance;
use crate::pointers::{Strings, give_sized, growing, not_null, read_sized};
use crate::space::MotesCamera;
use crate::status::{Failure, MotesStatus, Result, invalid, listed};
use crate::world::MotesWorld;

/// What is drawn, and how.
#[repr(C)]
pub struct MotesView {
    pub size: usize,
    pub camera: MotesCamera,
    /// Whether each batch also comes as vertices and indices, so that the host needs no shader of ours.
    pub triangles: bool,
    /// With `triangles`, the viewport's height in pixels, by which points are sized.
    pub pixel_height: f32,
    /// Whether instances that are out of view are drawn too.
    pub no_culling: bool,
    /// Whether only the layers from `first_layer` to `last_layer` are drawn, both included.
    pub has_layers: bool,
    pub first_layer: i32,
    pub last_layer: i32,
    /// For effects that `interpolate`: how far back through the last update to draw them, from 0 to 1.
    pub rewind: f32,
    pub reserved: u64,
}

growing!(MotesView);

impl MotesView {
    fn view(&self) -> Result<View> {
        let (camera, fraction) = (self.camera.into(), 1.0 - self.rewind);
        let pixel_height = if self.triangles {
            self.pixel_height
        } else {
            1.0
        };
        motes_host::check_view(&camera, fraction, pixel_height).map_err(invalid)?;
        let mut view = View::new(&camera).fraction(fraction);
        if self.has_layers {
            view = view.layers(self.first_layer..=self.last_layer);
        }
        Ok(if self.no_culling {
            view.without_culling()
        } else {
            view
        })
    }
}

/// The last draw's batches, and the memory that they point to apart from the world's.
#[derive(Default)]
pub struct Drawn {
    batches: Vec<MotesBatch>,
    rooms: Vec<(Triangles, MaterialLists)>,
}

// SAFETY: its pointers are into its own world or itself, and only C follows them.
unsafe impl Send for Drawn {}

impl Drawn {
    pub fn forget(&mut self) {
        self.batches.clear();
    }

    fn fill(&mut self, batches: Batches, view: &MotesView, strings: &mut Strings) -> Result {
        self.forget();
        let camera = Camera::from(view.camera);
        for (index, batch) in batches.enumerate() {
            self.rooms
                .resize_with(self.rooms.len().max(index + 1), Default::default);
            let (triangles, lists) = &mut self.rooms[index];
            match view.triangles {
                true => (triangles.fill(&batch, &camera, view.pixel_height))
                    .map_err(|cause| Failure(MotesStatus::Limit, cause.to_string()))?,
                false => *triangles = Triangles::default(),
            }
            lists.fill(batch.style.material.as_ref(), strings);
            self.batches
                .extend(MotesBatch::new(&batch, triangles, lists, strings));
        }
        Ok(())
    }
}

/// Makes the batches that `motes_world_batch` then gives. They and all that they point to live until the world,
/// or anything in it, is next drawn or changed.
///
/// A batch that could need over 2^23 vertices gives MOTES_STATUS_LIMIT, and only those before it are made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_draw(
    world: MotesWorld,
    view: *const MotesView,
) -> MotesStatus {
    world.read(|stage| {
        // SAFETY: `view` is as long as its size says.
        let view = unsafe { read_sized("view", not_null("view", view)?) }?;
        stage
            .drawn
            .fill(stage.world.draw(view.view()?), &view, &mut stage.strings)
    })
}

/// As `motes_world_draw`, for one instance alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_instance_draw(
    instance: MotesInstance,
    view: *const MotesView,
) -> MotesStatus {
    instance.world.read(|stage| {
        // SAFETY: `view` is as long as its size says.
        let view = unsafe { read_sized("view", not_null("view", view)?) }?;
        let batches = stage.world.get_mut(instance.handle())?.draw(view.view()?);
        stage.drawn.fill(batches, &view, &mut stage.strings)
    })
}

/// Gives the last draw's batch at `index`, or MOTES_STATUS_END past the last. Once the world has changed, there
/// are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_batch(
    world: MotesWorld,
    index: usize,
    out: *mut MotesBatch,
) -> MotesStatus {
    // SAFETY: `out` is as long as its size says.
    world.read(|stage| unsafe {
        give_sized(out, || listed(stage.drawn.batches.get(index).copied()))
    })
}
