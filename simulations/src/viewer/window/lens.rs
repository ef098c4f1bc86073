//! Between the ground and the window.

use eframe::egui::{Pos2, Rect};
use swarmlock::glam::Vec2;

#[derive(Clone, Copy)]
pub(super) struct Lens {
    /// The part of the window that shows the ground.
    pub screen: Rect,
    /// The place in the middle of it.
    pub centre: Vec2,
    /// Points of the window to one world unit.
    pub scale: f32,
}

impl Lens {
    const SCALES: (f32, f32) = (1e-4, 1e4);

    /// Shows a rectangle of the ground, with a margin.
    pub fn fitted(screen: Rect, low: Vec2, high: Vec2) -> Self {
        let scale = (Vec2::new(screen.width(), screen.height()) / (high - low)).min_element() / 1.1;
        Self { screen, centre: low / 2.0 + high / 2.0, scale: scale.max(Self::SCALES.0).min(Self::SCALES.1) }
    }

    pub fn to_screen(self, place: Vec2) -> Pos2 {
        let offset = (place - self.centre) * self.scale;
        self.screen.center() + offset.to_array().into()
    }

    pub fn to_ground(self, point: Pos2) -> Vec2 {
        self.centre + Vec2::from(<[f32; 2]>::from(point - self.screen.center())) / self.scale
    }

    /// Keeps the ground under `point` where it is.
    pub fn zoom(&mut self, point: Pos2, factor: f32) {
        let held = self.to_ground(point);
        self.scale = (self.scale * factor).clamp(Self::SCALES.0, Self::SCALES.1);
        self.centre += held - self.to_ground(point);
    }
}
