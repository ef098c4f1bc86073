//! What a tick tells the game about locks and engagement.

use bevy_app::App;
use bevy_ecs::prelude::*;
use swarmlock::LockReason;

use crate::convert::to_bevy;
use crate::player::TargetReport;
use crate::targeting::Targeting;

/// A change to a [`Player`](crate::Player), or to a selector that can be [`Engaged`](crate::Engaged).
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerChanged {
    /// Whom it happened to.
    pub selector: Entity,
    /// What happened.
    pub change: PlayerChange,
}

/// What happened to a lock, a report or an engagement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// A teammate took or moved a [shared](crate::LockOn::shared) lock.
    TeammateLocked {
        /// Who holds the lock.
        teammate: Entity,
        /// Who is locked.
        target: Entity,
    },
    /// A teammate's lock ended, or is no longer shared with this player.
    TeammateUnlocked {
        /// Who held the lock.
        teammate: Entity,
        /// Who was locked.
        target: Entity,
    },
    /// A hostile came near.
    Engaged,
    /// No hostile has been near for a while, or the selector is down.
    Disengaged,
}

/// A player's target or lock changed. A client sends this on, for [`Player::receive_report`](crate::Player::receive_report).
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportToSend {
    /// Whose.
    pub player: Entity,
    /// What to send.
    pub report: TargetReport,
}

impl PlayerChanged {
    fn of(event: &swarmlock::PlayerEvent) -> Option<Self> {
        use swarmlock::PlayerChange as Inner;
        let change = match event.change {
            Inner::Locked(target) => PlayerChange::Locked(to_bevy(target)),
            Inner::LockMoved { from, to } => PlayerChange::LockMoved { from: to_bevy(from), to: to_bevy(to) },
            Inner::Unlocked(target, reason) => PlayerChange::Unlocked(to_bevy(target), reason),
            Inner::LockRefused(reason) => PlayerChange::LockRefused(reason),
            Inner::ReportRefused(target, reason) => PlayerChange::ReportRefused(to_bevy(target), reason),
            Inner::TeammateLocked(lock) => PlayerChange::TeammateLocked {
                teammate: to_bevy(lock.teammate),
                target: to_bevy(lock.target),
            },
            Inner::TeammateUnlocked(lock) => PlayerChange::TeammateUnlocked {
                teammate: to_bevy(lock.teammate),
                target: to_bevy(lock.target),
            },
            Inner::Engaged => PlayerChange::Engaged,
            Inner::Disengaged => PlayerChange::Disengaged,
            _ => return None,
        };
        Some(Self { selector: to_bevy(event.selector), change })
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<PlayerChanged>().add_message::<ReportToSend>();
}

pub(crate) fn write_player_messages(
    targeting: Res<Targeting>,
    mut changes: MessageWriter<PlayerChanged>,
    mut reports: MessageWriter<ReportToSend>,
) {
    let inner = &targeting.inner;
    changes.write_batch(inner.player_events().iter().filter_map(PlayerChanged::of));
    let to_send = inner.target_reports().iter();
    reports.write_batch(
        to_send
            .map(|&(player, report)| ReportToSend { player: to_bevy(player), report: report.map(to_bevy) }),
    );
}
