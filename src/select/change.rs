//! A slot's change of target, and the events that tell of it.

use hecs::Entity;

use super::{Change, Event, Loss, Snapshot};

#[derive(Clone, Copy, Debug)]
pub(crate) struct TargetChange {
    pub old: Option<Entity>,
    /// The rows of the selector, and of its new target if it has one.
    pub row: u32,
    pub new: u32,
    pub slot: u8,
    /// Why the old one was lost, unless it was outranked.
    pub loss: Option<Loss>,
}

impl TargetChange {
    #[inline(always)]
    pub fn add_events(&self, snapshot: &Snapshot, events: &mut Vec<Event>) {
        let (selector, new) = (snapshot.entity(self.row), snapshot.entities.get(self.new as usize).copied());
        let mut report = |change| events.push(Event { selector, slot: self.slot.into(), change });
        if let (Some(from), None, Some(to)) = (self.old, self.loss, new) {
            return report(Change::Switched { from, to });
        }
        if let (Some(old), Some(loss)) = (self.old, self.loss) {
            report(Change::Lost(old, loss));
        }
        if let Some(new) = new {
            report(Change::Acquired(new));
        }
    }
}
