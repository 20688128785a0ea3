//! Cameras, data and colliders, which pass the checks that a host's do.

use bytemuck::{Pod, try_cast_slice};
use motes_data::collide::{Geometry, Placement, Standing};

use crate::collider::bounded;
use crate::driver::require_finite_camera;
use crate::error::finite;
use crate::snapshot::format::{self, Fault, Shape, Words, require};
use crate::{Camera, Collider, ColliderShape, Data, Error, Image, Mesh};
use crate::{Projection, Transform, Vertex};

pub fn camera(record: format::Camera) -> Result<Camera, Fault> {
    let mut camera = Camera::perspective([0.0; 3], [0.0, 0.0, -1.0], 1.0, record.aspect);
    [camera.position, camera.forward, camera.up, camera.right] = record.frame;
    [camera.near, camera.far] = record.depths;
    camera.projection = match record.projection {
        format::Projection::Fov(fov) => Projection::Perspective { fov },
        format::Projection::Height(height) => Projection::Orthographic { height },
    };
    require_finite_camera(&camera)?;
    Ok(camera)
}

fn items<T: Pod>(Words(words): &Words) -> Result<&[T], Fault> {
    try_cast_slice(words).map_err(|_| "a list is cut short".into())
}

fn mesh(record: &format::Mesh) -> Result<Mesh, Fault> {
    let vertices = items::<Vertex>(&record.vertices)?.iter().copied();
    let triangles = items(&record.triangles)?.iter().copied();
    Ok(Mesh::new(vertices, triangles).map_err(Error::from)?)
}

pub fn data(record: format::Data) -> Result<Data, Fault> {
    Ok(match record {
        format::Data::Texture([width, height], Words(texels)) => {
            let bytes = texels.into_iter().flat_map(u32::to_le_bytes).collect();
            (Image::new(width, height, bytes).map_err(Error::from)?).into()
        }
        format::Data::Mesh(own) => mesh(&own)?.into(),
        format::Data::Points(words) => {
            let points = items::<[f32; 3]>(&words)?;
            let is_finite = points.as_flattened().iter().all(|x| x.is_finite());
            require(is_finite, "a point is not finite")?;
            points.into()
        }
    })
}

/// A height field gets its spacing from each collider that has it.
pub fn sheet(record: format::Sheet) -> Result<ColliderShape, Fault> {
    Ok(match record {
        format::Sheet::Field(columns, heights) => {
            ColliderShape::height_field(columns as usize, items(&heights)?, [1.0; 2])?
        }
        format::Sheet::Mesh(own) => ColliderShape::mesh(&mesh(&own)?)?,
    })
}

pub fn collider(
    record: format::Collider,
    sheets: &[ColliderShape],
) -> Result<Standing<[f32; 4]>, Fault> {
    let sheet = |index: u32| sheets.get(index as usize).map(|shape| &shape.0);
    let shape = match record.shape {
        Shape::Plane(normal) => ColliderShape::plane(normal)?,
        Shape::Capsule([start, end], radius) => ColliderShape::capsule(radius, start, end)?,
        Shape::Box(size) => ColliderShape::cuboid(size)?,
        Shape::Field(index, spacing) => match sheet(index) {
            Some(Geometry::Field(heights, _)) => ColliderShape::spaced(heights.clone(), spacing)?,
            _ => return Err("a collider lacks its heights".into()),
        },
        Shape::Mesh(index) => match sheet(index) {
            Some(mesh @ Geometry::Mesh(_)) => ColliderShape(mesh.clone()),
            _ => return Err("a collider lacks its mesh".into()),
        },
    };
    let (position, rotation, scale) = record.transform;
    let transform = Transform {
        position,
        rotation,
        scale,
    };
    let collider = Collider::new(shape, transform).with_mask(record.mask);
    let (body, extra) = collider.with_tag(record.tag).into_parts()?;
    let before = Placement {
        position: bounded("a collider's position", record.before.0)?,
        rotation: finite("a rotation", record.before.1)?,
    };
    let norm: f32 = before.rotation.iter().map(|part| part * part).sum();
    require((norm - 1.0).abs() < 1e-3, "a rotation has a wrong length")?;
    Ok(Standing {
        body,
        before,
        extra,
    })
}
