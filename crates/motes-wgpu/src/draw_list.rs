use std::fmt;
use std::sync::Arc;

use crate::bindings::{Layouts, Uniforms};
use crate::mesh::MeshBuffers;
use crate::records::{Kind, RecordLayout};
use crate::resident::Residents;
use crate::sheet::Sheet;
use crate::stream::{Call, Stream};

/// The particles of one view, which [`Renderer::prepare`](crate::Renderer::prepare) has made ready
/// to draw.
///
/// Keep one from frame to frame, since it reuses its buffers. Preparing it again replaces what it
/// draws, even in a pass that is recorded and not yet submitted. So each view in a frame needs its
/// own.
#[derive(Default)]
pub struct DrawList {
    /// Those of the renderer that its buffers were made for.
    pub(crate) layouts: Option<Arc<Layouts>>,
    pub(crate) draws: Vec<Draw>,
    pub(crate) uniforms: Uniforms,
    pub(crate) stream: Stream,
    pub(crate) residents: Residents,
}

/// A batch that is ready to draw.
pub(crate) struct Draw {
    pub pipeline: wgpu::RenderPipeline,
    pub uniform_offset: u32,
    pub sheet: Arc<Sheet>,
    pub material_textures: Option<Arc<wgpu::BindGroup>>,
    pub mesh: Option<Arc<MeshBuffers>>,
    pub records: RecordLayout,
    pub calls: Vec<Call>,
    pub reads_scene_depth: bool,
    pub reads_scene_color: bool,
    pub writes_depth: bool,
}

impl Draw {
    pub fn reads_scene(&self) -> bool {
        self.reads_scene_depth || self.reads_scene_color
    }

    /// The vertices, or indices, that draw one sprite, point or mesh.
    pub fn vertices(&self) -> u32 {
        self.mesh.as_ref().map_or(4, |mesh| mesh.index_count)
    }
}

impl DrawList {
    /// A list that draws nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws into the viewport of a pass, which must be as the [`Target`](crate::Target) said.
    ///
    /// It sets the pass's pipeline, its first three bind groups, its first two vertex buffers and
    /// its index buffer.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        for draw in &self.draws {
            self.draw_one(pass, draw);
        }
    }

    pub(crate) fn draw_one(&self, pass: &mut wgpu::RenderPass<'_>, draw: &Draw) {
        let group = self.uniforms.group(draw.reads_scene());
        pass.set_pipeline(&draw.pipeline);
        pass.set_bind_group(0, group, &[draw.uniform_offset]);
        pass.set_bind_group(1, &draw.sheet.group, &[]);
        if let Some(textures) = &draw.material_textures {
            pass.set_bind_group(2, &**textures, &[]);
        }
        if let Some(mesh) = &draw.mesh {
            pass.set_vertex_buffer(1, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        for call in &draw.calls {
            match call {
                Call::Streamed { page, bytes } => {
                    pass.set_vertex_buffer(0, self.stream.slice(*page, bytes.clone()));
                    let count = ((bytes.end - bytes.start) / draw.records.stride() as u64) as u32;
                    match draw.records.kind {
                        Kind::Strips => pass.draw(0..count, 0..1),
                        Kind::Meshes => pass.draw_indexed(0..draw.vertices(), 0, 0..count),
                        _ => pass.draw(0..draw.vertices(), 0..count),
                    }
                }
                Call::Indirect {
                    records,
                    bytes,
                    arguments,
                    arguments_offset,
                } => {
                    pass.set_vertex_buffer(0, records.slice(bytes.clone()));
                    match draw.mesh {
                        Some(_) => pass.draw_indexed_indirect(arguments, *arguments_offset),
                        None => pass.draw_indirect(arguments, *arguments_offset),
                    }
                }
                Call::Band(band) => band.draw(pass),
            }
        }
    }
}

impl fmt::Debug for DrawList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawList")
            .field("batches", &self.draws.len())
            .finish_non_exhaustive()
    }
}
