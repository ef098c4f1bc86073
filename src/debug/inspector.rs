//! What explaining and drawing read, and a slot set up as an update sets it up.

use hecs::Entity;

use super::explanation::Mistake;
use crate::base::Time;
use crate::query::Finder;
use crate::scoring::{Seeker, WorkCounter};
use crate::select::{Context, Event, Fault, InFlight, Selector, Slot, apply_slot};
use crate::world::Frame;

#[derive(Clone, Copy)]
pub(crate) struct Inspector<'a> {
    pub finder: Finder<'a>,
    pub in_flight: &'a InFlight,
    pub events: &'a [Event],
    pub now: Time,
    pub frame: Frame<'a>,
}

impl Inspector<'_> {
    /// Calls `read` with a slot as it stands in the snapshot, or says why it cannot pick.
    pub(super) fn resume<T>(
        &self,
        entity: Entity,
        index: usize,
        read: impl FnOnce(&Slot, &Seeker<'_>) -> T,
    ) -> Result<T, Mistake> {
        let Finder { world, rulebook, snapshot, .. } = self.finder;
        let (slot, attacker) = self.slot(entity, index)?;
        self.check_placed(entity)?;
        let plan = rulebook.plan(slot.profile).ok_or(Mistake::Skipped(Fault::UnknownProfile))?;
        let row = snapshot.row_of(entity).ok_or(Mistake::NotUpdated)?;
        if !snapshot.crowd.table.rows[row as usize].is_active() {
            return Err(self.finder.fault_of(row).map_or(Mistake::Dead, Mistake::Skipped));
        }

        let (host, counter) = (self.finder.host(self.frame, None), WorkCounter::default());
        let (scene, now) = (host.scene(), self.now);
        let context = &Context {
            scene,
            world,
            snapshot,
            rulebook,
            before: now,
            now,
            doomed: &Default::default(),
            work: None,
            brute_force: None,
        };
        let mut seeker = Seeker::of_row(&scene, &counter, plan, row);
        apply_slot(context, &mut seeker, (&slot, index as u8), attacker);
        Ok(read(&slot, &seeker))
    }

    /// A copy of a sound slot, and its selector's last attacker.
    pub(super) fn slot(&self, entity: Entity, index: usize) -> Result<(Slot, Option<Entity>), Mistake> {
        let unit = self.finder.world.entity(entity).map_err(|_| Mistake::NoEntity)?;
        let selector = unit.get::<&Selector>().ok_or(Mistake::NoSelector)?;
        let slot = selector.slot(index).ok_or(Mistake::NoSlot)?;
        let is_sound = slot.is_valid() && !selector.has_too_many_slots();
        is_sound.then(|| (slot.clone(), selector.last_attacker())).ok_or(Mistake::Skipped(Fault::Slot))
    }

    pub(super) fn check_placed(&self, entity: Entity) -> Result<(), Mistake> {
        let unit = self.finder.world.entity(entity).map_err(|_| Mistake::NoEntity)?;
        self.finder.setup.adapters.pose.is_on(unit).then_some(()).ok_or(Mistake::Skipped(Fault::NoPose))
    }
}
