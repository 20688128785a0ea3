//! Errors and warnings, along the bottom of the picture.

use eframe::egui::{Align2, Area, Color32, Rect, RichText, ScrollArea, Ui, vec2};

use super::{MARGIN, backing};
use crate::Viewer;

const RED: Color32 = Color32::from_rgb(255, 120, 110);
const YELLOW: Color32 = Color32::from_rgb(240, 200, 90);
/// The most of the picture's height that one message hides.
const MOST_HIDDEN: f32 = 0.4;

pub(super) fn show(ui: &Ui, area: Rect, viewer: &mut Viewer) {
    let effect = viewer.player.instance().effect().clone();
    let warnings = effect.warnings();
    if viewer.load_error().is_none() && viewer.notice().is_none() && warnings.is_empty() {
        return;
    }
    let corner = Area::new(ui.scope_id().with("messages")).pivot(Align2::LEFT_BOTTOM);
    let corner = corner.fixed_pos(area.left_bottom() + vec2(MARGIN, -MARGIN));
    corner.fade_in(false).show(ui.ctx(), |ui| {
        ui.set_max_width((area.width() - 2.0 * MARGIN).max(0.0));
        if let Some(notice) = viewer.notice().map(str::to_owned) {
            backing().show(ui, |ui| {
                ui.colored_label(RED, notice);
                if ui.button("Dismiss").clicked() {
                    viewer.dismiss_notice();
                }
            });
        }
        if let Some(error) = viewer.load_error() {
            backing().show(ui, |ui| {
                ui.colored_label(RED, "The last good effect is still running.");
                listing(ui, area, error);
            });
        } else if !warnings.is_empty() {
            backing().show(ui, |ui| {
                let heading = RichText::new(format!("Warnings: {}", warnings.len())).color(YELLOW);
                let texts = Vec::from_iter(warnings.iter().map(ToString::to_string));
                ui.collapsing(heading, |ui| listing(ui, area, &texts.join("\n\n")));
            });
        }
    });
}

fn listing(ui: &mut Ui, area: Rect, text: &str) {
    let height = area.height() * MOST_HIDDEN;
    let scroll = ScrollArea::both().max_height(height);
    scroll.min_scrolled_height(height).show(ui, |ui| {
        let text = RichText::new(text).monospace().color(Color32::LIGHT_GRAY);
        // A wrapped line would part from the carets under it.
        ui.add(eframe::egui::Label::new(text).extend());
    });
}
