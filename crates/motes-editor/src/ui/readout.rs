//! The counts and timings in the corner.

use std::time::Duration;

use eframe::egui::{Align, Area, Color32, Grid, Layout, Rect, RichText, Ui, vec2};

use super::{MARGIN, backing};
use crate::Viewer;

/// Timings are means over this many seconds, so that they stand still long enough to be read.
const PERIOD: f32 = 0.5;
/// The most emitters that are listed.
const MOST_ROWS: usize = 16;

#[derive(Clone, Copy, Default)]
struct Tally {
    frames: u32,
    seconds: f32,
    stepping: Duration,
    drawing: Duration,
}

#[derive(Default)]
pub(super) struct Readout {
    running: Tally,
    shown: Tally,
}

impl Readout {
    /// Counts a frame that took `seconds`. A paused window draws only when something happens, so
    /// its frames say nothing.
    pub fn measure(&mut self, seconds: f32, drawing: Duration, viewer: &Viewer) {
        if viewer.player.is_paused {
            return;
        }
        self.running.frames += 1;
        self.running.drawing += drawing;
        self.running.seconds += seconds;
        self.running.stepping += viewer.player.step_time();
        if self.running.seconds >= PERIOD || self.shown.frames == 0 {
            self.shown = std::mem::take(&mut self.running);
        }
    }

    pub fn show(&self, ui: &Ui, area: Rect, viewer: &Viewer) {
        let corner = Area::new(ui.scope_id().with("readout")).interactable(false);
        let corner = corner.fixed_pos(area.min + vec2(MARGIN, MARGIN));
        // A long list is cut off, and does not climb over the toolbar.
        let corner = corner.constrain(false).fade_in(false);
        corner.show(ui.ctx(), |ui| {
            ui.visuals_mut().override_text_color = Some(Color32::LIGHT_GRAY);
            ui.spacing_mut().interact_size.y = 0.0;
            backing().show(ui, |ui| {
                counts(ui, viewer);
                ui.add_space(6.0);
                self.timings(ui, viewer);
            });
        });
    }

    fn timings(&self, ui: &mut Ui, viewer: &Viewer) {
        let (tally, instance) = (self.shown, viewer.player.instance());
        let mean = |sum: Duration| sum.as_secs_f32() * 1e3 / tally.frames.max(1) as f32;
        Grid::new("timings").show(ui, |ui| {
            row(ui, "time", [format!("{:8.3} s ", instance.age())]);
            row(ui, "step", [format!("{:8.3} ms", mean(tally.stepping))]);
            row(ui, "draw", [format!("{:8.3} ms", mean(tally.drawing))]);
            let frame = mean(Duration::from_secs_f32(tally.seconds));
            row(ui, "frame", [format!("{frame:8.3} ms")]);
            if instance.overruns() > 0 {
                row(ui, "overruns", [format!("{:8}   ", instance.overruns())]);
            }
        });
    }
}

fn counts(ui: &mut Ui, viewer: &Viewer) {
    let instance = viewer.player.instance();
    let emitters = instance.effect().emitters();
    let cells = |counts: motes::Counts| {
        [counts.alive as u64, counts.born, counts.dropped].map(|count| count.to_string())
    };
    Grid::new("counts").show(ui, |ui| {
        row(
            ui,
            "",
            ["alive", "born", "dropped"].map(|it| format!("{it:>8}")),
        );
        for name in emitters.iter().take(MOST_ROWS).map(|it| it.name()) {
            if let Ok(counts) = instance.emitter_counts(name) {
                row(ui, name, cells(counts));
            }
        }
        if emitters.len() > 1 {
            row(ui, "in all", cells(instance.counts()));
        }
    });
}

fn row<const N: usize>(ui: &mut Ui, name: &str, cells: [String; N]) {
    ui.label(name);
    for cell in cells {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(cell).monospace());
        });
    }
    ui.end_row();
}
