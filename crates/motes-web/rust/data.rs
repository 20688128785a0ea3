//! Textures, meshes, points and the shapes of colliders.

use motes::{ColliderShape, Data, Image};
use motes_host::mesh_of;
use wasm_bindgen::prelude::*;

use crate::failure::{Result, invalid};
use crate::plain::fixed;

#[wasm_bindgen]
pub struct RawData(pub(crate) Data);

#[wasm_bindgen]
impl RawData {
    pub fn texture(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        Ok(Self(Image::new(width, height, rgba)?.into()))
    }

    /// `normals` and `uvs` may be empty.
    pub fn mesh(positions: &[f32], indices: &[u32], normals: &[f32], uvs: &[f32]) -> Result<Self> {
        let positions = groups("positions", positions)?;
        let normals = Some(groups("normals", normals)?).filter(|all| !all.is_empty());
        let uvs = Some(groups("uvs", uvs)?).filter(|all| !all.is_empty());
        let mesh = mesh_of(positions, normals, uvs, groups("indices", indices)?);
        Ok(Self(mesh.map_err(invalid)?.into()))
    }

    pub fn points(positions: &[f32]) -> Result<Self> {
        Ok(Self(Data::Points(groups("points", positions)?.into())))
    }
}

fn groups<'a, T, const N: usize>(what: &str, numbers: &'a [T]) -> Result<&'a [[T; N]]> {
    match numbers.as_chunks() {
        (groups, []) => Ok(groups),
        _ => Err(invalid(format!(
            "{what} come in groups of {N}, and there are {}",
            numbers.len()
        ))),
    }
}

#[wasm_bindgen]
pub struct RawShape(pub(crate) ColliderShape);

#[wasm_bindgen]
impl RawShape {
    pub fn plane(normal: &[f32]) -> Result<Self> {
        Ok(Self(ColliderShape::plane(fixed("a normal", normal)?)?))
    }

    pub fn sphere(radius: f32) -> Result<Self> {
        Ok(Self(ColliderShape::sphere(radius)?))
    }

    pub fn cuboid(size: &[f32]) -> Result<Self> {
        Ok(Self(ColliderShape::cuboid(fixed("a size", size)?)?))
    }

    pub fn capsule(radius: f32, start: &[f32], end: &[f32]) -> Result<Self> {
        Ok(Self(ColliderShape::capsule(
            radius,
            fixed("a start", start)?,
            fixed("an end", end)?,
        )?))
    }

    pub fn height_field(columns: usize, heights: &[f32], spacing: &[f32]) -> Result<Self> {
        Ok(Self(ColliderShape::height_field(
            columns,
            heights,
            fixed("a spacing", spacing)?,
        )?))
    }

    pub fn mesh(data: &RawData) -> Result<Self> {
        match &data.0 {
            Data::Mesh(mesh) => Ok(Self(ColliderShape::mesh(mesh)?)),
            other => Err(invalid(format!(
                "a collider needs a mesh, and not a `{}`",
                other.ty()
            ))),
        }
    }
}
