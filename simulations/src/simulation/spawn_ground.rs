//! Where on a map the director may put targets that do not fly.

use std::collections::BTreeSet;

use swarmlock::glam::Vec3;
use swarmlock::hecs::World;
use swarmlock::{Pose, Up};

use crate::battle::{Directed, Soldier};
use crate::scenario::{Army, Scenario};
use crate::terrain::{Regions, Terrain};

pub(super) struct SpawnGround<'a> {
    up: Up,
    field: &'a Terrain,
    /// `None` if no cell is open.
    regions: Option<&'a Regions>,
    /// The regions in which there is somebody to meet.
    inhabited: BTreeSet<u32>,
    marches: bool,
}

impl<'a> SpawnGround<'a> {
    pub fn new(
        scenario: &Scenario,
        targets: &Army,
        world: &World,
        field: &'a Terrain,
        regions: Option<&'a Regions>,
    ) -> Self {
        let (up, mut units) =
            (scenario.up, world.query::<(&Pose, Option<&Soldier>)>().without::<&Directed>());
        let grounded = units
            .iter()
            .filter(|(_, soldier)| soldier.is_none_or(|soldier| !scenario.armies[soldier.0].flies));
        let inhabited =
            grounded.filter_map(|(pose, _)| regions?.region_at(up.ground(pose.position))).collect();
        Self { up, field, regions, inhabited, marches: targets.speed > 0.0 }
    }

    pub fn allows(&self, position: Vec3) -> bool {
        let point = self.up.ground(position);
        if self.field.cell_at(point).is_none() {
            // Nobody can march off the map.
            return !self.marches;
        }
        self.regions.is_some_and(|regions| regions.admits(point, |region| self.inhabited.contains(&region)))
    }
}
