//! What makes armies a battle: formations, marching, turrets, fog and shots.
//!
//! Every stage reads the world as it stood when the stage began, so neither threads nor the order of storage
//! can change a result.

pub(crate) mod combat;
mod flow;
pub(crate) mod fog;
pub(crate) mod formation;
pub(crate) mod layout;
pub(crate) mod march;
pub(crate) mod shield;
pub(crate) mod turrets;

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::{Relation, SightGrid, Team, Up};

use crate::scenario::Treaty;

/// Component: marks a unit of the army with this number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Soldier(pub usize);

/// Component: marks a soldier that the director spawned, and that only it destroys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Directed;

/// Component: marks a listed unit whose given heights count from the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OnGround;

/// The teams, and after them the teamless.
const SIDES: usize = 65;

fn side_of(team: Option<&Team>) -> usize {
    team.map_or(SIDES - 1, |team| usize::from(team.0).min(SIDES - 1))
}

fn relation(diplomacy: &[Treaty], a: usize, b: usize) -> Relation {
    let is_between = |treaty: &&Treaty| [[a, b], [b, a]].contains(&treaty.teams.map(usize::from));
    let by_default = if a == b && a < SIDES - 1 { Relation::Friendly } else { Relation::Hostile };
    diplomacy.iter().rfind(is_between).map_or(by_default, |treaty| treaty.relation)
}

/// For each side, a bit for each side that it regards so.
fn sides_that_are(wanted: Relation, diplomacy: &[Treaty]) -> [u128; SIDES] {
    std::array::from_fn(|a| (0..SIDES).filter(|b| relation(diplomacy, a, *b) == wanted).map(|b| 1 << b).sum())
}

pub(crate) fn ground_level(sight: Option<&SightGrid>, point: Vec2) -> f32 {
    sight.and_then(|sight| sight.ground_height(point)).unwrap_or(0.0)
}

/// The point at an altitude above the ground.
#[inline]
pub(crate) fn above_ground(sight: Option<&SightGrid>, up: Up, place: Vec2, altitude: f32) -> Vec3 {
    up.point(place, ground_level(sight, place) + altitude)
}
