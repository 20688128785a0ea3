//! Batches as the records of `_types.py`.

use motes::{Batch, BatchData, Image, Sprite, Style, Texture, Triangles, texture_image};
use motes_host::{Word, kind_of};
use pyo3::prelude::*;
use pyo3::types::PyDict;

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

/// A copy of a batch, and of its `triangles`.
pub fn from_batch<'py>(
    py: Python<'py>,
    batch: &Batch,
    triangles: &Triangles,
) -> PyResult<Any<'py>> {
    let (instances, shapes, lengths) = match batch.data {
        BatchData::Sprites(it) | BatchData::Points(it) => (
            to_records(py, it.instances, "SPRITE"),
            to_records(py, it.shapes, "SPRITE_SHAPE"),
            &[][..],
        ),
        BatchData::Strips(it) => (
            to_records(py, it.points, "STRIP_POINT"),
            to_records(py, it.shapes, "SPRITE_SHAPE"),
            it.lengths,
        ),
        BatchData::Meshes(it) => (
            to_records(py, it.instances, "SPRITE"),
            to_records(py, it.shapes, "MESH_SHAPE"),
            &[][..],
        ),
        _ => (
            to_records(py, &[] as &[Sprite], "SPRITE"),
            to_records(py, &[] as &[Sprite], "SPRITE"),
            &[][..],
        ),
    };
    let stride = batch.style.material.as_ref().map_or(0, |it| it.stride());
    make(
        "Batch",
        keywords! { py;
            kind = kind_of(&batch.data),
            style = from_style(py, batch.style)?,
            layer = batch.layer,
            order = batch.order,
            depth = batch.depth,
            instances = instances?,
            shapes = shapes?,
            lengths = to_array(py, lengths, "uint32", &[lengths.len()])?,
            values = to_array(py, batch.values, "float32", &[batch.data.len(), stride])?,
            vertices = to_records(py, &triangles.vertices, "VERTEX")?,
            triangles = to_array(py, &triangles.indices, "uint32", &[triangles.indices.len() / 3, 3])?,
        },
    )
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
