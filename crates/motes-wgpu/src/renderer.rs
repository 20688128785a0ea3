use std::fmt;
use std::sync::Arc;

use motes_core::{Batch, BatchData, Blend, Camera, Image, Style};
use motes_gpu::Resident;
use motes_render::shared::{Images, Layout, View, Widened, mesh_of};

use crate::bindings::{Layouts, Uniforms, is_multisampled};
use crate::cache::Cache;
use crate::context::Context;
use crate::draw_list::Draw;
use crate::error::Result;
use crate::material::{Materials, ValueSlots};
use crate::mesh::MeshBuffers;
use crate::pipelines::{Key, PLAIN, Pipelines};
use crate::records::{Copier, Kind, RecordLayout};
use crate::resident::Waiting;
use crate::sheet::Sheet;
use crate::style::{Blending, StyleUniform};
use crate::view::ViewUniform;
use crate::{DrawList, RenderError, Target};

/// Draws batches on the host's device. It keeps the pipelines, textures, meshes and materials that
/// all its [`DrawList`]s share.
pub struct Renderer {
    pub(crate) context: Context,
    layouts: Arc<Layouts>,
    images: Images,
    /// By the id of the image.
    sheets: Cache<(u64, Layout), Sheet>,
    /// By the id of the mesh, and whether it is doubled.
    meshes: Cache<(u64, bool), MeshBuffers>,
    plain: Pipelines,
    materials: Materials,
    widened: Widened,
}

