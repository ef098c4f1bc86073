//! Owns the parts and calls the stages. It holds no rule.

mod abilities;
mod debug;
mod director;
#[cfg(feature = "toml")]
mod files;
mod players;
mod queries;
mod setup;
mod state;

use std::time::Duration;

use hecs::{Entity, World};

pub use self::state::State;
use crate::ability::AbilitySystem;
use crate::base::{Clock, Time};
use crate::player::PlayerSystem;
use crate::query::Finder;
use crate::rules::{Rulebook, Side, Team};
use crate::scoring::{ProfileCounters, Scene, WorkTotals};
use crate::select::{
    ClaimId, Context, Counters, Doomed, Event, InFlight, Selection, Selector, Shooter, Skipped, Snapshot,
    guard,
};
use crate::space::Up;
use crate::world::{CastScale, Frame, Setup, View};

/// Picks targets for every [`Selector`](crate::Selector) in a world. Keep one, and update it once a tick.
///
/// ```
/// # use swarmlock::{hecs::World, prelude::*};
/// let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
/// let archer = targeting.add_profile("archer", Profile::within(20.0)).unwrap();
/// let elf = world.spawn((Pose::at_2d([0.0, 0.0]), Selector::new(archer)));
/// let orc = world.spawn((Pose::at_2d([8.0, 0.0]), Targetable::default()));
/// targeting.update(&mut world, std::time::Duration::from_millis(50));
/// assert_eq!(world.get::<&Selector>(elf).unwrap().target(), Some(orc));
/// ```
pub struct Targeting {
    setup: Setup,
    rulebook: Rulebook,
    clock: Clock,
    in_flight: InFlight,
    doomed: Doomed,
    snapshot: Snapshot,
    selection: Selection,
    work: WorkTotals,
    abilities: AbilitySystem,
    players: PlayerSystem,
    /// False once an update has found no guard and nobody guarded.
    may_have_wards: bool,
}

impl Targeting {
    /// For a world whose up axis is `up`. 2D games use [`Up::Z`].
    pub fn new(up: Up) -> Self {
        Self {
            setup: Setup { up, ..Setup::default() },
            rulebook: Rulebook::default(),
            clock: Clock::default(),
            in_flight: InFlight::default(),
            doomed: Doomed::default(),
            snapshot: Snapshot::default(),
            selection: Selection::default(),
            work: WorkTotals::default(),
            abilities: AbilitySystem::default(),
            players: PlayerSystem::default(),
            may_have_wards: true,
        }
    }

    /// Moves time on by `dt`, and brings every selector's target up to date.
    pub fn update(&mut self, world: &mut World, dt: Duration) {
        self.update_with(world, dt, Frame::new());
    }

    /// As [`update`](Self::update), lending this frame's data to the game's own policies and occluder.
    pub fn update_with(&mut self, world: &mut World, dt: Duration, frame: Frame<'_>) {
        let before = self.clock.now();
        self.clock.advance(dt);
        let now = self.clock.now();
        self.may_have_wards = guard::pass_attackers_to_guards(world);
        let threads = self.setup.threads.clone();
        threads.run(Snapshot::workload(world), |workers| {
            self.abilities_before_selection(world, frame, before);
            self.snapshot.refresh(world, &self.setup, &self.rulebook, workers);
            self.snapshot.rate_targets(&View::new(world, &self.setup, frame), &self.rulebook, workers);
            // The trees that the last update needed serve players' locks, and let this one's scans be screened.
            self.selection.pipeline.prepare_trees(&self.snapshot.crowd, &self.setup.diplomacy, workers);
            self.players_before_selection(world, frame);
            self.doomed.find(&self.in_flight, &self.snapshot, &self.rulebook, &self.setup.diplomacy, now);
            self.work.resize(self.rulebook.profiles.len());
            self.with_context(world, frame, before, |selection, context, in_flight| {
                let context =
                    &Context { scene: Scene { has_target_ratings: true, ..context.scene }, ..*context };
                selection.run(context, in_flight, (workers, &threads), |entity| {
                    PlayerSystem::free_stray_lock(world, entity)
                });
            });
            self.in_flight.sweep(now);
            self.players_after_selection(world);
        });
    }

    /// Takes a new snapshot for queries, and picks nothing. Every update does this too.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of the transform, the health or another swarmlock component of a selector or target.
    pub fn refresh(&mut self, world: &World) {
        let Self { snapshot, setup, rulebook, .. } = self;
        setup
            .threads
            .run(Snapshot::workload(world), |workers| snapshot.refresh(world, setup, rulebook, workers));
    }

