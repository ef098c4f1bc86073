//! One scene, played by swarmlock and by each peer in turn.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::peers::{self, Family, Peer};
use crate::print_row;
use crate::report::{checksum_text, print_head};
use crate::timing::{Effort, Samples, time, turns};
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

/// The profiles that every shape is measured with.
pub const PROFILES: [Scoring; 2] = [Scoring::Nearest, Scoring::Weighted];

pub fn row_name(shape: Shape, scoring: Scoring) -> String {
    format!("{}/{}", shape.name(), scoring.name())
}

pub fn ten_rows() -> impl Iterator<Item = (Shape, Scoring)> {
    Shape::COMMON.into_iter().flat_map(|shape| PROFILES.map(|scoring| (shape, scoring)))
}

/// The median times of one scene, in milliseconds.
#[derive(Debug, Serialize)]
pub struct Row {
    pub scene: &'static str,
    pub profile: &'static str,
    pub units: usize,
    pub threads: usize,
    pub ticks: usize,
    pub swarmlock_ms: f64,
    /// When no unit has a target from the tick before.
    pub swarmlock_cold_ms: Option<f64>,
    pub peers_ms: BTreeMap<&'static str, f64>,
    pub expert_ms: Option<f64>,
    /// The quickest way that was found to use each peer.
    pub variants: BTreeMap<&'static str, String>,
    /// Picks of a peer that differ from ours by more than a near-tie, over all ticks.
    pub mismatches: usize,
    /// Of our picks, at the first tick that is timed.
    pub checksum: String,
}

impl Row {
    /// Measures on the threads of the current pool.
    pub fn measure(
        name: &'static str,
        scene: &mut Scene,
        scoring: Scoring,
        families: &[Family],
        effort: Effort,
    ) -> Self {
        if !families.is_empty() {
            peers::equip(&mut scene.world);
        }
        let mut peers: Vec<_> = families.iter().map(|family| audition(*family, scoring, scene)).collect();
        scene.update();
        let mut samples = vec![Samples::default(); peers.len() + 1];
        let (mut mismatches, mut checksum) = (0, None);
        for tick in effort.rounds() {
            scene.advance();
            for turn in turns(samples.len(), tick) {
                samples[turn].push(match peers.get_mut(turn) {
                    Some(peer) => time_peer(peer.as_mut(), scene),
                    None => time(|| scene.update()),
                });
            }
            mismatches += peers.iter().map(|peer| peer.mismatches(&scene.world)).sum::<usize>();
            checksum.get_or_insert_with(|| checksum_text(scene.checksum()));
        }
        let names = || families.iter().map(|family| family.name());
        let mut peers_ms: BTreeMap<_, _> = names().zip(samples.iter().map(Samples::median)).collect();
        Self {
            scene: name,
            profile: scoring.name(),
            units: scene.units().len(),
            threads: rayon::current_num_threads(),
            ticks: samples[peers.len()].count(),
            swarmlock_ms: samples[peers.len()].median(),
            swarmlock_cold_ms: None,
            expert_ms: peers_ms.remove(Family::Expert.name()),
            peers_ms,
            variants: names().zip(peers.iter().map(|peer| peer.variant())).collect(),
            mismatches,
            checksum: checksum.unwrap_or_default(),
        }
    }

    /// The name and the time of the fastest peer.
    pub fn fastest_peer(&self) -> Option<(&'static str, f64)> {
        self.peers_ms.iter().map(|(name, time)| (*name, *time)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The fastest peer's time over ours.
    pub fn lead(&self) -> Option<f64> {
        self.fastest_peer().map(|(_, fastest)| fastest / self.swarmlock_ms)
    }

    /// The expert's time over ours.
    pub fn lead_over_expert(&self) -> Option<f64> {
        self.expert_ms.map(|expert| expert / self.swarmlock_ms)
    }

    pub fn print_head() {
        print_head(&[
            "scene",
            "profile",
            "swarmlock ms",
            "kiddo ms",
            "rstar ms",
            "grid ms",
            "fastest peer / ours",
            "expert ms",
            "expert / ours",
            "no last target ms",
            "mismatches",
            "checksum",
        ]);
    }

    pub fn print(&self) {
        let peer = |family: Family| self.peers_ms.get(family.name()).copied();
        print_row!(
            self.scene,
            self.profile,
            self.swarmlock_ms,
            peer(Family::Kiddo),
            peer(Family::Rstar),
            peer(Family::Grid),
            self.lead(),
            self.expert_ms,
            self.lead_over_expert(),
            self.swarmlock_cold_ms,
            self.mismatches,
            self.checksum,
        );
    }
}

/// Our median time when no unit has a target from the tick before.
pub fn measure_cold(scene: &mut Scene, effort: Effort) -> f64 {
    let mut samples = Samples::default();
    for _ in effort.rounds() {
        scene.advance();
        scene.forget_targets();
        samples.push(time(|| scene.update()));
    }
    samples.median()
}

fn time_peer(peer: &mut dyn Peer, scene: &mut Scene) -> f64 {
    time(|| peer.update(&mut scene.world, scene.targeting.sight_grid()))
}

/// The variant of a peer that is quickest on this scene, machine and build.
fn audition(family: Family, scoring: Scoring, scene: &mut Scene) -> Box<dyn Peer> {
    const MOST_ROUNDS: usize = 5;
    /// A time this long is steady enough after one round.
    const LONG_MS: f64 = 250.0;
    let mut field: Vec<_> = family.variants(scoring).into_iter().map(|peer| (peer, f64::INFINITY)).collect();
    for _ in 0..MOST_ROUNDS {
        for (peer, best) in &mut field {
            *best = best.min(time_peer(peer.as_mut(), scene));
        }
        field.sort_by(|a, b| a.1.total_cmp(&b.1));
        if field[0].1 > LONG_MS {
            break;
        }
    }
    field.swap_remove(0).0
}
