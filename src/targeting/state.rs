//! Saving, restoring and resetting what lasts outside the components.

use std::sync::Arc;

use super::Targeting;
use crate::ability::{AbilityExtras, AbilityState};
#[cfg(feature = "serde")]
use crate::base::version::ExtendedVersion;
use crate::base::{Added, Clock};
use crate::rules::Diplomacy;
use crate::select::InFlight;
use crate::space::SightGrid;

/// All that lasts between ticks outside the components: time, diplomacy, terrain, shots in flight, queued casts,
/// wind-ups and the timers of tags.
///
/// Profiles, abilities and the game's own types are not in it; add them again before restoring.
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Saved", into = "Saved")
)]
pub struct State {
    clock: Clock,
    diplomacy: Diplomacy,
    grid: Option<Arc<SightGrid>>,
    in_flight: InFlight,
    abilities: AbilityState,
    casts: Added<AbilityExtras>,
}

#[cfg(feature = "serde")]
crate::base::extended::extended_struct! {
    struct Saved as "State" {
        version: ExtendedVersion,
        clock: Clock,
        diplomacy: Diplomacy,
        grid: Option<Arc<SightGrid>>,
        in_flight: InFlight,
        abilities: AbilityState,
    }
    then casts: AbilityExtras, if version == ExtendedVersion::EXTENDED
}

#[cfg(feature = "serde")]
impl From<State> for Saved {
    fn from(State { clock, diplomacy, grid, in_flight, abilities, casts: Added(casts) }: State) -> Self {
        let version = ExtendedVersion::of(casts.is_some());
        Self { version, clock, diplomacy, grid, in_flight, abilities, casts }
    }
}

#[cfg(feature = "serde")]
impl From<Saved> for State {
    fn from(Saved { clock, diplomacy, grid, in_flight, abilities, casts, .. }: Saved) -> Self {
        Self { clock, diplomacy, grid, in_flight, abilities, casts: Added(casts) }
    }
}

impl Targeting {
    /// What to save beside the world. The terrain is shared, not copied, so this is cheap enough for rollback.
    pub fn state(&self) -> State {
        State {
            clock: self.clock,
            diplomacy: self.setup.diplomacy.clone(),
            grid: self.setup.grid.clone(),
            in_flight: self.in_flight.clone(),
            abilities: self.abilities.state(),
            casts: Added(self.abilities.extras()),
        }
    }

    /// Goes back to a saved state. Queries find nothing until the next update or refresh.
    pub fn restore(&mut self, state: State) {
        self.reset();
        self.clock = state.clock;
        self.setup.diplomacy = state.diplomacy;
        self.setup.grid = state.grid;
        self.in_flight = state.in_flight;
        self.abilities.restore(state.abilities, state.casts.0.unwrap_or_default());
    }

    /// Forgets every entity. Call it after `World::clear`, which makes handles repeat.
    pub fn reset(&mut self) {
        self.in_flight.clear();
        self.snapshot.clear(&self.setup, &self.rulebook);
        self.selection.events.clear();
        self.selection.skipped.clear();
        self.abilities.reset();
        self.players.clear_news();
        self.may_have_wards = true;
    }
}