    /// Picks for one slot at once, from the last snapshot, ignoring margin, cooldown, interval and claims.
    ///
    /// Its events are added to [`events`](Self::events). To pick at the next update, which is cheaper for many
    /// slots, use [`Slot::request_pick`](crate::Slot::request_pick).
    pub fn pick_now(&mut self, world: &mut World, selector: Entity, slot: usize) -> Option<Entity> {
        self.pick_now_with(world, selector, slot, Frame::new())
    }

    /// As [`pick_now`](Self::pick_now), lending this frame's data to the game's own policies and occluder.
    pub fn pick_now_with(
        &mut self,
        world: &mut World,
        selector: Entity,
        slot: usize,
        frame: Frame<'_>,
    ) -> Option<Entity> {
        self.with_context(world, frame, self.clock.now(), |selection, context, _| {
            selection.pick_now(context, selector, slot)
        })
    }

    fn with_context<T>(
        &mut self,
        world: &World,
        frame: Frame<'_>,
        before: Time,
        run: impl FnOnce(&mut Selection, &Context<'_>, &InFlight) -> T,
    ) -> T {
        let finder @ Finder { rulebook, snapshot, .. } =
            Finder::new(world, &self.setup, &self.rulebook, &self.snapshot);
        let (host, now) = (finder.host(frame, None), self.clock.now());
        let context = Context {
            scene: host.scene(),
            world,
            snapshot,
            rulebook,
            before,
            now,
            doomed: &self.doomed,
            work: Some(&self.work),
            brute_force: None,
        };
        run(&mut self.selection, &context, &self.in_flight)
    }

    /// Says that a slot's own weapon has fired: its claim now lasts until [`end_claim`](Self::end_claim) or
    /// expiry, even if the shooter dies. `None` if it has no target, or claims no damage or healing.
    ///
    /// Deferred abilities do this by themselves. Under [`Claims::until_landed`](crate::Claims::until_landed) it
    /// never expires.
    pub fn launch_claim(&mut self, world: &mut World, selector: Entity, slot: usize) -> Option<ClaimId> {
        let scale = CastScale::of(world, selector);
        let (slots, team) = world.query_one_mut::<(&mut Selector, Option<&Team>)>(selector).ok()?;
        let shooter =
            Shooter { entity: selector, slot: slot.try_into().ok()?, side: Side::of(team.copied()) };
        self.in_flight.launch(shooter, (slots.slot_mut(slot)?, scale), &self.rulebook, self.clock.now())
    }

    /// Says that a shot has landed or missed. Returns whether its claim was still open.
    pub fn end_claim(&mut self, claim: ClaimId) -> bool {
        self.in_flight.end(claim)
    }

    /// Says that one of the game's own weapons has hurt `victim`: the attacker becomes the last of its
    /// [`Selector`], and of those that [`Guard`](crate::Guard) it. Damage by abilities does this by itself.
    pub fn note_attack(&mut self, world: &mut World, victim: Entity, attacker: Entity) {
        if let Ok(selector) = world.query_one_mut::<&mut Selector>(victim) {
            selector.set_last_attacker(Some(attacker));
        }
        guard::tell_guards(world, victim, attacker);
    }

    /// The changes of target in the last update.
    pub fn events(&self) -> &[Event] {
        &self.selection.events
    }

    /// The work of the last update.
    pub fn counters(&self) -> Counters {
        self.selection.counters
    }

    /// The work of the last update for each profile that it had, by name, to see where its time went.
    pub fn counters_by_profile(&self) -> impl Iterator<Item = (&str, ProfileCounters)> {
        self.rulebook.profiles.names().zip(self.work.by_profile())
    }

    /// The entities that the last update set aside for bad data, in order of key.
    pub fn skipped(&self) -> &[Skipped] {
        &self.selection.skipped
    }

    /// Makes each update also pick by brute force, and count [`mismatches`](Counters::mismatches). Slow.
    pub fn set_verify(&mut self, verify: bool) {
        self.selection.verifies = verify;
    }

    /// Limits the searches of one update. The rest wait their turn, the longest waiting first.
    pub fn set_search_budget(&mut self, searches: Option<usize>) {
        self.selection.budget = searches;
    }
}

impl std::fmt::Debug for Targeting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Targeting").field("up", &self.setup.up).finish_non_exhaustive()
    }
}
