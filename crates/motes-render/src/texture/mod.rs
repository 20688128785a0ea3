//! Textures, and the filtered copies of them that are made as sprites need them.

mod images;
mod level;
mod planes;
mod sampler;
mod sheet;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use motes_core::{Style, Texture};

use crate::{Error, Image};
pub use images::Images;
pub(crate) use level::Detail;
pub use planes::Planes;
pub(crate) use sampler::{Footprint, Lookup, Sampler};
pub use sheet::{Layout, Sheet};

/// Past this many bytes, filtered copies that the last frame did not use are dropped.
pub(crate) const CACHE_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct Textures {
    images: Images,
    sheets: HashMap<(Texture, Layout), Arc<Sheet>>,
    /// The ids of the images that batches have carried since the last trim.
    carried: HashSet<u64>,
}

impl Textures {
    pub fn add(&mut self, name: Arc<str>, image: &Image) {
        self.images.add(name.clone(), image);
        let texture = Texture::Asset(name);
        self.sheets.retain(|(source, _), _| *source != texture);
    }

    /// The frames that `style` draws with, in sRGB values or in linear light.
    pub fn sheet(&mut self, style: &Style, srgb: bool) -> Result<Arc<Sheet>, Error> {
        let texture = &style.texture;
        let image = self.images.find(texture)?;
        if let Texture::Image(image) = texture {
            self.carried.insert(image.id());
        }
        let layout = Layout::new(style, image, srgb)?;
        let entry = self.sheets.entry((texture.clone(), layout));
        Ok(entry
            .or_insert_with(|| Arc::new(Sheet::new(image, layout)))
            .clone())
    }

    /// Call between frames, to keep the cache within its budget, and to let go of the images that
    /// batches no longer carry.
    pub fn trim(&mut self, budget_bytes: usize) {
        self.sheets.retain(|(texture, _), _| match texture {
            Texture::Image(image) => self.carried.contains(&image.id()),
            _ => true,
        });
        self.carried.clear();
        let over_budget = self
            .sheets
            .values()
            .map(|sheet| sheet.bytes())
            .sum::<usize>()
            > budget_bytes;
        self.sheets
            .retain(|_, sheet| Arc::get_mut(sheet).is_none_or(|sheet| sheet.trim(over_budget)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_frame_left_unused_is_dropped_and_only_over_budget() {
        let mut textures = Textures::default();
        let mut draw = |sizes: &[f32], budget| {
            let sheet = textures.sheet(&Style::default(), false).unwrap();
            for &pixels in sizes {
                sheet.level([Detail::new(128, pixels, false); 2]);
            }
            drop(sheet);
            textures.trim(budget);
            textures
                .sheets
                .values()
                .map(|sheet| sheet.bytes())
                .sum::<usize>()
        };
        let one = draw(&[50.0], 0);
        let both = draw(&[40.0], usize::MAX);
        assert!(0 < one && one < both);
        assert_eq!(draw(&[40.0, 50.0], 0), both);
        assert_eq!(draw(&[50.0], 0), one);
        assert_eq!(draw(&[], 0), 0);
    }

    #[test]
    fn a_carried_image_is_kept_by_identity_while_it_is_drawn() {
        let mut textures = Textures::default();
        let [one, twin] = [(); 2].map(|()| {
            let mut style = Style::default();
            style.texture = Texture::Image(Image::new(1, 1, vec![9; 4]).unwrap());
            style
        });
        let mut frame = |style: &Style| {
            let sheet = Arc::downgrade(&textures.sheet(style, false).unwrap());
            textures.trim(usize::MAX);
            sheet
        };
        let first = frame(&one);
        assert!(frame(&one.clone()).ptr_eq(&first) && first.strong_count() == 1);
        assert!(!frame(&twin).ptr_eq(&first) && first.strong_count() == 0);
    }
}
