//! What framing needs to know of a particle.

use glam::{Vec2, Vec3};
use motes_core::{BatchData, Blend, Mesh, Meshes, Sprites, Strips, Style};

/// Particles that change the picture by less than this are not framed.
const FAINTEST: f32 = 0.01;
/// Particles that are larger, or farther from the origin, are not framed.
const FARTHEST: f32 = 1e12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub position: Vec3,
    /// How far it reaches from there. A point's is 0.
    pub radius: f32,
    /// Half of the side of a square that shows about as much. A point's is in pixels.
    pub size: f32,
    /// From 0 to 1.
    pub visibility: f32,
}

impl Sighting {
    /// `None` if the particle at `index` cannot be seen. `joined` says whether a strip runs on to
    /// the point before it, and to the one after.
    pub fn new(data: &BatchData, index: usize, joined: [bool; 2], style: &Style) -> Option<Self> {
        let sighting = match data {
            BatchData::Sprites(sprites) => Self::of_sprite(sprites, index, style)?,
            BatchData::Points(points) => Self {
                radius: 0.0,
                ..Self::of_sprite(points, index, style)?
            },
            BatchData::Strips(strips) => Self::of_strip(strips, index, joined, style),
            BatchData::Meshes(meshes) => Self::of_mesh(meshes, index, style)?,
            _ => return None,
        };
        let sane =
            sighting.position.abs().element_sum() + sighting.radius + sighting.size < FARTHEST;
        (sane && sighting.size > 0.0 && sighting.visibility >= FAINTEST).then_some(sighting)
    }

    fn of_sprite(sprites: &Sprites, index: usize, style: &Style) -> Option<Self> {
        let (sprite, stretch) = (&sprites.instances[index], sprites.shape(index).stretch);
        let pivot = Vec2::from(style.pivot);
        let sides = Vec2::from(stretch) * Vec2::new(1.0, style.aspect([1, 1])) * sprite.size;
        let reach = sides.abs() * pivot.max(1.0 - pivot);
        reach.cmpgt(Vec2::ZERO).all().then(|| Self {
            position: sprite.position.into(),
            radius: reach.max_element(),
            size: reach.max_element(),
            visibility: visibility(sprite.rgba(), style),
        })
    }

    /// A point stands for half of each segment that it ends, so one that cannot be seen itself,
    /// such as the tip of a trail, may count.
    fn of_strip(strips: &Strips, index: usize, [before, after]: [bool; 2], style: &Style) -> Self {
        let width =
            |index: usize| (strips.points[index].width * strips.shape(index).stretch[0]).abs();
        let position = Vec3::from(strips.points[index].position);
        let (mut area, mut most_visible) = (0.0, 0.0_f32);
        for other in index - usize::from(before)..=index + usize::from(after) {
            let point = &strips.points[other];
            let half =
                position.distance(point.position.into()) * (width(index) + width(other)) / 4.0;
            if half.is_finite() {
                area += half;
                most_visible = most_visible.max(visibility(point.rgba(), style));
            }
        }
        Self {
            position,
            radius: width(index) * style.pivot[1].max(1.0 - style.pivot[1]),
            size: area.sqrt() / 2.0,
            visibility: most_visible,
        }
    }

    fn of_mesh(meshes: &Meshes, index: usize, style: &Style) -> Option<Self> {
        let (instance, shape) = (&meshes.instances[index], meshes.shapes.get(index)?);
        let extent = Vec3::from(style.mesh.as_ref().map(Mesh::extent)?);
        let lengths = Vec3::from(shape.axes.map(|axis| Vec3::from(axis).length()));
        let radius = (extent * lengths).length() * instance.size.abs();
        Some(Self {
            position: instance.position.into(),
            radius,
            size: radius,
            visibility: visibility(instance.rgba(), style),
        })
    }
}

fn visibility([red, green, blue, alpha]: [f32; 4], style: &Style) -> f32 {
    let light = red.max(green).max(blue);
    let visibility = match style.blend {
        Blend::Add => light * alpha,
        Blend::Premultiplied => light.max(alpha),
        Blend::Opaque => alpha.round(),
        _ => light.max(1.0) * alpha,
    };
    visibility.clamp(0.0, 1.0)
}
