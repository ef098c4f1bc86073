//! Rates a target by the crowd around it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::measure::Candidate;
use super::rating;
use super::seeker::Seeker;
use super::table::Standing;
use crate::rules::relation::Teams;
use crate::rules::term::SplashRule;
use crate::space::range::{Body, Metric};

const COUNT_BITS: u32 = 10;

/// The last counts made around each row. A whole battery asks the same question of the same target, so each
/// word holds the question too; threads may race, but only ever store true answers.
#[derive(Debug, Default)]
pub(crate) struct SplashCache(Vec<AtomicU64>);

impl SplashCache {
    pub fn reset(&mut self, rows: usize) {
        self.0.clear();
        self.0.resize_with(rows, || AtomicU64::new(u64::MAX));
    }
}

impl Seeker<'_> {
    pub(super) fn splash(&self, rule: &SplashRule, candidate: &Candidate<'_>) -> Option<f32> {
        let question = u64::from(rule.radius.to_bits()) << 12
            | (self.unit.row.side.index() as u64) << 4
            | (self.plan.teams as u64) << 1
            | u64::from(self.plan.metric.flat.is_some());
        let cached = self
            .scene
            .crowd
            .splash
            .0
            .get(candidate.row as usize)
            .filter(|_| self.scene.brute_force.is_none());
        let [enemies, friends] = match cached.map(|word| word.load(Relaxed)) {
            Some(word) if word >> (2 * COUNT_BITS) == question => {
                [word >> COUNT_BITS, word].map(|count| count % (1 << COUNT_BITS))
            }
            _ => {
                let [enemies, friends] = self.count_around(candidate, rule.radius);
                if let Some(word) = cached.filter(|_| (enemies | friends) >> COUNT_BITS == 0) {
                    word.store((question << COUNT_BITS | enemies) << COUNT_BITS | friends, Relaxed);
                }
                [enemies, friends]
            }
        };
        let net = enemies as f32 - rule.friend_penalty * friends as f32;
        (net > 0.0).then(|| rating::ramp(net, rule.max, true))
    }

    /// How many are of the sides that the profile picks, and how many of the rest are friends.
    fn count_around(&self, candidate: &Candidate<'_>, radius: f32) -> [u64; 2] {
        let (crowd, side) = (self.scene.crowd, self.unit.row.side);
        let enemies = self.scene.diplomacy.wanted(side, self.plan.teams);
        let friends = self.scene.diplomacy.wanted(side, Teams::Friends);
        let (centre, metric) =
            (candidate.unit.row.position, Metric { edge_to_edge: false, ..self.plan.metric });
        let mut counts = [0; 2];
        let count = |row| {
            let unit = crowd.table.unit(row);
            let distance = metric.distance(unit.row.position - centre, &Body::POINT, &Body::POINT);
            if unit.row.standing == Standing::Target && side.sees(unit.details.seen_by) && distance <= radius
            {
                let is_enemy = enemies.contains(unit.row.side);
                counts[0] += u64::from(is_enemy);
                counts[1] += u64::from(!is_enemy && friends.contains(unit.row.side));
            }
        };
        if self.scene.brute_force.is_some() {
            (0..crowd.table.rows.len() as u32).for_each(count);
        } else {
            let (min, max) = metric.box_around(centre, radius);
            crowd.for_each_near(min, max, enemies.union(friends), count);
        }
        counts
    }
}
