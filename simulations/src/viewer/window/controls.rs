//! What keys and the mouse do.

use eframe::egui::{Context, InputState, Key, Response};
use swarmlock::glam::Vec2;

use super::field::Field;
use super::session::Session;

pub(super) const WATCHING: &str =
    "Click a unit to see why it picks what it does. Drag to pan, and scroll to zoom.";
pub(super) const PLAYING: &str =
    "W A S D: move.   Mouse: aim.   F or right click: lock.   Q, E: flick.   Click or 1 to 9: cast.";

const NUMBERS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub(super) fn read_keys(context: &Context, session: &mut Session, field: &mut Field) {
    if context.wants_keyboard_input() {
        return;
    }
    let input = context.input(InputState::clone);
    session.is_paused ^= input.key_pressed(Key::Space);
    if input.key_pressed(Key::Period) {
        session.is_paused = true;
        session.step();
    }
    if input.key_pressed(Key::Z) {
        field.lens = None;
    }
    if input.key_pressed(Key::T) || input.key_pressed(Key::Escape) && session.pilot.is_some() {
        session.toggle_pilot();
    } else if input.key_pressed(Key::Escape) {
        session.select(None);
    }

    let Some(pilot) = &mut session.pilot else { return };
    let held = |minus, plus| f32::from(input.key_down(plus)) - f32::from(input.key_down(minus));
    pilot.walk = Vec2::new(held(Key::A, Key::D), held(Key::W, Key::S));
    let flick = f32::from(input.key_pressed(Key::E)) - f32::from(input.key_pressed(Key::Q));
    let (lock, cast) = (input.key_pressed(Key::F), NUMBERS.iter().position(|key| input.key_pressed(*key)));
    command(session, lock, flick, cast);
}

pub(super) fn read_pointer(response: &Response, session: &mut Session, field: &mut Field) {
    let Some(lens) = &mut field.lens else { return };
    if let Some(point) = response.hover_pos() {
        let (scroll, pinch) = response.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        lens.zoom(point, pinch * libm::expf(scroll / 400.0));
    }
    if let Some(pilot) = &mut session.pilot {
        pilot.aim = response.hover_pos().map(|point| lens.to_ground(point)).or(pilot.aim);
        return command(session, response.secondary_clicked(), 0.0, response.clicked().then_some(0));
    }
    lens.centre -= Vec2::from(<[f32; 2]>::from(response.drag_delta())) / lens.scale;
    if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        session.select(field.unit_at(&session.simulation, point));
        response.ctx.request_repaint();
    }
}

fn command(session: &mut Session, lock: bool, flick: f32, cast: Option<usize>) {
    let Some(pilot) = session.pilot.as_mut().filter(|_| lock || flick != 0.0 || cast.is_some()) else {
        return;
    };
    if lock {
        pilot.press_lock(&mut session.simulation);
    }
    pilot.flick += flick;
    cast.into_iter().for_each(|number| pilot.cast(&mut session.simulation, number));
    session.settle();
}
