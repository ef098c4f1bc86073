//! The buttons, sliders and text round the field.

use eframe::egui::{Label, RichText, ScrollArea, Slider, SliderClamping, TextStyle, Ui};
use swarmlock::{Layer, Selector};

use super::controls::{PLAYING, WATCHING};
use super::field::{Field, color32};
use super::session::{Notice, Session};
use crate::input::Plain;

pub(super) fn bar(ui: &mut Ui, session: &mut Session, field: &mut Field) {
    ui.horizontal_wrapped(|ui| {
        session.is_paused ^= ui.selectable_label(session.is_paused, "Pause (Space)").clicked();
        if ui.button("Step (.)").clicked() {
            session.is_paused = true;
            session.step();
        }
        if ui.button("Restart").clicked() {
            session.restart();
        }
        if ui.button("Fit (Z)").clicked() {
            field.lens = None;
        }
        ui.add(Slider::new(&mut session.speed, 0.1..=10.0).logarithmic(true).max_decimals(1).text("speed"));
        ui.separator();
        ui.label("For all in view:");
        layer_boxes(ui, &mut field.view_layers);
        ui.separator();
        ui.monospace(format!(
            "tick {}   units {}",
            session.simulation.tick(),
            session.simulation.world().len()
        ));
    });
}

pub(super) fn notice(ui: &mut Ui, notice: &Notice) {
    let (text, color) = match notice {
        Notice::Done(text) => (text, ui.visuals().text_color()),
        Notice::Refused(text) => (text, color32(Layer::Rejections.color())),
    };
    ScrollArea::vertical()
        .max_height(120.0)
        .show(ui, |ui| ui.label(RichText::new(text).monospace().color(color)));
}

pub(super) fn selection(ui: &mut Ui, session: &mut Session, field: &mut Field) {
    let Some((unit, slot)) = session.selected() else {
        ui.label(WATCHING);
        return;
    };
    let name = Plain(&session.simulation.name(unit).unwrap_or_default()).to_string();
    let slots =
        session.simulation.world().get::<&Selector>(unit).map_or(0, |selector| selector.slots().count());
    ui.horizontal_wrapped(|ui| {
        ui.heading(name);
        for other in (0..slots).filter(|_| slots > 1) {
            if ui.selectable_label(other == slot, format!("weapon {other}")).clicked() {
                session.select_slot(other);
            }
        }
        if slots > 0
            && ui.button(if session.pilot.is_some() { "Hand back (T)" } else { "Take over (T)" }).clicked()
        {
            session.toggle_pilot();
        }
        session.pilot.iter_mut().for_each(|pilot| _ = ui.checkbox(&mut pilot.cannot_die, "cannot die"));
    });
    if slots == 0 {
        let exists = session.simulation.world().contains(unit);
        ui.label(if exists {
            "It has no profile, and picks nothing."
        } else {
            "It is gone. Click another unit."
        });
        return;
    }
    playing(ui, session);
    ui.horizontal_wrapped(|ui| layer_boxes(ui, &mut field.unit_layers));
    ui.separator();
    weights(ui, session);
    ui.separator();
    explanation(ui, session);
}

fn layer_boxes(ui: &mut Ui, layers: &mut [(Layer, bool)]) {
    for (layer, is_shown) in layers {
        ui.checkbox(is_shown, layer.to_string().replace('_', " "));
    }
}

fn playing(ui: &mut Ui, session: &Session) {
    let Some(pilot) = &session.pilot else { return };
    ui.label(PLAYING);
    let abilities = pilot.abilities(&session.simulation).into_iter().zip(1..);
    let abilities: Vec<_> = abilities.map(|(name, key)| format!("{key}: {}", Plain(&name))).collect();
    let lock = pilot.lock(&session.simulation).and_then(|target| session.simulation.name(target));
    ui.label(format!("Lock: {}.   {}", Plain(lock.as_deref().unwrap_or("none")), abilities.join("   ")));
    ui.colored_label(color32(Layer::Locks.color()), Plain(&pilot.news).to_string());
}

fn weights(ui: &mut Ui, session: &mut Session) {
    let Some((name, profile)) = session.profile() else { return };
    let (name, policies) = (Plain(name).to_string(), profile.policies().to_vec());
    ui.horizontal(|ui| {
        let what = if policies.is_empty() { "has no policies, so the nearest wins" } else { "weighs" };
        ui.strong(format!("Profile `{name}` {what}"));
        if let Some(toml) = ui.button("Copy as TOML").clicked().then(|| session.profile_toml()).flatten() {
            ui.ctx().copy_text(toml);
            session.notice = Some(Notice::Done(format!("Copied `{name}` to the clipboard.")));
        }
    });
    ui.spacing_mut().slider_width = 220.0;
    ScrollArea::vertical().id_salt("weights").max_height(180.0).show(ui, |ui| {
        for (at, policy) in policies.iter().enumerate() {
            let mut weight = policy.weight();
            // A heavier weight can be typed in.
            let slider = Slider::new(&mut weight, 0.0..=10.0).clamping(SliderClamping::Never);
            if ui.add(slider.text(Plain(&policy.to_string()).to_string())).changed() {
                session.set_weight(at, weight);
            }
        }
    });
}

fn explanation(ui: &mut Ui, session: &mut Session) {
    let Some(table) = session.explanation() else { return };
    let lines: Vec<_> = table.lines().collect();
    ui.style_mut().text_styles.entry(TextStyle::Monospace).and_modify(|font| font.size = 11.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    let height = ui.text_style_height(&TextStyle::Monospace);
    ScrollArea::both().auto_shrink(false).show_rows(ui, height, lines.len(), |ui, shown| {
        for line in &lines[shown] {
            let color = match line {
                _ if line.starts_with('*') => color32(Layer::Targets.color()),
                _ if line.contains("  rejected by ") => color32(Layer::Rejections.color()),
                _ => ui.visuals().strong_text_color(),
            };
            ui.add(Label::new(RichText::new(*line).monospace().color(color)).extend());
        }
    });
}
