//! The widgets. They show a [`Viewer`] and pass it the user's wishes.

mod messages;
mod readout;
mod toolbar;
mod viewport;

use std::time::Instant;

use eframe::egui::{CentralPanel, Color32, Frame, Panel, TextureId, Ui};

use crate::{Result, Viewer};
use readout::Readout;
use viewport::Viewport;

/// In points.
pub(crate) const TOOLBAR_HEIGHT: f32 = 32.0;
/// The space between the edge of the viewport and what lies over it, in points.
const MARGIN: f32 = 10.0;

/// What a picture of the effect is to be like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    /// The width and height in pixels, each at least 1.
    pub size: [u32; 2],
    /// Whether it has the bloom that the effect asks for.
    pub blooms: bool,
}

/// The window's widgets.
pub struct Interface {
    blooms: bool,
    shows_counts: bool,
    viewport: Viewport,
    readout: Readout,
}

impl Default for Interface {
    fn default() -> Self {
        Self {
            blooms: true,
            shows_counts: true,
            viewport: Viewport::default(),
            readout: Readout::default(),
        }
    }
}

impl Interface {
    /// Shows one frame. `paint` draws the effect, and gives the texture that holds it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        viewer: &mut Viewer,
        paint: impl FnOnce(&mut Viewer, Shot) -> Result<TextureId>,
    ) {
        let toolbar = Panel::top("toolbar").exact_size(TOOLBAR_HEIGHT);
        toolbar.show(ui, |ui| self.toolbar(ui, viewer));
        CentralPanel::no_frame().show(ui, |ui| {
            let area = ui.max_rect();
            self.viewport.steer(ui, viewer);
            let seconds = ui.input(|input| input.stable_dt);
            viewer.update(seconds);

            let began = Instant::now();
            match paint(viewer, viewport::shot(ui, self.blooms)) {
                Ok(texture) => self.viewport.show(ui, viewer, texture),
                Err(message) => viewer.note(Err(message)),
            }
            self.readout.measure(seconds, began.elapsed(), viewer);
            if self.shows_counts {
                self.readout.show(ui, area, viewer);
            }
            messages::show(ui, area, viewer);
        });
        if !viewer.player.is_paused {
            ui.ctx().request_repaint();
        }
    }
}

/// The ground of what lies over the picture.
fn backing() -> Frame {
    let frame = Frame::NONE.fill(Color32::from_black_alpha(215));
    frame.inner_margin(8).corner_radius(4)
}
