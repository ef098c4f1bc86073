//! The resource that holds the rules, and the mirror that they are applied to.

use std::any::Any;

use bevy_app::App;
use bevy_ecs::prelude::*;
use swarmlock::{
    Ability, AbilityId, AbilityPolicy, ClaimId, Counters, Error, Fault, Frame, Problem, Profile,
    ProfileCounters, ProfileId, Relation, SightGrid, Threads, Ticket, Up,
};

use crate::components::Team;
use crate::convert::{to_bevy, to_hecs};
use crate::custom::{CustomGate, CustomPolicy, Occluder, ReadsWorld};
use crate::mirror::Mirror;

/// Holds the profiles, abilities, teams and terrain. To ask questions, see [`TargetQueries`](crate::TargetQueries).
///
/// The calls that name an entity know it once it has been through a [`Select`](crate::SwarmlockSystems::Select).
#[derive(Resource)]
pub struct Targeting {
    pub(crate) inner: swarmlock::Targeting,
    pub(crate) mirror: Mirror,
}

impl Targeting {
    pub(crate) fn new(up: Up) -> Self {
        Self { inner: swarmlock::Targeting::new(up), mirror: Mirror::default() }
    }

    pub(crate) fn of(app: &mut App) -> Mut<'_, Self> {
        app.world_mut().get_resource_mut().expect("the `SwarmlockPlugin` must be added first")
    }

    /// Takes the resource out of the world for `work`, so that the rest can be lent to the game's own rules.
    pub(crate) fn scope<T>(world: &mut World, work: impl FnOnce(&mut Self, &World, Frame<'_>) -> T) -> T {
        world.resource_scope(|world, mut targeting| {
            with_frame(Some(world), |frame| work(&mut targeting, world, frame))
        })
    }

    /// Adds a profile, or replaces the one of that name for all its selectors. A refused one changes nothing.
    pub fn add_profile(&mut self, name: &str, profile: Profile) -> Result<(), Error> {
        self.inner.add_profile(name, profile).map(drop)
    }

    /// Adds an ability, or replaces the one of that name. A refused one changes nothing.
    pub fn add_ability(&mut self, name: &str, ability: Ability) -> Result<(), Error> {
        self.inner.add_ability(name, ability).map(drop)
    }

    /// Adds or replaces all the profiles and abilities of a TOML text, or none. The error has the line of each mistake.
    #[cfg(feature = "asset")]
    pub fn load_toml(&mut self, text: &str) -> Result<(), Error> {
        self.inner.load_toml(text)
    }

    /// What is allowed in a profile, but is likely a mistake.
    pub fn warnings(&self, profile: &str) -> &[Problem] {
        self.inner.warnings(ProfileId::of(profile))
    }

    /// The name of an ability that was added, as for a [`CastReport`](crate::CastReport).
    pub fn ability_name(&self, ability: AbilityId) -> Option<&str> {
        self.inner.ability_name(ability)
    }

    /// Adds a policy for [`Ability::shared_policy`], or replaces it in every ability that uses it.
    pub fn add_ability_policy(&mut self, name: &str, policy: AbilityPolicy) -> Result<(), Error> {
        self.inner.add_ability_policy(name, policy)
    }

    /// Adds or replaces a policy of the game's own. Do so before adding the profiles that [name it](crate::Custom).
    pub fn add_custom_policy(&mut self, name: &str, policy: impl CustomPolicy) {
        self.inner.add_custom_policy(name, ReadsWorld(policy));
    }

    /// Adds or replaces an ability policy of the game's own, for [`AbilityPolicy::custom`].
    pub fn add_custom_gate(&mut self, name: &str, gate: impl CustomGate) {
        self.inner.add_custom_gate(name, ReadsWorld(gate));
    }

    /// Sets the game's own test of sight. With a grid as well, either can block.
    pub fn set_occluder(&mut self, occluder: impl Occluder) {
        self.inner.set_occluder(ReadsWorld(occluder));
    }

    /// Sets the terrain that blocks sight, or with `None` removes it.
    pub fn set_sight_grid(&mut self, grid: impl Into<Option<SightGrid>>) {
        self.inner.set_sight_grid(grid);
    }

    /// The terrain, to breach or build walls.
    pub fn sight_grid_mut(&mut self) -> Option<&mut SightGrid> {
        self.inner.sight_grid_mut()
    }

    /// Sets how two teams regard each other. Fails for a team above 63.
    pub fn set_relation(&mut self, a: Team, b: Team, relation: Relation) -> Result<(), Error> {
        self.inner.set_relation(a.into(), b.into(), relation)
    }

    /// Chooses where large crowds are worked on. By default that is rayon's global pool.
    pub fn set_threads(&mut self, threads: Threads) {
        self.inner.set_threads(threads);
    }

    /// Limits the searches of one tick. The rest wait their turn, the longest waiting first.
    pub fn set_search_budget(&mut self, searches: Option<usize>) {
        self.inner.set_search_budget(searches);
    }

    /// Makes each tick also pick by brute force, and count [`mismatches`](Counters::mismatches). Slow.
    pub fn set_verify(&mut self, verify: bool) {
        self.inner.set_verify(verify);
    }

    /// The work of the last tick.
    pub fn counters(&self) -> Counters {
        self.inner.counters()
    }

    /// The work of the last tick for each profile, by name.
    pub fn counters_by_profile(&self) -> impl Iterator<Item = (&str, ProfileCounters)> {
        self.inner.counters_by_profile()
    }

    /// The entities that the last tick set aside for bad data. Everyone else was served.
    pub fn skipped(&self) -> impl Iterator<Item = (Entity, Fault)> {
        self.inner.skipped().iter().map(|skipped| (to_bevy(skipped.entity), skipped.fault))
    }

    /// Says that one of the game's own weapons has hurt `victim`, for returning fire. Abilities do this by themselves.
    pub fn note_attack(&mut self, victim: Entity, attacker: Entity) {
        self.inner.note_attack(&mut self.mirror.world, to_hecs(victim), to_hecs(attacker));
    }

    /// Says that a slot's own weapon has fired: its claim lasts until [`end_claim`](Self::end_claim) or expiry.
    pub fn launch_claim(&mut self, selector: Entity, slot: usize) -> Option<ClaimId> {
        self.inner.launch_claim(&mut self.mirror.world, to_hecs(selector), slot)
    }

    /// Says that a shot has landed or missed. Returns whether its claim was still open.
    pub fn end_claim(&mut self, claim: ClaimId) -> bool {
        self.inner.end_claim(claim)
    }

    /// Ends every player's lock on `target` at the next tick.
    pub fn shake_off_locks(&mut self, target: Entity) {
        self.inner.shake_off_locks(&mut self.mirror.world, to_hecs(target));
    }

    /// As [`shake_off_locks`](Self::shake_off_locks) on each of `targets`, but it reads each player only once.
    pub fn shake_off_locks_on_all(&mut self, targets: impl IntoIterator<Item = Entity>) {
        self.inner.shake_off_locks_on_all(&mut self.mirror.world, targets.into_iter().map(to_hecs));
    }

    /// Ends the cooldown and restores every charge of an entity's ability, if it is granted.
    pub fn refresh_ability(&mut self, entity: Entity, ability: &str) {
        if let Ok(abilities) = self.mirror.world.query_one_mut::<&mut swarmlock::Abilities>(to_hecs(entity)) {
            abilities.refresh(AbilityId::of(ability));
        }
    }

    /// Ends an entity's wind-up at no cost. Returns whether it had one.
    pub fn interrupt(&mut self, source: Entity) -> bool {
        self.inner.interrupt(to_hecs(source)).is_some()
    }

    /// Closes a deferred cast's ticket without effect or refund, as for a miss. Returns whether it was open.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        self.inner.cancel(ticket)
    }
}

impl std::fmt::Debug for Targeting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.inner.fmt(f)
    }
}

pub(crate) fn with_frame<T>(world: Option<&World>, work: impl FnOnce(Frame<'_>) -> T) -> T {
    let data = world.map(|world| world as &(dyn Any + Sync));
    work(Frame::new().data(data.as_slice()))
}
