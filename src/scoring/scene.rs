//! All that the judge may read, and the questions that it passes to whoever owns the entities.

use glam::Vec3;

use super::{BlockerFinder, SplashCounter};
use crate::base::Name;
use crate::index::Table;
use crate::rules::{Diplomacy, Verdict};
use crate::space::{LANES, SightEnd, SightGrid, Up};

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub up: Up,
    pub table: &'a Table,
    pub diplomacy: &'a Diplomacy,
    pub grid: Option<&'a SightGrid>,
    pub host: &'a dyn Host,
    pub splash: &'a dyn SplashCounter,
    pub blockers: &'a dyn BlockerFinder,
    /// Whether the table's [ratings](crate::rules::value_columns::RATINGS) hold, which they do only within an update.
    pub has_target_ratings: bool,
}

/// Who asks: a row, or [`NONE`](crate::index::row::NONE) in a query, and where it measures from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Asker {
    pub row: u32,
    pub origin: Vec3,
}

/// The game's side of a search. The defaults are those of a game with no rules of its own.
pub(crate) trait Host: Sync {
    fn is_blocked(&self, asker: Asker, target: u32, from: &SightEnd, to: &SightEnd, channel: u32) -> bool;

    fn for_each_earlier_attacker(&self, _selector: u32, _slot: u8, _visit: &mut dyn FnMut(u32)) {}

    fn custom_rating(&self, _policy: Name, _asker: Asker, _target: u32, _distance: f32) -> f32 {
        1.0
    }

    /// At most eight targets.
    fn custom_ratings(
        &self,
        _policy: Name,
        _asker: Asker,
        _targets: &[u32],
        _distances: &[f32],
        ratings: &mut [f32],
    ) {
        ratings.fill(1.0);
    }

    /// For these lanes: the most, from 0 to 1, that anything at each distance or more is rated.
    fn custom_bounds(&self, _policy: Name, _min_distances: [f32; LANES], _lanes: u8) -> [f32; LANES] {
        [1.0; LANES]
    }

    fn custom_veto(&self, _policy: Name, _asker: Asker, _target: u32, _distance: f32) -> bool {
        false
    }

    fn custom_gate(&self, _gate: Name, _asker: Asker, _target: u32) -> Verdict {
        Verdict::Allow
    }
}
