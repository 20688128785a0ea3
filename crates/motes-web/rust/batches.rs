//! Batches as a table of numbers, from which `batch.ts` makes views of the module's memory.

use js_sys::{Float32Array, Uint8Array, Uint32Array};
use motes::{Batch, BatchData, Camera, Image, Mesh, Style, Texture, Triangles, texture_image};
use motes_host::Word;
use wasm_bindgen::JsValue;

use crate::failure::Result;
use crate::plain::{list, object};

/// What the last draw needs kept.
#[derive(Default)]
pub struct Drawn {
    /// Each is described once, for as long as it is drawn.
    styles: Vec<Described<Style>>,
    images: Vec<Described<u64>>,
    triangles: Vec<Triangles>,
}

struct Described<T> {
    key: T,
    description: JsValue,
    /// How many draws ago it was last used.
    idle: u32,
}

/// A style or a texture that comes back within this many draws is the same object.
const MOST_IDLE: u32 = 600;

impl Drawn {
    /// A row for each batch: its kind, style, layer, order and depth; and then the address and the count of its
    /// instances, shapes, lengths, values, vertices and indices. `triangles` has a bit for each kind that needs them.
    pub fn table<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        camera: &Camera,
        height: f32,
        triangles: u32,
    ) -> Result<Vec<u32>> {
        age(&mut self.styles);
        age(&mut self.images);
        let (mut table, mut filled) = (Vec::new(), 0);
        for batch in batches {
            let (kind, instances, shapes, lengths) = match batch.data {
                BatchData::Sprites(it) => (0, span(it.instances), span(it.shapes), [0; 2]),
                BatchData::Points(it) => (1, span(it.instances), span(it.shapes), [0; 2]),
                BatchData::Strips(it) => (2, span(it.points), span(it.shapes), span(it.lengths)),
                BatchData::Meshes(it) => (3, span(it.instances), span(it.shapes), [0; 2]),
                _ => continue,
            };
            let mut geometry = [[0; 2]; 2];
            if triangles >> kind & 1 == 1 {
                self.triangles
                    .resize_with(self.triangles.len().max(filled + 1), Triangles::default);
                let own = &mut self.triangles[filled];
                own.fill(&batch, camera, height)?;
                (geometry, filled) = ([span(&own.vertices), span(&own.indices)], filled + 1);
            }
            let style = self.index_of(batch.style) as u32;
            table.extend([
                kind,
                style,
                batch.layer as u32,
                batch.order as u32,
                batch.depth.to_bits(),
            ]);
            table.extend(
                [
                    instances,
                    shapes,
                    lengths,
                    span(batch.values),
                    geometry[0],
                    geometry[1],
                ]
                .as_flattened(),
            );
        }
        Ok(table)
    }

    pub fn style(&self, index: usize) -> JsValue {
        self.styles
            .get(index)
            .map(|it| it.description.clone())
            .into()
    }

    fn index_of(&mut self, style: &Style) -> usize {
        let images = &mut self.images;
        find(&mut self.styles, style, || describe(style, images))
    }
}

fn age<T>(all: &mut Vec<Described<T>>) {
    all.retain_mut(|it| {
        it.idle += 1;
        it.idle < MOST_IDLE
    });
}

fn find<T: Clone + PartialEq>(
    all: &mut Vec<Described<T>>,
    key: &T,
    describe: impl FnOnce() -> JsValue,
) -> usize {
    let index = all.iter().position(|it| it.key == *key).unwrap_or_else(|| {
        all.push(Described {
            key: key.clone(),
            description: describe(),
            idle: 0,
        });
        all.len() - 1
    });
    all[index].idle = 0;
    index
}

fn span<T>(items: &[T]) -> [u32; 2] {
    [
        items.as_ptr().expose_provenance() as u32,
        items.len() as u32,
    ]
}

fn describe(style: &Style, images: &mut Vec<Described<u64>>) -> JsValue {
    let mut texture = |texture: &Texture| {
        let index =
            texture_image(texture).map(|image| find(images, &image.id(), || describe_image(image)));
        JsValue::from(index.map(|index| images[index].description.clone()))
    };
    let material = style.material.as_ref().map(|material| {
        let values = material.values.iter();
        object! {
            "name": &*material.name,
            "textures": list(material.textures.iter().map(&mut texture)),
            "values": list(values.map(|(name, floats)| object! { "name": &**name, "floats": *floats })),
        }
    });
    object! {
        "texture": texture(&style.texture),
        "region": style.region.map(list),
        "frames": list(style.frames),
        "filter": style.filter.word(),
        "wrap": style.wrap.word(),
        "blend": style.blend.word(),
        "factors": style.factors.map(|both| list(both.map(|it| it.word()))),
        "blendSpace": style.blend_space.word(),
        "facing": style.facing.word(),
        "pivot": list(style.pivot),
        "soft": style.soft,
        "yDown": style.y_down,
        "mesh": style.mesh.as_ref().map(describe_mesh),
        "lit": style.lit,
        "material": material,
    }
}

fn describe_image(image: &Image) -> JsValue {
    object! { "width": image.width(), "height": image.height(), "data": Uint8Array::from(image.rgba()) }
}

fn describe_mesh(mesh: &Mesh) -> JsValue {
    let column = |part: fn(&motes::Vertex) -> &[f32]| {
        Float32Array::from(&*Vec::from_iter(
            mesh.vertices().iter().flat_map(part).copied(),
        ))
    };
    object! {
        "positions": column(|it| &it.position),
        "normals": column(|it| &it.normal),
        "uvs": column(|it| &it.uv),
        "indices": Uint32Array::from(mesh.triangles().as_flattened()),
    }
}
