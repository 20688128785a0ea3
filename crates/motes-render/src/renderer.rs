use std::fmt;
use std::sync::{Arc, Mutex};

use motes_core::{Batch, Camera, Jobs};
use motes_simd::{MAX_WIDTH, Simd};

use crate::bloom::Bloom;
use crate::canvas::{Canvas, TILE_ROWS};
use crate::chunk::{Chunk, Prepare};
use crate::draw::{Content, Draw, Scene};
use crate::paint::Light;
use crate::raster::Rasterize;
use crate::solids::{self, Tile};
use crate::texture::{CACHE_BYTES, Textures};
use crate::triangles::Samples;
use crate::view::View;
use crate::workers::Workers;
use crate::{Error, Frame, Image, Settings};

/// Particles are prepared and drawn this many chunks at a time, so that memory does not grow with
/// their number.
const CHUNKS_PER_ROUND: usize = 32;

/// Draws batches into frames. Keep one for a whole animation: it reuses its buffers and mip-maps.
pub struct Renderer {
    textures: Textures,
    chunks: Vec<Chunk>,
    depth: Vec<f32>,
    solids: Vec<f32>,
    spare_samples: Mutex<Vec<Samples>>,
    bloom: Bloom,
    frame: Frame,
}

impl Renderer {
    /// A renderer that has the built-in textures, and works on the calling thread.
    pub fn new() -> Self {
        Self {
            textures: Textures::default(),
            chunks: (0..CHUNKS_PER_ROUND).map(|_| Chunk::default()).collect(),
            depth: Vec::new(),
            solids: Vec::new(),
            spare_samples: Mutex::default(),
            bloom: Bloom::default(),
            frame: Frame {
                canvas: Canvas::default(),
                workers: Workers::default(),
            },
        }
    }

    /// Gives the texels of the [`Texture::Asset`](motes_core::Texture::Asset) called `name`, in
    /// place of any given before.
    pub fn add_texture(&mut self, name: &str, image: &Image) {
        self.textures.add(name.into(), image);
    }

    /// Spreads the work over threads. The pixels do not depend on how many there are.
    pub fn set_jobs(&mut self, jobs: Arc<dyn Jobs>) {
        self.frame.workers.jobs = jobs;
    }

    /// Picks the level of SIMD. The pixels do not depend on it.
    #[doc(hidden)]
    pub fn set_simd(&mut self, simd: Simd) {
        self.frame.workers.simd = simd;
    }

    /// Draws `batches` in order, as `camera` sees them. The camera's view fills the frame, so give
    /// it the frame's aspect. Particles whose geometry is not finite are left out.
    ///
    /// # Errors
    /// If a batch uses a texture that was not added, if the lengths of its parts do not fit
    /// together, or if the camera, the settings or a style is invalid.
    pub fn render<'a>(
        &mut self,
        batches: impl IntoIterator<Item = Batch<'a>>,
        camera: &Camera,
        settings: &Settings,
    ) -> Result<&Frame, Error> {
        self.draw(&mut batches.into_iter(), camera, settings, None)
    }

    /// As [`render`](Self::render), in a scene that hides the particles behind it, and into which
    /// [`soft`](motes_core::Style::soft) ones fade.
    ///
    /// `depth` has the scene's [`Camera::depth`] at each pixel, with the top row first, and
    /// infinity where there is nothing.
    ///
    /// # Errors
    /// As for `render`, and if `depth` has the wrong length.
    pub fn render_with_depth<'a>(
        &mut self,
        batches: impl IntoIterator<Item = Batch<'a>>,
        camera: &Camera,
        settings: &Settings,
        depth: &[f32],
    ) -> Result<&Frame, Error> {
        self.draw(&mut batches.into_iter(), camera, settings, Some(depth))
    }

    fn draw<'a>(
        &mut self,
        batches: &mut dyn Iterator<Item = Batch<'a>>,
        camera: &Camera,
        settings: &Settings,
        depth: Option<&[f32]>,
    ) -> Result<&Frame, Error> {
        settings.check()?;
        let view = View::new(camera, settings.size)?;
        if let Some(depth) = depth {
            let (expected, found) = ((settings.size[0] * settings.size[1]) as usize, depth.len());
            if found != expected {
                return Err(Error::DepthSize { expected, found });
            }
            self.depth.clear();
            self.depth.extend(depth.iter().chain(&[0.0; MAX_WIDTH]));
        }
        let Frame { canvas, workers } = &mut self.frame;
        canvas.reset(settings, workers);
        let format = canvas.format;

        self.textures.trim(CACHE_BYTES);
        let (mut draws, mut total) = (Vec::new(), 0);
        for batch in batches {
            if let Some(content) = Content::new(&batch)? {
                let first = total;
                total += content.work();
                draws.push(Draw {
                    style: batch.style,
                    content,
                    sheet: self.textures.sheet(batch.style, format.srgb)?,
                    first,
                });
            }
        }
        let has_solids = draws.iter().any(Draw::writes_depth);
        match has_solids {
            true => solids::reset(&mut self.solids, &format, depth),
            false => self.solids.clear(),
        }

        let scene = &Scene {
            draws: &draws,
            view,
            light: Light::new(settings, camera),
            format,
            depth: depth.map(|_| self.depth.as_slice()),
            hides: has_solids || depth.is_some(),
        };
        for first in (0..total).step_by(CHUNKS_PER_ROUND * Chunk::WORK) {
            let starts = (first..total).step_by(Chunk::WORK);
            let chunks = &mut self.chunks[..starts.len().min(CHUNKS_PER_ROUND)];
            workers.run(chunks.iter_mut().zip(starts).map(|(chunk, start)| Prepare {
                scene,
                work: start..start + Chunk::WORK,
                chunk,
            }));
            let (chunks, tiles) = (&*chunks, canvas.tiles_mut().enumerate());
            let mut solids = self.solids.chunks_mut(TILE_ROWS * format.row_len());
            workers.run(tiles.map(|(index, colors)| Rasterize {
                scene,
                chunks,
                index,
                tile: Tile {
                    colors,
                    solids: solids.next(),
                },
                spare_samples: &self.spare_samples,
            }));
            self.chunks.iter_mut().for_each(Chunk::trim);
        }
        if settings.bloom > 0.0 && !format.srgb && total > 0 {
            self.bloom.apply(canvas, settings.bloom, workers);
        }
        Ok(&self.frame)
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
