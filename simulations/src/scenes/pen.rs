//! Where a unit may go, and how it walks there.

use swarmlock::glam::Vec2;

use super::TICK;
use crate::random::Random;

/// A rectangle of ground. It may be as thin as a line or a point.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    low: Vec2,
    high: Vec2,
}

impl Pen {
    pub fn new(low: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let low = low.into();
        Self { low, high: low + size.into() }
    }

    pub fn area(&self) -> f32 {
        (self.high - self.low).element_product()
    }

    pub fn random_point(&self, random: &mut Random) -> Vec2 {
        self.low + (self.high - self.low) * random.point()
    }
}

/// Component: a straight walk that bounces off the sides of a pen.
pub(super) struct Walk {
    pub heading: Vec2,
    stride: f32,
    pen: Pen,
}

impl Walk {
    /// In any direction, at 3 to 6 units a second.
    pub fn random(pen: Pen, random: &mut Random) -> Self {
        // Drawn from a disc, since a square would favour the diagonals.
        let heading = loop {
            let point = random.point() * 2.0 - 1.0;
            if (0.01..=1.0).contains(&point.length_squared()) {
                break point / point.length();
            }
        };
        Self { heading, stride: (3.0 + 3.0 * random.fraction()) * TICK.as_secs_f32(), pen }
    }

    /// Where one tick's walk ends.
    pub fn step(&mut self, from: Vec2) -> Vec2 {
        let Pen { low, high } = self.pen;
        let ahead = from + self.heading * self.stride;
        let leaves = ahead.cmplt(low) | ahead.cmpgt(high);
        self.heading = Vec2::select(leaves, -self.heading, self.heading);
        (from + self.heading * self.stride).clamp(low, high)
    }
}
