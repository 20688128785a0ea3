//! Batches as the records of `_types.py`.

use bytemuck::Pod;
use motes::{Batch, BatchData, Image, Style, Texture, Triangles, texture_image};
use motes_host::{Word, kind_of};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arrays::{to_array, to_records};
use crate::convert::Any;

/// Sets each of `name = value` in a dictionary of keywords.
macro_rules! keywords {
    ($py:expr; $($name:ident = $value:expr),* $(,)?) => {{
        let keywords = PyDict::new($py);
        $(keywords.set_item(stringify!($name), $value)?;)*
        keywords
    }};
}

fn make<'py>(class: &str, keywords: Bound<'py, PyDict>) -> PyResult<Any<'py>> {
    keywords
        .py()
        .import("motes._types")?
        .getattr(class)?
        .call((), Some(&keywords))
}

/// A batch that borrows nothing, and its triangles.
pub struct Copied {
    kind: &'static str,
    style: Style,
    place: (i32, i32, f32),
    /// Those of the instances and of the shapes, each with the name of its dtype.
    records: [(Vec<u8>, &'static str); 2],
    count: usize,
    lengths: Vec<u32>,
    values: Vec<f32>,
    triangles: Triangles,
}

impl Copied {
    pub fn new(batch: &Batch, triangles: Triangles) -> Self {
        fn copy(records: &[impl Pod], dtype: &'static str) -> (Vec<u8>, &'static str) {
            (bytemuck::cast_slice(records).to_vec(), dtype)
        }
        let (records, lengths) = match batch.data {
            BatchData::Sprites(it) | BatchData::Points(it) => (
                [
                    copy(it.instances, "SPRITE"),
                    copy(it.shapes, "SPRITE_SHAPE"),
                ],
                &[][..],
            ),
            BatchData::Strips(it) => (
                [
                    copy(it.points, "STRIP_POINT"),
                    copy(it.shapes, "SPRITE_SHAPE"),
                ],
                it.lengths,
            ),
            BatchData::Meshes(it) => (
                [copy(it.instances, "SPRITE"), copy(it.shapes, "MESH_SHAPE")],
                &[][..],
            ),
            _ => unreachable!("these worlds run on the CPU"),
        };
        Self {
            kind: kind_of(&batch.data),
            style: batch.style.clone(),
            place: (batch.layer, batch.order, batch.depth),
            records,
            count: batch.data.len(),
            lengths: lengths.to_vec(),
            values: batch.values.to_vec(),
            triangles,
        }
    }

    pub fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let [instances, shapes] = self
            .records
            .each_ref()
            .map(|(bytes, dtype)| to_records(py, bytes, dtype));
        let (
            stride,
            Triangles {
                vertices, indices, ..
            },
        ) = (
            self.style.material.as_ref().map_or(0, |it| it.stride()),
            &self.triangles,
        );
        make(
            "Batch",
            keywords! { py;
                kind = self.kind,
                style = from_style(py, &self.style)?,
                layer = self.place.0,
                order = self.place.1,
                depth = self.place.2,
                instances = instances?,
                shapes = shapes?,
                lengths = to_array(py, &self.lengths, "uint32", &[self.lengths.len()])?,
                values = to_array(py, &self.values, "float32", &[self.count, stride])?,
                vertices = to_records(py, vertices, "VERTEX")?,
                indices = to_array(py, indices, "uint32", &[indices.len() / 3, 3])?,
            },
        )
    }
}

fn from_style<'py>(py: Python<'py>, style: &Style) -> PyResult<Any<'py>> {
    let texture = |texture: &Texture| {
        texture_image(texture)
            .map(|image| from_image(py, image))
            .transpose()
    };
    let mesh = style.mesh.as_ref().map(|it| -> PyResult<_> {
        Ok((
            to_records(py, it.vertices(), "MESH_VERTEX")?,
            to_array(py, it.triangles(), "uint32", &[it.triangles().len(), 3])?,
        ))
    });
    let further = style.material.iter().flat_map(|it| &it.textures);
    let values = style.material.iter().flat_map(|it| &it.values);
    make(
        "Style",
        keywords! { py;
            texture = texture(&style.texture)?,
            region = style.region.map(<(f32, f32, f32, f32)>::from),
            frames = <(u32, u32)>::from(style.frames),
            filter = style.filter.word(),
            wrap = style.wrap.word(),
            blend = style.blend.word(),
            factors = style.factors.map(|[source, destination]| (source.word(), destination.word())),
            blend_space = style.blend_space.word(),
            facing = style.facing.word(),
            pivot = <(f32, f32)>::from(style.pivot),
            soft = style.soft,
            y_down = style.y_down,
            mesh = mesh.transpose()?,
            lit = style.lit,
            material = style.material.as_ref().map(|it| &*it.name),
            material_textures = further.map(texture).collect::<PyResult<Vec<_>>>()?,
            material_values = values.map(|(name, floats)| (&**name, floats)).into_py_dict(py)?,
        },
    )
}

fn from_image<'py>(py: Python<'py>, image: &Image) -> PyResult<Any<'py>> {
    to_array(
        py,
        image.rgba(),
        "uint8",
        &[image.height() as usize, image.width() as usize, 4],
    )
}
