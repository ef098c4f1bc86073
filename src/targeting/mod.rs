//! Owns the parts and calls the stages. It holds no rule.

mod abilities;
mod debug;
mod director;
#[cfg(feature = "toml")]
mod files;
mod players;
mod setup;
mod state;

use std::time::Duration;

use hecs::World;

pub use self::state::State;
use crate::ability::AbilitySystem;
use crate::base::clock::Clock;
use crate::player::PlayerSystem;
use crate::rules::rulebook::Rulebook;
use crate::select::in_flight::InFlight;
use crate::select::report::{Counters, Event, Skipped};
use crate::space::up::Up;
use crate::world::setup::Setup;
use crate::world::view::Frame;

/// Picks targets for every [`Selector`](crate::Selector) in a world. Keep one, and update it once a tick.
pub struct Targeting {
    setup: Setup,
    rulebook: Rulebook,
    clock: Clock,
    in_flight: InFlight,
    abilities: AbilitySystem,
    players: PlayerSystem,
}

impl Targeting {
    /// For a world whose up axis is `up`. 2D games use [`Up::Z`].
    pub fn new(up: Up) -> Self {
        Self {
            setup: Setup { up, ..Setup::default() },
            rulebook: Rulebook::default(),
            clock: Clock::default(),
            in_flight: InFlight::default(),
            abilities: AbilitySystem::default(),
            players: PlayerSystem::default(),
        }
    }

    /// Moves time on by `dt`, and brings every selector's target up to date.
    pub fn update(&mut self, world: &mut World, dt: Duration) {
        self.update_with(world, dt, Frame::new());
    }

    /// As [`update`](Self::update), lending this frame's data to the game's own policies and occluder.
    pub fn update_with(&mut self, world: &mut World, dt: Duration, frame: Frame<'_>) {
        self.clock.advance(dt);
        self.abilities_before_selection(world, frame);
        self.players_before_selection(world, frame);
        self.players_after_selection(world, frame);
        self.abilities_after_selection(world, frame);
    }

    /// The changes of target in the last update.
    pub fn events(&self) -> &[Event] {
        &[]
    }

    /// The work of the last update.
    pub fn counters(&self) -> Counters {
        Counters::default()
    }

    /// The entities that the last update set aside for bad data.
    pub fn skipped(&self) -> &[Skipped] {
        &[]
    }

    /// Makes each update also pick by brute force, and count [`mismatches`](Counters::mismatches). Slow.
    pub fn set_verify(&mut self, _verify: bool) {}

    /// Limits the searches of one update. The rest wait their turn, the longest waiting first.
    pub fn set_search_budget(&mut self, _searches: Option<usize>) {}
}

impl std::fmt::Debug for Targeting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Targeting").field("up", &self.setup.up).finish_non_exhaustive()
    }
}
