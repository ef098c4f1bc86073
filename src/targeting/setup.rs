//! Telling a [`Targeting`] about profiles, teams, terrain and the game's own types.

use std::sync::Arc;

use super::Targeting;
use crate::base::{Error, Threads};
use crate::rules::{Profile, ProfileId, Relation, Team};
use crate::space::{SightGrid, Up};
use crate::world::{CustomPolicy, Occluder, ReadHealth, ReadPose, WriteHealth, WritePose};

impl Targeting {
    /// The up axis that it was made with.
    pub fn up(&self) -> Up {
        self.setup.up
    }

    /// Adds a profile, or replaces the one of that name for all its selectors. A refused one changes nothing.
    pub fn add_profile(&mut self, name: &str, profile: Profile) -> Result<ProfileId, Error> {
        self.rulebook.add(name, profile, self.setup.up)
    }

    /// The profile with this id.
    pub fn profile(&self, id: ProfileId) -> Option<&Profile> {
        self.rulebook.profiles.get(id.0).map(|entry| &entry.profile)
    }

    /// The name that a profile was added under.
    pub fn profile_name(&self, id: ProfileId) -> Option<&str> {
        self.rulebook.profiles.text_of(id.0)
    }

    /// Adds or replaces a policy of the game's own. Do so before adding the profiles that name it.
    pub fn add_custom_policy(&mut self, name: &str, policy: impl CustomPolicy) {
        self.rulebook.add_custom_policy(name, policy.depends_on_target_alone(), self.setup.up);
        self.setup.custom_policies.insert(name, Box::new(policy));
    }

    /// Sets how two teams regard each other. Fails for a team above 63.
    pub fn set_relation(&mut self, a: Team, b: Team, relation: Relation) -> Result<(), Error> {
        self.snapshot.forget_derived();
        self.setup.diplomacy.set(a, b, relation)
    }

    /// How two teams regard each other. `None` for a team above 63.
    pub fn relation(&self, a: Team, b: Team) -> Option<Relation> {
        self.setup.diplomacy.get(a, b)
    }

    /// Reads positions from the game's own transform too. It wins over a [`Pose`](crate::Pose).
    pub fn read_pose<T: ReadPose>(&mut self) {
        self.setup.adapters.pose.add_reader::<T>();
    }

    /// As [`read_pose`](Self::read_pose), and lets the director make and move it.
    pub fn write_pose<T: WritePose>(&mut self) {
        self.setup.adapters.pose.add_writer::<T>();
    }

    /// Reads health from the game's own component too. It wins over a [`Health`](crate::Health).
    pub fn read_health<T: ReadHealth>(&mut self) {
        self.setup.adapters.health.add_reader::<T>();
    }

    /// As [`read_health`](Self::read_health), and lets abilities and the director change it.
    pub fn write_health<T: WriteHealth>(&mut self) {
        self.setup.adapters.health.add_writer::<T>();
    }

    /// Chooses where large crowds and batches are worked on.
    pub fn set_threads(&mut self, threads: Threads) {
        self.setup.threads = threads;
    }

    /// Sets the terrain that blocks sight, or with `None` removes it.
    pub fn set_sight_grid(&mut self, grid: impl Into<Option<SightGrid>>) {
        self.setup.grid = grid.into().map(Arc::new);
    }

    /// The terrain that blocks sight.
    pub fn sight_grid(&self) -> Option<&SightGrid> {
        self.setup.grid.as_deref()
    }

    /// The terrain, to breach or build walls. A write copies only the part that it changes, if a
    /// [`State`](crate::State) still shares it.
    pub fn sight_grid_mut(&mut self) -> Option<&mut SightGrid> {
        self.setup.grid.as_mut().map(Arc::make_mut)
    }

    /// Sets the game's own test of sight. With a grid as well, either can block.
    pub fn set_occluder(&mut self, occluder: impl Occluder + Send + 'static) {
        self.setup.occluder = Some(Box::new(occluder));
    }
}
