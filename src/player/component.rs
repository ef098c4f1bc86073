use glam::Vec2;
use hecs::Entity;
use smallvec::SmallVec;

use super::report::TargetReport;
use crate::base::{Time, impl_hash};
use crate::select::Slot;

/// Component: lets one slot of a [`Selector`](crate::Selector) lock on, flick, and send or receive reports.
///
/// Calls are acted on in order at the next update, whose [events](crate::Targeting::player_events) say what came
/// of them.
///
/// ```
/// # use swarmlock::{hecs::World, prelude::*, topics::players::*};
/// # let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
/// let souls = targeting.add_profile("souls", Profile::soulslike()).unwrap();
/// let hero = world.spawn((Pose::at_2d([0.0, 0.0]), Selector::new(souls), Player::new()));
/// let orc = world.spawn((Pose::at_2d([8.0, 0.0]), Targetable::default()));
/// world.get::<&mut Player>(hero).unwrap().press_lock();
/// targeting.update(&mut world, std::time::Duration::from_millis(50));
/// assert_eq!(world.get::<&Player>(hero).unwrap().lock(), Some(orc));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Player {
    pub(crate) slot: usize,
    pub(super) commands: SmallVec<[Command; 2]>,
    pub(super) flick_stick: Vec2,
    pub(super) state: LockState,
    pub(super) sent: TargetReport,
    pub(super) shared: Vec<SharedLock>,
}

impl_hash!(Player { floats: flick_stick; others: slot, commands, state, sent, shared });

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Command {
    Press,
    Lock(Entity),
    Release,
    Switch(Direction),
    ShakeOff(Entity),
    Receive(TargetReport),
    /// The index is `None` if it is beyond what any target has.
    LockPoint(Entity, Option<u8>),
}

impl Command {
    /// Whether it searches for its target.
    #[inline]
    fn searches(&self) -> bool {
        matches!(self, Self::Press | Self::Switch(_))
    }

    /// The one that it asks to lock.
    #[inline]
    fn target(&self) -> Option<Entity> {
        match *self {
            Self::Lock(target) | Self::LockPoint(target, _) => Some(target),
            Self::Receive(report) if report.is_locked() => report.target().copied(),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Direction(pub Vec2);

impl_hash!(Direction);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LockState {
    pub lock: Option<Lock>,
    /// Whether the flick stick has yet to come back.
    pub flick_spent: bool,
    pub flick_ready: Time,
    /// Whether it has received a report, and so is played on another machine.
    pub remote: bool,
    pub reported: Option<Entity>,
}

impl LockState {
    #[inline]
    pub fn target(&self) -> Option<Entity> {
        self.lock.map(|lock| lock.target)
    }

    /// The lock, or else what a remote player has reported, since the authority must not pick for it.
    pub fn forced_target(&self) -> Option<Entity> {
        self.target().or(self.remote.then_some(self.reported.unwrap_or(Slot::NOBODY)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lock {
    pub target: Entity,
    pub last_in_range: Time,
    pub last_in_sight: Time,
}

/// The lock of a teammate whose profile [shares](crate::LockOn::shared) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SharedLock {
    /// Who holds the lock.
    pub teammate: Entity,
    /// Who is locked.
    pub target: Entity,
}

impl Player {
    /// A player that locks with its first slot.
    pub fn new() -> Self {
        Self::default()
    }

    /// A player that locks with the slot of this number. Its other slots go on searching.
    pub fn on_slot(slot: usize) -> Self {
        Self { slot, ..Self::default() }
    }

    /// Presses the lock button: locks the best candidate, or releases the lock that is held.
    pub fn press_lock(&mut self) {
        self.commands.push(Command::Press);
    }

    /// Takes a lock on this entity, or moves the lock to it, whatever the range and the policies.
    pub fn lock_on(&mut self, target: Entity) {
        self.commands.push(Command::Lock(target));
    }

    /// As [`lock_on`](Self::lock_on), and keeps the slot on one of the target's [`AimPoints`](crate::AimPoints).
    ///
    /// [The manual](crate::topics::players#locking-one-aim-point) says how long that lasts.
    pub fn lock_on_point(&mut self, target: Entity, index: usize) {
        self.commands.push(Command::LockPoint(target, index.try_into().ok()));
    }

    /// Releases the lock, if one is held.
    pub fn release_lock(&mut self) {
        self.commands.push(Command::Release);
    }

    /// Sets the stick that flicks, with x to the right and y up. It stays there until it is set again.
    pub fn set_flick_stick(&mut self, stick: impl Into<[f32; 2]>) {
        self.flick_stick = finite_or_resting(stick);
    }

    /// Moves the lock in a direction on screen, with no activation, cooldown or inversion.
    ///
    /// A direction shorter than 0.1 finds nobody.
    pub fn switch_lock(&mut self, direction: impl Into<[f32; 2]>) {
        self.commands.push(Command::Switch(Direction(finite_or_resting(direction))));
    }

    /// On the authority: checks a client's report, and takes over its target and lock unless it is refused.
    ///
    /// The player's slot then [follows the reports](crate::topics::players#multiplayer).
    pub fn receive_report(&mut self, report: TargetReport) {
        self.commands.push(Command::Receive(report));
    }

    /// The locked entity, as the last update left it.
    pub fn lock(&self) -> Option<Entity> {
        self.state.target()
    }

    /// On the authority: the target of the last report that was accepted, while it stays a valid one.
    pub fn reported_target(&self) -> Option<Entity> {
        self.state.reported
    }

    /// The locks that its teammates share, as the last update left them, in order of their keys.
    pub fn shared_locks(&self) -> &[SharedLock] {
        &self.shared
    }

    pub(crate) fn flick_ready(&self) -> Time {
        self.state.flick_ready
    }

    pub(crate) fn lock_checked(&self) -> Option<Time> {
        self.state.lock.map(|lock| lock.last_in_range.max(lock.last_in_sight))
    }

    /// Queued behind the calls made so far, which may yet take a lock on `target`.
    #[inline]
    pub(crate) fn shake_off(&mut self, target: Entity) {
        let may_lock = |command: &Command| command.searches() || command.target() == Some(target);
        if self.lock() == Some(target) || self.commands.iter().any(may_lock) {
            self.commands.push(Command::ShakeOff(target));
        }
    }

    pub(crate) fn shake_off_all(&mut self, sorted: &[Entity]) {
        if self.commands.iter().any(Command::searches) {
            return self.commands.extend(sorted.iter().copied().map(Command::ShakeOff));
        }
        let mut named: SmallVec<[_; 4]> =
            self.commands.iter().filter_map(Command::target).chain(self.lock()).collect();
        named.sort_unstable();
        named.dedup();
        self.commands.extend(
            named.into_iter().filter(|target| sorted.binary_search(target).is_ok()).map(Command::ShakeOff),
        );
    }
}

/// Keeps numbers that JSON cannot save out of the component.
pub(super) fn finite_or_resting(stick: impl Into<[f32; 2]>) -> Vec2 {
    Some(Vec2::from(stick.into())).filter(|stick| stick.is_finite()).unwrap_or_default()
}
