use hecs::Entity;

use super::component::SharedLock;
use crate::base::keywords;
use crate::scoring::Rejection;

/// A change to a [`Player`](crate::Player), or to a selector that can be [`Engaged`](crate::Engaged).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PlayerEvent {
    /// Whom it happened to.
    pub selector: Entity,
    /// What happened.
    pub change: PlayerChange,
}

/// What happened to a lock, a report or an engagement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum PlayerChange {
    /// It had no lock, and now has one on this.
    Locked(Entity),
    /// The lock moved.
    LockMoved {
        /// The old target.
        from: Entity,
        /// The new target.
        to: Entity,
    },
    /// The lock on this ended.
    Unlocked(Entity, LockReason),
    /// A press, a lock on a given entity or a switch changed nothing.
    LockRefused(LockReason),
    /// A report of this target changed nothing.
    ReportRefused(Entity, LockReason),
    /// A teammate took or moved a shared lock.
    TeammateLocked(SharedLock),
    /// A teammate's lock ended, or is no longer shared with this player.
    TeammateUnlocked(SharedLock),
    /// A hostile came near.
    Engaged,
    /// No hostile has been near for a while, or the selector is down.
    Disengaged,
}

keywords! {
    /// Why a lock ended, or why a lock or a report was refused.
    #[non_exhaustive]
    pub enum LockReason as "lock reason" {
        /// The player let go.
        Released = "released",
        /// The target was despawned, or is hidden by fog.
        Gone = "gone",
        /// Its health fell to 0.
        Died = "died",
        /// It is not targetable, or was skipped for bad data.
        Untargetable = "untargetable",
        /// Its team is not wanted.
        WrongTeam = "wrong_team",
        /// Its categories are not allowed.
        WrongCategory = "wrong_category",
        /// It stayed beyond the break distance, or was reported beyond the report range.
        OutOfRange = "out_of_range",
        /// It stayed out of sight.
        SightBlocked = "sight_blocked",
        /// It shook off all locks.
        ShakenOff = "shaken_off",
        /// It is the player.
        Itself = "itself",
        /// The profile does not allow locking.
        Disabled = "disabled",
        /// A press or a switch found nobody.
        NoCandidate = "no_candidate",
        /// There is no lock to switch.
        NotLocked = "not_locked",
        /// The player is dead, has no such slot, or was skipped for bad data.
        SelectorDown = "selector_down",
        /// The target has no aim point of that index.
        NoAimPoint = "no_aim_point",
    }
}

impl LockReason {
    /// For the rejections of [`recognise`](crate::scoring::judge::recognise).
    pub(super) fn of(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Itself => Self::Itself,
            Rejection::Fog => Self::Gone,
            Rejection::Dead => Self::Died,
            Rejection::Team => Self::WrongTeam,
            Rejection::Category => Self::WrongCategory,
            _ => Self::Untargetable,
        }
    }
}
