//! Answers the search's questions about rows by asking the game about entities.

use glam::Vec3;
use hecs::Entity;

use super::{Selector, Snapshot};
use crate::base::Name;
use crate::rules::Verdict;
use crate::scoring::{Asker, Host, Scene};
use crate::space::{LANES, Real, SightEnd, set_bits};
use crate::world::{Batch, Between, CustomPolicy, Pair, View, is_blocked};

pub(crate) struct WorldHost<'a> {
    pub view: View<'a>,
    pub snapshot: &'a Snapshot,
    /// Who asks, when that is no row.
    pub query_party: Option<Entity>,
}

impl WorldHost<'_> {
    pub fn scene(&self) -> Scene<'_> {
        let setup = self.view.setup;
        Scene {
            up: setup.up,
            table: &self.snapshot.crowd.table,
            diplomacy: &setup.diplomacy,
            grid: setup.grid.as_deref(),
            host: self,
            splash: &self.snapshot.crowd,
            blockers: &self.snapshot.crowd,
            has_target_ratings: false,
        }
    }

    fn source(&self, asker: Asker) -> Option<Entity> {
        self.snapshot.entities.get(asker.row as usize).copied().or(self.query_party)
    }

    fn between(&self, asker: Asker, target: u32) -> Between<'_> {
        Between { view: &self.view, source: self.source(asker), target: Some(self.snapshot.entity(target)) }
    }

    fn position(&self, row: u32) -> Vec3 {
        self.snapshot.crowd.table.rows[row as usize].position
    }

    fn pair(&self, asker: Asker, row: u32, distance: f32) -> Pair {
        let (target, position) = (self.snapshot.entity(row), self.position(row));
        Pair { source: self.source(asker), origin: asker.origin, target, position, distance }
    }

    fn policy(&self, name: Name) -> &dyn CustomPolicy {
        self.view.setup.custom_policy(name)
    }
}

impl Host for WorldHost<'_> {
    fn is_blocked(&self, asker: Asker, target: u32, from: &SightEnd, to: &SightEnd, channel: u32) -> bool {
        is_blocked(&self.view, [from, to], channel, || self.between(asker, target))
    }

    fn for_each_earlier_attacker(&self, selector: u32, slot: u8, visit: &mut dyn FnMut(u32)) {
        let Ok(selector) = self.view.world.get::<&Selector>(self.snapshot.entity(selector)) else { return };
        let attackers = selector.slot(slot.into()).into_iter().flat_map(|slot| slot.earlier_attackers());
        attackers.filter_map(|attacker| self.snapshot.row_of(*attacker)).for_each(visit);
    }

    fn custom_rating(&self, policy: Name, asker: Asker, target: u32, distance: f32) -> f32 {
        self.policy(policy).rate(&self.pair(asker, target, distance), &self.view)
    }

    fn custom_ratings(
        &self,
        policy: Name,
        asker: Asker,
        rows: &[u32],
        distances: &[f32],
        ratings: &mut [f32],
    ) {
        let (mut targets, mut positions) = ([Entity::DANGLING; LANES], [Vec3::ZERO; LANES]);
        for (at, row) in rows.iter().enumerate() {
            (targets[at], positions[at]) = (self.snapshot.entity(*row), self.position(*row));
        }
        let (targets, positions) = (&targets[..rows.len()], &positions[..rows.len()]);
        let batch = Batch { source: self.source(asker), origin: asker.origin, targets, positions, distances };
        self.policy(policy).rate_batch(&batch, &self.view, ratings);
    }

    fn custom_bounds(&self, policy: Name, min_distances: [f32; LANES], lanes: u8) -> [f32; LANES] {
        let (policy, mut bounds) = (self.policy(policy), [0.0; LANES]);
        // NaN bounds nothing.
        set_bits(lanes).for_each(|lane| {
            bounds[lane] = policy.max_rating(min_distances[lane]).at_most(1.0).at_least(0.0)
        });
        bounds
    }

    fn custom_veto(&self, policy: Name, asker: Asker, target: u32, distance: f32) -> bool {
        self.policy(policy).vetoes(&self.pair(asker, target, distance), &self.view)
    }

    fn custom_gate(&self, gate: Name, asker: Asker, target: u32) -> Verdict {
        self.between(asker, target).custom(gate)
    }
}
