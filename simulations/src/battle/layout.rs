//! How `--map` and `--swap-sides` move the armies, and the listed units that stand on the ground with them.

use swarmlock::glam::Vec2;

use crate::scenario::{Scenario, Traits};
use crate::terrain::Regions;

pub(crate) struct Layout {
    /// `None` without a map, if no cell is open, or if nobody is placed.
    pub regions: Option<Regions>,
    /// With `--map`, where the middle goes.
    pub arena: Option<Vec2>,
    middle: Vec2,
    /// -1 for a half turn round the middle, or else 1.
    pub turn: f32,
}

impl Layout {
    pub fn of(scenario: &Scenario) -> Self {
        let (armies, up) = (scenario.mustered(), scenario.up);
        let anchors: Vec<&Traits> = if armies.is_empty() {
            scenario.units.iter().filter(|unit| unit.on_ground).map(|unit| &unit.traits).collect()
        } else {
            armies.iter().map(|army| &army.traits).collect()
        };
        let places = anchors.iter().filter_map(|traits| traits.position).map(|at| up.ground(at.in_world(up)));
        let (low, high) = bounds_of(places.filter(|place| place.is_finite()));
        let map = scenario.map.as_ref().filter(|_| !anchors.is_empty());
        let regions = map.and_then(|map| Regions::of(&map.terrain));
        Self {
            arena: regions.as_ref().filter(|_| scenario.overrides.map.is_some()).map(Regions::arena),
            regions,
            middle: low.midpoint(high),
            turn: if scenario.overrides.swap_sides && !armies.is_empty() { -1.0 } else { 1.0 },
        }
    }

    /// Where a place of the file now lies.
    pub fn moved(&self, place: Vec2) -> Vec2 {
        self.arena.unwrap_or(self.middle) + (place - self.middle) * self.turn
    }

    /// Where a listed unit stands. On a map that it was not placed for, that is ground which the armies can reach.
    pub fn site_for(&self, place: Vec2) -> Vec2 {
        match self.regions.as_ref().zip(self.arena) {
            Some((regions, _)) if place.is_finite() => regions.mainland_near(self.moved(place)),
            _ if self.turn < 0.0 => self.moved(place),
            _ => place,
        }
    }
}

pub(crate) fn bounds_of(points: impl Iterator<Item = Vec2>) -> (Vec2, Vec2) {
    points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)))
}
