use std::fmt;
use std::sync::{Arc, Mutex};

use motes_core::{Batch, Camera, Jobs};
use motes_simd::{MAX_WIDTH, Simd};

use crate::bloom::Bloom;
use crate::canvas::Canvas;
use crate::chunk::{Chunk, Prepare};
use crate::draw::{Content, Draw, Scene};
use crate::paint::Light;
use crate::raster::Rasterize;
use crate::texture::{CACHE_BYTES, Textures};
use crate::triangles::Brush;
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
    spare_brushes: Mutex<Vec<Brush>>,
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
            spare_brushes: Mutex::default(),
            frame: Frame {
                canvas: Canvas::default(),
                bloom: Bloom::default(),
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
        let Frame {
            canvas,
            bloom,
            workers,
        } = &mut self.frame;
        canvas.lay_out(settings);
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
            true => self.solids.resize(format.row_len() * format.height, 0.0),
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
        // With nothing to draw, one round still clears the canvas.
        for first in (0..total.max(1)).step_by(CHUNKS_PER_ROUND * Chunk::WORK) {
            let starts = (first..total).step_by(Chunk::WORK);
            let chunks = &mut self.chunks[..starts.len().min(CHUNKS_PER_ROUND)];
            workers.run(chunks.iter_mut().zip(starts).map(|(chunk, start)| Prepare {
                scene,
                work: start..start + Chunk::WORK,
                chunk,
            }));
            let (chunks, tiles) = (&*chunks, canvas.tiles(&mut self.solids));
            workers.run(tiles.map(|tile| Rasterize {
                scene,
                chunks,
                tile,
                clears: first == 0,
                spare_brushes: &self.spare_brushes,
            }));
            self.chunks.iter_mut().for_each(Chunk::trim);
        }
        let glows = !format.srgb && total > 0;
        bloom.gather(canvas, if glows { settings.bloom } else { 0.0 }, workers);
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
