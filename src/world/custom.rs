//! The traits through which a game adds rules of its own.
//!
//! All are called from any thread and in no fixed order, so they must be pure. Games implement them, so a method
//! that is added needs a default, and must keep the trait usable as `dyn`.

use glam::Vec3;
use hecs::Entity;

use super::view::View;
use crate::rules::gate::Verdict;

/// A selection policy of the game's own, shared by all selectors.
///
/// Register it with [`Targeting::add_custom_policy`](crate::Targeting::add_custom_policy), and use it through
/// [`Custom`](crate::Custom). It must be pure: it is asked from any thread, maybe twice, and only about
/// candidates that could still win.
pub trait CustomPolicy: Send + Sync + 'static {
    /// From 0 to 1. Other values are clamped, and NaN is 0. A policy that only vetoes returns 1.
    fn rate(&self, pair: &Pair, view: &View<'_>) -> f32;

    /// Whether to rule the target out. Asked of the best candidates first, and not between scans.
    fn vetoes(&self, pair: &Pair, view: &View<'_>) -> bool {
        let _ = (pair, view);
        false
    }

    /// Rates several targets of one selector. Override it for speed; it must agree with [`rate`](Self::rate).
    fn rate_batch(&self, batch: &Batch<'_>, view: &View<'_>, ratings: &mut [f32]) {
        for (index, rating) in ratings.iter_mut().enumerate() {
            *rating = self.rate(&batch.pair(index), view);
        }
    }
}

/// A selector and one of its candidates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The selector; `None` in a query made for no entity.
    pub source: Option<Entity>,
    /// Where ranges are measured from.
    pub origin: Vec3,
    /// The candidate.
    pub target: Entity,
    /// The candidate's position.
    pub position: Vec3,
    /// By the profile's range rule.
    pub distance: f32,
}

/// A selector and some of its candidates, as slices of one length.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The selector; `None` in a query made for no entity.
    pub source: Option<Entity>,
    /// Where ranges are measured from.
    pub origin: Vec3,
    /// The candidates.
    pub targets: &'a [Entity],
    /// Their positions.
    pub positions: &'a [Vec3],
    /// Their distances, by the profile's range rule.
    pub distances: &'a [f32],
}

impl Batch<'_> {
    pub(crate) fn pair(&self, index: usize) -> Pair {
        let (target, position, distance) =
            (self.targets[index], self.positions[index], self.distances[index]);
        Pair { source: self.source, origin: self.origin, target, position, distance }
    }
}

/// An ability policy of the game's own. It must be deterministic.
pub trait CustomGate: Send + Sync + 'static {
    /// Whether `source` may use the ability on `target`.
    fn check(&self, source: Entity, target: Entity, view: &View<'_>) -> Verdict;
}

/// The game's own test of sight, such as a physics ray cast. It must be pure.
pub trait Occluder: Sync {
    /// Whether something stands between the two ends of `ray`.
    fn blocks(&self, ray: &Ray, view: &View<'_>) -> bool;
}

/// A line of sight to test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The eyes or the camera.
    pub from: Vec3,
    /// The aim point.
    pub to: Vec3,
    /// The policy's channel, 0 by default, to choose collision layers by.
    pub channel: u32,
    /// Who looks, so that its own collider can be ignored.
    pub source: Option<Entity>,
    /// Who is looked at, likewise.
    pub target: Option<Entity>,
}
