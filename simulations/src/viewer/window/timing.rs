//! The plot of the update time.

use std::time::Duration;

use eframe::egui::{Align2, Color32, FontId, Sense, Stroke, Ui, pos2, vec2};

use super::session::{HISTORY, Session};

const LINE: Color32 = Color32::from_rgb(110, 200, 255);

/// `frame_seconds` is the work of the last frame, with its ticks.
pub(super) fn show(ui: &mut Ui, session: &Session, frame_seconds: Option<f32>) {
    let milliseconds = |time: &Duration| time.as_secs_f32() * 1e3;
    let times: Vec<_> = session.update_times.iter().map(milliseconds).collect();
    let mut sorted = times.clone();
    sorted.sort_unstable_by(f32::total_cmp);
    let (median, longest) = (sorted[sorted.len() / 2], sorted[sorted.len() - 1].max(1e-3));
    ui.add_space(4.0);
    ui.label(format!(
        "Targeting update: median {median:.2} ms.   Searches: {}.   Frame: {:.1} ms.",
        session.simulation.targeting().counters().selectors_searched,
        frame_seconds.unwrap_or(0.0) * 1e3,
    ));

    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 56.0), Sense::hover());
    let plot = response.rect.shrink(3.0);
    painter.rect_filled(response.rect, 2.0, ui.visuals().extreme_bg_color);
    let point = |(at, time): (usize, &f32)| {
        let age = (times.len() - 1 - at) as f32 / (HISTORY - 1) as f32;
        pos2(plot.right() - age * plot.width(), plot.bottom() - time / longest * plot.height())
    };
    painter.line(times.iter().enumerate().map(point).collect(), Stroke::new(1.0, LINE));
    let (font, color) = (FontId::proportional(10.0), ui.visuals().text_color());
    painter.text(plot.left_top(), Align2::LEFT_TOP, format!("{longest:.2} ms"), font.clone(), color);
    painter.text(plot.left_bottom(), Align2::LEFT_BOTTOM, format!("0, {HISTORY} ticks ago"), font, color);
}
