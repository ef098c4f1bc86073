//! Counts the crowd around a target.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::Vec3;

use crate::index::table::Table;
use crate::rules::relation::{Diplomacy, Sides, Teams};
use crate::scoring::scene::SplashQuery;
use crate::space::range::{Body, Metric};

const COUNT_BITS: u32 = 10;

/// The enemies and the friends around a row. `for_each_near` visits at least the rows of some sides in a box.
pub(super) fn count(
    table: &Table,
    diplomacy: &Diplomacy,
    SplashQuery { side, teams, flat, radius }: SplashQuery,
    row: u32,
    for_each_near: impl FnOnce([Vec3; 2], Sides, &mut dyn FnMut(u32)),
) -> [u64; 2] {
    let (enemies, friends) = (diplomacy.wanted(side, teams), diplomacy.wanted(side, Teams::Friends));
    let (centre, metric) = (table.rows[row as usize].position, Metric { flat, edge_to_edge: false });
    let mut counts = [0; 2];
    for_each_near(metric.box_around(centre, radius), enemies.union(friends), &mut |row| {
        let unit = table.unit(row);
        let distance = metric.distance(unit.row.position - centre, &Body::POINT, &Body::POINT);
        if unit.row.is_target() && unit.is_seen_by(side) && distance <= radius {
            let is_enemy = enemies.contains(unit.row.side());
            counts[0] += u64::from(is_enemy);
            counts[1] += u64::from(!is_enemy && friends.contains(unit.row.side()));
        }
    });
    counts
}

/// A number of 44 bits that no other query has.
pub(super) fn question(query: SplashQuery) -> u64 {
    u64::from(query.radius.to_bits()) << 12
        | (query.side.index() as u64) << 4
        | (query.teams as u64) << 1
        | u64::from(query.flat.is_some())
}

/// The last counts made around each row. A whole battery asks the same question of the same target, so each
/// word holds the question too; threads may race, but only ever store true answers.
#[derive(Debug, Default)]
pub(super) struct SplashCache(Vec<AtomicU64>);

impl SplashCache {
    pub fn reset(&mut self, rows: usize) {
        self.0.clear();
        self.0.resize_with(rows, || AtomicU64::new(u64::MAX));
    }

    pub fn get_or_count(&self, query: SplashQuery, row: u32, count: impl FnOnce() -> [u64; 2]) -> [u64; 2] {
        let Some(cached) = self.0.get(row as usize) else { return count() };
        let (question, word) = (question(query), cached.load(Relaxed));
        if word >> (2 * COUNT_BITS) == question {
            return [word >> COUNT_BITS, word].map(|count| count % (1 << COUNT_BITS));
        }
        let [enemies, friends] = count();
        if (enemies | friends) >> COUNT_BITS == 0 {
            cached.store((question << COUNT_BITS | enemies) << COUNT_BITS | friends, Relaxed);
        }
        [enemies, friends]
    }
}
