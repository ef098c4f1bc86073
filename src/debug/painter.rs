use glam::{Vec2, Vec3};

use super::canvas::{Canvas, Drawing, Layer};
use crate::space::{Up, sin_cos_degrees};

/// The most that one line of a curve spans.
const STEP_DEGREES: f32 = 5.0;

/// Draws on the layers that are shown, and drops whatever is not finite.
pub(super) struct Painter<'a> {
    pub canvas: &'a mut dyn Canvas,
    pub drawing: Drawing<'a>,
    pub up: Up,
}

impl Painter<'_> {
    pub fn line(&mut self, from: Vec3, to: Vec3, layer: Layer) {
        if self.drawing.shows(layer) && from.is_finite() && to.is_finite() {
            self.canvas.line(from, to, layer);
        }
    }

    pub fn text(&mut self, at: Vec3, text: &str, layer: Layer) {
        if self.drawing.shows(layer) && at.is_finite() {
            self.canvas.text(at, text, layer);
        }
    }

    pub fn reaches(&self, point: Vec3) -> bool {
        self.touches(point, point)
    }

    pub fn touches(&self, min: Vec3, max: Vec3) -> bool {
        let (low, high) = self.drawing.region;
        self.up.ground(min).cmple(high).all() && self.up.ground(max).cmpge(low).all()
    }

    pub fn outline(&mut self, corners: [Vec3; 4], layer: Layer) {
        (0..4).for_each(|at| self.line(corners[at], corners[(at + 1) % 4], layer));
    }

    /// A box along the world's axes; a rectangle if it has no height.
    pub fn cuboid(&mut self, min: Vec3, max: Vec3, layer: Layer) {
        let (up, low, high) = (self.up, self.up.ground(min), self.up.ground(max));
        let corners = [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)];
        let [floor, roof] = [min, max].map(|level| corners.map(|corner| up.point(corner, up.height(level))));
        self.outline(floor, layer);
        if floor != roof {
            self.outline(roof, layer);
            (0..4).for_each(|at| self.line(floor[at], roof[at], layer));
        }
    }

    pub fn circle(&mut self, centre: Vec3, radius: f32, layer: Layer) {
        if radius > 0.0 {
            self.arc(centre, Vec3::X * radius, 180.0, layer);
        }
    }

    /// The slice of a level circle that is within `half_degrees` of a direction.
    pub fn sector(&mut self, apex: Vec3, direction: Vec3, radius: f32, half_degrees: f32, layer: Layer) {
        let Some(ahead) = self.up.flatten(direction).try_normalize() else { return };
        if half_degrees < 180.0 {
            self.arc(apex, ahead * radius, half_degrees, layer);
            for degrees in [-half_degrees, half_degrees] {
                self.line(apex, apex + self.turned(ahead * radius, degrees), layer);
            }
        }
    }

    pub fn cross(&mut self, centre: Vec3, size: f32, layer: Layer) {
        for arm in [[size, size], [size, -size]].map(|arm| self.up.point(arm, 0.0)) {
            self.line(centre - arm, centre + arm, layer);
        }
    }

    pub fn diamond(&mut self, centre: Vec3, size: f32, layer: Layer) {
        let arms = [[size, 0.0], [0.0, size], [-size, 0.0], [0.0, -size]];
        self.outline(arms.map(|arm| centre + self.up.point(arm, 0.0)), layer);
    }

    fn arc(&mut self, centre: Vec3, middle: Vec3, half_degrees: f32, layer: Layer) {
        if !self.drawing.shows(layer) {
            return;
        }
        let steps = (2.0 * half_degrees / STEP_DEGREES).ceil();
        let mut from = centre + self.turned(middle, -half_degrees);
        for step in 1..=steps as u32 {
            let to = centre + self.turned(middle, half_degrees * (2.0 * step as f32 / steps - 1.0));
            self.line(std::mem::replace(&mut from, to), to, layer);
        }
    }

    fn turned(&self, level: Vec3, degrees: f32) -> Vec3 {
        let (sin, cos) = sin_cos_degrees(degrees);
        level * cos + self.up.unit().cross(level) * sin
    }
}
