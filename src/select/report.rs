//! What an update tells the game: events, counters, and the entities that it set aside.

use std::fmt;

use hecs::Entity;

use crate::base::keywords;

/// A change of target. Events are ordered by the selector's key, then by slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Event {
    /// The entity with the [`Selector`](crate::Selector).
    pub selector: Entity,
    /// The number of its slot.
    pub slot: usize,
    /// What happened.
    pub change: Change,
}

/// What happened to a slot's target. One that is lost and replaced gives `Lost` and then `Acquired`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Change {
    /// It had none, and now has this.
    Acquired(Entity),
    /// A better one took over from one that was still valid.
    Switched {
        /// The old target.
        from: Entity,
        /// The new target.
        to: Entity,
    },
    /// This one is no longer valid.
    Lost(Entity, Loss),
}

keywords! {
    /// Why a target was lost.
    #[non_exhaustive]
    pub enum Loss as "loss" {
        /// It was despawned, or is hidden by fog.
        Gone = "gone",
        /// Its health fell to 0.
        Died = "died",
        /// It is no longer targetable, or was skipped for bad data.
        Untargetable = "untargetable",
        /// Its team is no longer wanted.
        WrongTeam = "wrong_team",
        /// Its categories are no longer allowed, or need an order.
        WrongCategory = "wrong_category",
        /// It left the range, the arc, the leash, the limits on height or the region.
        OutOfRange = "out_of_range",
        /// It can no longer be seen.
        SightBlocked = "sight_blocked",
        /// A policy of the profile or of its ability ruled it out.
        Vetoed = "vetoed",
        /// Others have claimed all of it.
        Saturated = "saturated",
        /// The slot's stance rules it out, or its player's client has reported no target.
        Stance = "stance",
        /// The selector died, or was skipped for bad data.
        SelectorDown = "selector_down",
    }
}

/// The work of one update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Counters {
    /// Slots whose search was due and was not put off.
    pub selectors_searched: u64,
    /// Slots whose search the budget put off.
    pub selectors_waiting: u64,
    /// Pairs of slot and candidate that were given a score. It may vary with the order of storage, with earlier
    /// updates, and between runs on several threads.
    pub pairs_scored: u64,
    /// Lines of sight and of fire that were traced. It may vary as `pairs_scored` does.
    pub sight_tests: u64,
    /// The length of [`Targeting::skipped`](crate::Targeting::skipped).
    pub entities_skipped: u64,
    /// Picks that differed from brute force, when [verifying](crate::Targeting::set_verify).
    pub mismatches: u64,
}

/// An entity that was set aside for bad data. Everyone else was served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Skipped {
    /// Which.
    pub entity: Entity,
    /// Why.
    pub fault: Fault,
}

/// What is wrong with an entity's data. Its `Display` says so in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Fault {
    /// It has no transform of a registered type.
    NoPose,
    /// Its position or facing is not finite.
    Pose,
    /// Its health is not finite.
    Health,
    /// Its team is above 63.
    Team,
    /// Its body, values, velocity, shield, eyes or aim points are out of bounds.
    Component,
    /// A slot names a profile that this `Targeting` does not have.
    UnknownProfile,
    /// It has too many slots, or a slot's settings are out of bounds.
    Slot,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoPose => "it has no position; add a `Pose`, or register your transform with `read_pose`",
            Self::Pose => "its position or facing is not finite",
            Self::Health => "its health is not finite",
            Self::Team => "its team is above 63",
            Self::Component => {
                "its body, values, velocity, shield, eyes or aim points hold a negative size or a number that is \
                 not finite"
            }
            Self::UnknownProfile => "its profile was not added to this `Targeting`",
            Self::Slot => "it has over 32 slots, or a slot has a negative range or a number that is not finite",
        })
    }
}
