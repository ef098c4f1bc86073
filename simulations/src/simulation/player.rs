//! Holds cameras and sticks, presses buttons, and tells what came of it.

use serde::Serialize;
use swarmlock::hecs::{Entity, World};
use swarmlock::{
    Engaged, LockReason, Player, PlayerChange, PlayerEvent, Pose, Selector, Targeting, Up, Viewpoint,
};

use super::Simulation;
use super::roster::Roster;
use crate::scenario::{EventKind, Rig, Step};

/// Component: a unit's camera and stick, which stay until the script changes them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Controls {
    pub rig: Option<Rig>,
    pub stick: [f32; 2],
}

/// A change to a lock or an engagement.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EventLine {
    /// Whom it happened to.
    pub unit: String,
    /// What happened, such as `locked` or `disengaged`.
    pub event: String,
    /// Who is, or was, locked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// Why a lock ended or was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<LockReason>,
}

/// What all players have done with their locks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LockReport {
    /// By a player that had none.
    pub taken: u64,
    /// To another target.
    pub moved: u64,
    /// Released or broken.
    pub ended: u64,
    /// Presses and switches that changed nothing.
    pub refused: u64,
}

impl LockReport {
    pub(super) fn count(&mut self, event: &PlayerEvent) {
        match event.change {
            PlayerChange::Locked(_) => self.taken += 1,
            PlayerChange::LockMoved { .. } => self.moved += 1,
            PlayerChange::Unlocked(..) => self.ended += 1,
            PlayerChange::LockRefused(_) => self.refused += 1,
            _ => {}
        }
    }
}

/// Cameras follow their units, so this comes after all that moves one.
pub(super) fn set_viewpoints(world: &mut World, up: Up) {
    for (controls, pose, selector) in world.query_mut::<(&Controls, &Pose, &mut Selector)>() {
        let viewpoint = Viewpoint::new().stick(controls.stick);
        selector.set_viewpoint(controls.rig.map_or(viewpoint, |rig| viewpoint.camera(rig.camera(pose, up))));
    }
}

pub(super) fn press_buttons(
    step: &Step,
    unit: Entity,
    world: &mut World,
    targeting: &Targeting,
    roster: &Roster,
) {
    if let Ok(player) = world.query_one_mut::<&mut Player>(unit) {
        if step.release_lock {
            player.release_lock();
        }
        if step.press_lock {
            player.press_lock();
        }
        step.lock_on.iter().filter_map(|name| roster.entity(name)).for_each(|target| player.lock_on(target));
        step.switch_lock.into_iter().for_each(|direction| player.switch_lock(direction));
    }
    if step.shake_off {
        targeting.shake_off_locks(world, unit);
    }
}

impl Simulation {
    /// `None` unless it is a player.
    pub(super) fn lock(&self, entity: Entity) -> Option<Option<String>> {
        Some(self.world.get::<&Player>(entity).ok()?.lock().and_then(|target| self.name(target)))
    }

    /// `None` unless it can be engaged.
    pub(super) fn is_engaged(&self, entity: Entity) -> Option<bool> {
        Some(self.world.get::<&Engaged>(entity).ok()?.is_engaged())
    }

    /// The last update's events of the wanted units.
    pub(super) fn event_lines(&self, is_wanted: impl Fn(Entity) -> bool) -> Vec<EventLine> {
        let line = |event: &PlayerEvent| {
            let (kind, target, reason) = match event.change {
                PlayerChange::Locked(target) => (EventKind::Locked, Some(target), None),
                PlayerChange::LockMoved { to, .. } => (EventKind::LockMoved, Some(to), None),
                PlayerChange::Unlocked(target, reason) => (EventKind::Unlocked, Some(target), Some(reason)),
                PlayerChange::LockRefused(reason) => (EventKind::LockRefused, None, Some(reason)),
                PlayerChange::TeammateLocked(lock) => (EventKind::TeammateLocked, Some(lock.target), None),
                PlayerChange::TeammateUnlocked(lock) => {
                    (EventKind::TeammateUnlocked, Some(lock.target), None)
                }
                PlayerChange::Engaged => (EventKind::Engaged, None, None),
                PlayerChange::Disengaged => (EventKind::Disengaged, None, None),
                // A scenario sends no reports, so none is refused.
                _ => return None,
            };
            let target = target.and_then(|target| self.name(target));
            Some(EventLine { unit: self.name(event.selector)?, event: kind.word(), target, reason })
        };
        self.targeting
            .player_events()
            .iter()
            .filter(|event| is_wanted(event.selector))
            .filter_map(line)
            .collect()
    }
}
