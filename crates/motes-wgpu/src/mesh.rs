//! A mesh on the device.

use motes_core::{Mesh, Vertex};
use wgpu::BufferUsages;

use crate::context::Context;
use crate::error::Result;

pub(crate) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
}

impl MeshBuffers {
    /// `MeshCorner` in `triangles.wgsl`.
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![7 => Float32x3, 8 => Float32x3, 9 => Float32x2],
    };

    /// Gives its size in bytes too. A mesh that `is_doubled` is there twice, so that one draw call
    /// has each copy's back faces and then its front faces.
    pub fn new(context: &Context, mesh: &Mesh, is_doubled: bool) -> Result<(Self, usize)> {
        let copies = 1 + usize::from(is_doubled);
        let corners = mesh.triangles().as_flattened();
        let starts = (0..copies).map(|copy| (copy * mesh.vertices().len()) as u32);
        let indices = starts.flat_map(|start| corners.iter().map(move |corner| start + corner));
        let (vertices, indices) = (mesh.vertices().repeat(copies), Vec::from_iter(indices));
        let upload = |bytes: &[u8], usage| {
            let buffer = context.buffer(bytes.len() as u64, usage)?;
            context.write(&buffer, bytes).map(|()| buffer)
        };
        let buffers = Self {
            vertices: upload(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX)?,
            indices: upload(bytemuck::cast_slice(&indices), BufferUsages::INDEX)?,
            index_count: indices.len() as u32,
        };
        Ok((buffers, size_of_val(&*vertices) + size_of_val(&*indices)))
    }
}
