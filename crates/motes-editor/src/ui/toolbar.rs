//! The row of buttons, and their keys.

use eframe::egui::{Align, Button, Key, Layout, Modifiers, Ui};

use super::Interface;
use crate::Viewer;

/// Wide enough for either word, so that the buttons after it stay still.
const PLAY_WIDTH: f32 = 52.0;

impl Interface {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        ui.horizontal_centered(|ui| {
            transport(ui, viewer);
            ui.separator();
            if pressed(ui, Button::new("Reset camera"), Key::F) {
                viewer.reset_camera();
            }
            ui.checkbox(&mut self.blooms, "Bloom");
            ui.checkbox(&mut self.shows_counts, "Counts");
            ui.separator();
            backends(ui, viewer);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| hint(ui, viewer));
        });
    }
}

fn transport(ui: &mut Ui, viewer: &mut Viewer) {
    let word = match viewer.player.is_paused {
        true => "Play",
        false => "Pause",
    };
    let play = Button::new(word).min_size([PLAY_WIDTH, 0.0].into());
    viewer.player.is_paused ^= pressed(ui, play, Key::Space);
    if pressed(ui, Button::new("Step"), Key::S) {
        viewer.step();
    }
    if pressed(ui, Button::new("Restart"), Key::R) {
        viewer.restart();
    }
    ui.checkbox(&mut viewer.player.repeats, "Repeat")
        .on_hover_text("Start again when the effect has finished");
}

fn backends(ui: &mut Ui, viewer: &mut Viewer) {
    let on_gpu = viewer.is_on_gpu();
    let cpu = ui.add(Button::selectable(!on_gpu, "CPU"));
    let obstacle = viewer.gpu_obstacle();
    let gpu = ui
        .add_enabled(obstacle.is_none(), Button::selectable(on_gpu, "GPU"))
        .on_disabled_hover_text(obstacle.unwrap_or_default());
    if cpu.clicked() || gpu.clicked() {
        viewer.set_on_gpu(gpu.clicked());
    }
}

fn hint(ui: &mut Ui, viewer: &Viewer) {
    /// In a narrower space than this, in points, the words would run into the buttons.
    const WIDTH: f32 = 480.0;
    if ui.available_width() >= WIDTH {
        ui.label(match viewer.rig.is_flat() {
            true => "drag: pan  ·  scroll: zoom  ·  drag the ring: move the emitter",
            false => "drag: orbit  ·  right-drag: pan  ·  scroll: zoom  ·  drag the ring: move the emitter",
        });
    }
}

/// Adds a button, and says whether it or its key was pressed.
fn pressed(ui: &mut Ui, button: Button, key: Key) -> bool {
    // The key is taken first, or Space would also press whatever has the focus.
    let by_key = ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let response = ui.add(button).on_hover_text(format!("Key: {}", key.name()));
    by_key || response.clicked()
}