impl Renderer {
    /// A renderer that has the built-in textures and materials. For particles that are simulated
    /// on the CPU, the device needs no more than WebGL2 has.
    ///
    /// # Errors
    /// If the device has less than that, or no memory.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let context = Context::new(device, queue);
        Ok(Self {
            layouts: Arc::new(Layouts::new(&context)?),
            context,
            images: Images::default(),
            sheets: Cache::default(),
            meshes: Cache::default(),
            plain: Pipelines::new(PLAIN.into(), None, wgpu::ColorWrites::ALL),
            materials: Materials::default(),
            widened: Widened::default(),
        })
    }

    /// Gives the texels of the [`Texture::Asset`](motes_core::Texture::Asset) called `name`, in
    /// place of any given before.
    pub fn add_texture(&mut self, name: &str, image: &Image) {
        self.images.add(name.into(), image);
    }

    /// Gives the shader of the [`Material`](motes_core::Material) called `name`, in place of any
    /// given before or built in. `wgsl` has a `fn material(particle: Particle) -> vec4f`, as
    /// `docs/wgpu-renderer.md` describes.
    ///
    /// # Errors
    /// If `wgsl` is wrong. The error has the line and the cause, and nothing changes.
    pub fn add_material(&mut self, name: &str, wgsl: &str) -> Result<()> {
        self.materials.add(&self.context, name, wgsl)
    }

    /// Makes `list` draw `batches` in order, as `camera` sees them. The camera's view fills the
    /// viewport, so give it the same aspect. Particles whose geometry is not finite are left out.
    ///
    /// What it copies reaches the device through the queue, ahead of the host's next submission.
    ///
    /// # Errors
    /// If a batch uses a texture that was not added or does not suit its material, if a batch, the
    /// camera or the target is invalid, or if the device cannot do it. The list then draws nothing.
    pub fn prepare<'a>(
        &mut self,
        list: &mut DrawList,
        batches: impl IntoIterator<Item = Batch<'a>>,
        camera: &Camera,
        target: &Target,
    ) -> Result<()> {
        if !(list.layouts.as_ref()).is_some_and(|layouts| Arc::ptr_eq(layouts, &self.layouts)) {
            *list = DrawList::new();
            list.layouts = Some(self.layouts.clone());
        }
        list.draws.clear();
        let filled = self.fill(list, &mut batches.into_iter(), camera, target);
        if filled.is_err() {
            list.draws.clear();
        }
        if let Err(RenderError::Gpu(_)) = filled {
            // It would keep a buffer that the device had no memory for, and fail on it again.
            list.residents = Default::default();
        }
        self.sheets.trim();
        self.meshes.trim();
        self.materials.trim();
        filled
    }

    fn fill(
        &mut self,
        list: &mut DrawList,
        batches: &mut dyn Iterator<Item = Batch<'_>>,
        camera: &Camera,
        target: &Target,
    ) -> Result<()> {
        target.check()?;
        let view = &View::new(camera, target.size)?;
        list.uniforms.start(&ViewUniform::new(view, target)?);
        list.stream.clear(&self.context);
        let mut waiting = Vec::new();
        for batch in batches {
            let Some(records) = RecordLayout::of(&batch)? else {
                continue;
            };
            let mut draw = self.draw(batch.style, records, target, &mut list.uniforms)?;
            let mut copier = Copier {
                stream: &mut list.stream,
                view,
                widened: &mut self.widened,
            };
            draw.calls = copier.copy(&batch, records);
            if let BatchData::Device(data) = batch.data {
                waiting.extend(Resident::of(data).map(|resident| Waiting {
                    draw: list.draws.len(),
                    resident,
                    style: batch.style,
                }));
            }
            list.draws.push(draw);
        }
        list.uniforms.upload(&self.context, &self.layouts, target)?;
        list.stream.upload(&self.context)?;
        (list.residents).fill(&self.context, view, &waiting, &mut list.draws)
    }

    /// All that draws a batch, except its records.
    fn draw(
        &mut self,
        style: &Style,
        records: RecordLayout,
        target: &Target,
        uniforms: &mut Uniforms,
    ) -> Result<Draw> {
        let context = &self.context;
        let image = self.images.find(&style.texture)?;
        let layout = Layout::new(style, image, target.is_srgb())?;
        let make = || Sheet::new(context, &self.layouts.sheet, (style, image, layout));
        let sheet = self.sheets.get((image.id(), layout), make)?;
        let mut uniform = StyleUniform::new(style, records, &sheet);

        let has_depth = target.depth_format.is_some();
        let is_solid = records.kind == Kind::Meshes && style.blend == Blend::Opaque;
        let writes_depth = is_solid && has_depth && !target.depth_is_read_only;
        let reads_scene_depth = target.scene_depth.is_some() && (style.soft > 0.0 || !has_depth);
        uniform.reads_depth = reads_scene_depth.into();

        let mut mesh = None;
        if records.kind == Kind::Meshes {
            let given = mesh_of(style)?;
            let is_doubled = !writes_depth;
            let make = || MeshBuffers::new(context, given, is_doubled);
            mesh = Some(self.meshes.get((given.id(), is_doubled), make)?);
            uniform.side_vertices = given.vertices().len() as u32 * u32::from(is_doubled);
        }

        let (mut pipelines, mut values) = (&mut self.plain, ValueSlots::default());
        let (mut material_textures, mut reads_scene_color) = (None, false);
        if let Some(given) = &style.material
            && let Some(material) = self.materials.find(context, &given.name)?
        {
            values = material.value_slots(given)?;
            material_textures = material.textures(context, &mut self.images, given)?;
            reads_scene_color = material.reads_scene_color;
            pipelines = &mut material.pipelines;
            uniform.has_material = 1;
        }

        let reads_scene = reads_scene_depth || reads_scene_color;
        let key = Key {
            records,
            values,
            attachments: target.attachments(),
            blending: Blending::of(style, records.kind),
            writes_depth,
            reversed_z: target.reversed_z,
            scene_is_multisampled: reads_scene && is_multisampled(&target.scene_depth),
        };
        Ok(Draw {
            pipeline: pipelines.get(context, &self.layouts, key)?,
            uniform_offset: uniforms.add(context, &uniform),
            sheet,
            material_textures,
            mesh,
            records,
            calls: Vec::new(),
            reads_scene_depth,
            reads_scene_color,
            writes_depth,
        })
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
